package dev.belfry.worker;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.client.Threads;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class ScriptOutputTest {
  @TempDir Path folder;
  private final StringBuilder log = new StringBuilder();

  private Path fifo() throws Exception {
    Path fifo = folder.resolve("fifo");
    assertThat(new ProcessBuilder("mkfifo", fifo.toString()).start().waitFor()).isZero();
    return fifo;
  }

  @Test
  void whatAScriptWroteAndClosedBeforeReadingBeganIsKept() throws Exception {
    Path fifo = fifo();
    try (var output = ScriptOutput.open(fifo)) {
      Files.writeString(fifo, "early\n");
      output.start(log::append);
      output.ended().join();
    }

    assertThat(log).hasToString("early\n");
  }

  @Test
  void aWriterThatStaysIsHeardUpToTheCloseAndCanGoOnWriting() throws Exception {
    Path fifo = fifo();
    String text = "x" + "é".repeat(4000);
    var output = ScriptOutput.open(fifo);
    try (var writer = new FileOutputStream(fifo.toFile())) {
      writer.write(text.getBytes(UTF_8));
      output.start(log::append);
      output.close();
      writer.write(new byte[1 << 20]);
    }

    assertThat(log).hasToString(text);
  }

  @Test
  void aLogThatStallsStillGetsAllThatTheScriptWrote() {
    var stalled = new AtomicBoolean();
    Execution.Log slow =
        text -> {
          if (!stalled.getAndSet(true)) {
            Threads.pause(Duration.ofSeconds(2));
          }
          log.append(text);
        };

    ActionResult result =
        new Actions(folder)
            .shell("seq 3000", new Execution(null, null, Duration.ofMillis(500), slow));

    assertThat(result.isFailure()).isFalse();
    assertThat(log.toString().lines().count()).isEqualTo(3000);
  }

  @Test
  void aProcessThatEscapesAndNeverStopsWritingDoesNotHoldUpTheAttempt() {
    var actions = new Actions(folder);

    ActionResult result =
        actions.shell(
            "echo own; set -m; (while [ -d \"$PWD\" ]; do echo stray; sleep 0.05; done) &");

    assertThat(result.isFailure()).isFalse();
    assertThat(actions.log).startsWith("own\n");
  }

  @Test
  void aFifoThatWasDeletedBetweenScriptsLosesNoOutput() throws IOException {
    var actions = new Actions(folder);
    actions.shell("echo one");
    try (Stream<Path> files = Files.list(folder)) {
      Files.delete(files.filter(file -> file.toString().endsWith(".fifo")).findAny().orElseThrow());
    }

    actions.shell("sleep 0.1; echo two");

    assertThat(actions.log).hasToString("one\ntwo\n");
  }
}
