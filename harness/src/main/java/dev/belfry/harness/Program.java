package dev.belfry.harness;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.belfry.client.Threads;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** A process that a test started, with its output in files. */
public final class Program implements AutoCloseable {
  public static final Duration TIMEOUT = Duration.ofSeconds(90);

  private final Process process;
  private final Path out;
  private final Path err;

  public Program(Path folder, Map<String, String> environment, List<?> words) {
    try {
      out = Files.createTempFile(folder, ".out", "");
      err = Files.createTempFile(folder, ".err", "");
      var builder =
          new ProcessBuilder(words.stream().map(String::valueOf).toList())
              .directory(folder.toFile())
              .redirectOutput(out.toFile())
              .redirectError(err.toFile());
      builder.environment().keySet().removeIf(name -> name.startsWith("BELFRY_"));
      builder.environment().putAll(environment);
      process = builder.start();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static boolean works(Path folder, Object... words) {
    try (var program = new Program(folder, Map.of(), List.of(words))) {
      return program.status() == 0;
    } catch (UncheckedIOException e) {
      return false;
    }
  }

  public static void eventually(org.awaitility.core.ThrowingRunnable check) {
    await()
        .atMost(TIMEOUT)
        .pollInterval(Duration.ofMillis(200))
        .pollDelay(Duration.ZERO)
        .untilAsserted(check);
  }

  public static String read(Path file) {
    try {
      return Files.exists(file) ? new String(Files.readAllBytes(file), UTF_8) : "";
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public long pid() {
    return process.pid();
  }

  public boolean isAlive() {
    return process.isAlive();
  }

  public String out() {
    return read(out);
  }

  public String err() {
    return read(err);
  }

  public Program printed(String text) {
    await().atMost(TIMEOUT).until(() -> out().contains(text) || !process.isAlive());
    assertThat(out()).as(this::err).contains(text);
    return this;
  }

  /** Waits for it to end. */
  public int status() {
    assertThat(Threads.awaitEnd(process.onExit(), TIMEOUT)).as("it ends: %s", err()).isTrue();
    return process.exitValue();
  }

  public String succeeded() {
    assertThat(status()).as(this::err).isZero();
    return out();
  }

  public int terminate() {
    process.destroy();
    return status();
  }

  public void signal(String name) {
    assertThat(
            works(
                requireNonNull(out.getParent()),
                "bash",
                "-c",
                "kill -" + name + " " + process.pid()))
        .isTrue();
  }

  /** As {@code kill -9} does. */
  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }
}
