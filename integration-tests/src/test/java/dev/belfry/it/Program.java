package dev.belfry.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.belfry.schemas.Threads;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** A process that a test started, with its output in files. */
final class Program implements AutoCloseable {
  static final Duration PATIENCE = Duration.ofSeconds(90);

  private final Process process;
  private final Path out;
  private final Path err;

  Program(Path folder, Map<String, String> environment, List<?> words) {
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

  static boolean works(Path folder, Object... words) {
    try (var program = new Program(folder, Map.of(), List.of(words))) {
      return program.status() == 0;
    } catch (UncheckedIOException e) {
      return false;
    }
  }

  static void eventually(org.awaitility.core.ThrowingRunnable check) {
    await()
        .atMost(PATIENCE)
        .pollInterval(Duration.ofMillis(200))
        .pollDelay(Duration.ZERO)
        .untilAsserted(check);
  }

  static String read(Path file) {
    try {
      return Files.exists(file) ? new String(Files.readAllBytes(file), UTF_8) : "";
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  String out() {
    return read(out);
  }

  String err() {
    return read(err);
  }

  Program printed(String text) {
    await().atMost(PATIENCE).until(() -> out().contains(text) || !process.isAlive());
    assertThat(out()).as(this::err).contains(text);
    return this;
  }

  /** Waits for it to end. */
  int status() {
    assertThat(Threads.awaitEnd(process.onExit(), PATIENCE)).as("it ends: %s", err()).isTrue();
    return process.exitValue();
  }

  String succeeded() {
    assertThat(status()).as(this::err).isZero();
    return out();
  }

  int terminate() {
    process.destroy();
    return status();
  }

  void signal(String name) {
    assertThat(works(out.getParent(), "bash", "-c", "kill -" + name + " " + process.pid()))
        .isTrue();
  }

  /** As {@code kill -9} does. */
  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }
}
