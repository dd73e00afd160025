package dev.belfry.worker;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.belfry.client.Threads;
import dev.belfry.model.text.Durations;
import dev.belfry.protocol.AttemptOutcome;
import dev.belfry.text.Resources;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/**
 * One bash that runs {@code supervise.sh}, so that a script's processes never outlive its attempt
 * or the worker. It is used again, because starting it costs several times as much as a short
 * script does.
 */
final class Supervisor implements AutoCloseable {
  /** Without its comments, since it shows in every list of processes. */
  private static final String SCRIPT = code("output.sh") + code("supervise.sh");

  private static final String LAPSED =
      "stopped, because its worker was frozen or cut off for longer than its lease";

  /** However many scripts run, heartbeats and a scheduler on the same machine still get the CPU. */
  private static final String NICENESS = "10";

  private static final String KILLED = "its supervisor was killed";
  private static final Duration MAX_WAIT = Duration.ofMillis(250);

  /** How long a process that outlives its script may still add to the log. */
  private static final Duration LAST_OUTPUT = Duration.ofSeconds(1);

  private final Path fifo;
  private final Process process;
  private final BufferedReader answers;
  private boolean reusable = true;

  /**
   * Writes {@code plain.sh}, and {@code output} for programs that cannot call a function of bash.
   */
  static Path writeCommands(Path scratch) throws IOException {
    Path folder = Files.createTempDirectory(scratch, "commands");
    writeCommand(
        folder.resolve("output"), "#!/usr/bin/env bash\n" + code("output.sh") + "output \"$@\"\n");
    writeCommand(folder.resolve(".plain"), code("plain.sh"));
    return folder;
  }

  private static void writeCommand(Path file, String text) throws IOException {
    Files.setPosixFilePermissions(
        Files.writeString(file, text), PosixFilePermissions.fromString("rwx------"));
  }

  private static String code(String resource) {
    return Resources.text(Supervisor.class, resource).replaceAll("(?m)^ *#.*\n", "");
  }

  Supervisor(Path scratch, Path commands, Map<String, String> environment) throws IOException {
    fifo = scratch.resolve(UUID.randomUUID() + ".fifo");
    var builder =
        new ProcessBuilder(
                "nice", "-n", NICENESS, "bash", "-c", SCRIPT, "belfry", commands.toString())
            .directory(scratch.toFile())
            .redirectError(ProcessBuilder.Redirect.DISCARD);
    builder.environment().clear();
    builder.environment().putAll(environment);
    builder.environment().put("_fifo", fifo.toString());
    process = builder.start();
    answers = process.inputReader(UTF_8);
    if (answers.readLine() == null) {
      throw new IOException("cannot create a FIFO in " + scratch);
    }
  }

  /** Not after a stop, nor while a process that escaped could write into the next attempt's log. */
  boolean isReusable() {
    return reusable && process.isAlive() && Files.exists(fifo);
  }

  /**
   * Returns the exit status, or nothing if the script had to be stopped. One that had ended by then
   * keeps its own.
   *
   * @param turn is closed once the script has started
   */
  OptionalInt run(
      List<String> command,
      Path folder,
      Map<String, String> variables,
      Execution execution,
      Consumer<String> log,
      StartLimit.Turn turn)
      throws IOException {
    // It may have waited for its turn.
    stopIfLapsed(execution);
    if (execution.stopReason().isPresent()) {
      return OptionalInt.empty();
    }
    reusable = false;
    try (var output = ScriptOutput.open(fifo)) {
      CompletableFuture<Void> closed = output.ended();
      start(command, folder, variables, execution);
      output.start(log);
      execution.awaitStopOr(closed, StartLimit.START);
      turn.close();
      // Most scripts close their output by exiting, and then the first question finds them done.
      execution.awaitStopOr(closed, MAX_WAIT);
      for (Duration wait = Duration.ofMillis(1);
          ;
          wait = Durations.shorter(wait.multipliedBy(2), MAX_WAIT)) {
        stopIfLapsed(execution);
        tell(execution.secondsOfLease() + "\n");
        String answer = answers.readLine();
        if (answer == null) {
          throw new IOException(KILLED);
        }
        if (answer.equals("stopped")) {
          execution.stop(AttemptOutcome.LOST, LAPSED);
          Threads.awaitEnd(closed, LAST_OUTPUT);
          return OptionalInt.empty();
        }
        if (!answer.equals("running")) {
          reusable =
              Threads.awaitEnd(closed, LAST_OUTPUT)
                  && !answer.endsWith(".")
                  && !execution.hasLapsed();
          return OptionalInt.of(Integer.parseInt(answer.replace(".", "")));
        }
        if (execution.stopReason().isPresent()) {
          close();
          answers.readLine();
          Threads.awaitEnd(closed, LAST_OUTPUT);
          return OptionalInt.empty();
        }
        execution.awaitStopOr(
            closed.isDone() ? new CompletableFuture<>() : closed,
            closed.isDone() ? wait : MAX_WAIT);
      }
    }
  }

  private static void stopIfLapsed(Execution execution) {
    if (execution.hasLapsed()) {
      execution.stop(AttemptOutcome.LOST, LAPSED);
    }
  }

  private void start(
      List<String> command, Path folder, Map<String, String> variables, Execution execution)
      throws IOException {
    String token = UUID.randomUUID().toString();
    Map<String, String> marked = new HashMap<>(variables);
    marked.put("BELFRY_PROCESS_TOKEN", token);
    String start = StartCommand.of(command, folder, marked);
    long pause = execution.pause.toMillis() / 100;
    tell(
        token
            + " "
            + pause
            + " "
            + execution.secondsOfLease()
            + " "
            + start.length()
            + "\n"
            + start);
    if (!"started".equals(answers.readLine())) {
      throw new IOException(KILLED);
    }
  }

  private void tell(String text) {
    try {
      process.getOutputStream().write(text.getBytes(UTF_8));
      process.getOutputStream().flush();
    } catch (IOException e) {
      // It has ended, and its last answer says how.
    }
  }

  /** It stops its script, and ends. */
  @Override
  public void close() {
    org.apache.commons.io.IOUtils.closeQuietly(process.getOutputStream());
  }
}
