package dev.belfry.cli.offline;

import static java.util.stream.Collectors.joining;

import dev.belfry.cli.common.Terminal;
import dev.belfry.client.Threads;
import dev.belfry.protocol.AttemptId;
import dev.belfry.protocol.AttemptOutcome;
import dev.belfry.protocol.AttemptResult;
import dev.belfry.protocol.Grant;
import dev.belfry.scheduler.local.LocalRun;
import dev.belfry.schemas.AvroJson;
import dev.belfry.schemas.Json;
import dev.belfry.worker.ActionResult;
import dev.belfry.worker.ActionRunner;
import dev.belfry.worker.Execution;
import dev.belfry.worker.Work;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;

/** Runs the attempts of {@code belfry run}, and prints their logs as they come. */
final class LocalWorker implements LocalRun.Worker {
  private static final int MAX_LINE_CHARS = 10_000;

  private final ActionRunner runner;
  private final Set<String> real;
  private final Map<String, Map<String, String>> given;
  private final Terminal terminal;
  private final boolean printsJson;
  private final Map<AttemptId, Execution> running = new ConcurrentHashMap<>();
  private final ExecutorService threads = Executors.newCachedThreadPool(Threads.named("attempt"));

  /** The tasks that are not real succeed at once, with the outputs that are given. */
  LocalWorker(
      ActionRunner runner,
      Set<String> real,
      Map<String, Map<String, String>> given,
      Terminal terminal,
      boolean printsJson) {
    this.runner = runner;
    this.real = real;
    this.given = given;
    this.terminal = terminal;
    this.printsJson = printsJson;
  }

  @Override
  public void start(Grant grant, Consumer<AttemptResult> report) {
    AttemptId attempt = grant.getAttempt();
    if (!real.contains(attempt.getTaskId())) {
      report.accept(LocalOptions.standIn(grant, given));
      return;
    }
    var log = new Lines(attempt);
    var execution =
        new Execution(
            grant.getTimeoutMs() == null ? null : Duration.ofMillis(grant.getTimeoutMs()),
            null,
            Execution.DEFAULT_PAUSE,
            log);
    running.put(attempt, execution);
    long start = System.nanoTime();
    threads.execute(
        () -> {
          ActionResult result = ActionResult.of(AttemptOutcome.FAILED, "the attempt broke off");
          try {
            result = runner.run(Work.of(grant), execution);
            log.end();
          } finally {
            running.remove(attempt);
            report.accept(
                withHint(result)
                    .report(
                        attempt,
                        grant.getWorker(),
                        Instant.now(),
                        Duration.ofNanos(System.nanoTime() - start)));
          }
        });
  }

  @Override
  public void stop(AttemptId attempt) {
    Optional.ofNullable(running.get(attempt))
        .ifPresent(execution -> execution.stop(AttemptOutcome.FAILED, "stopped"));
  }

  private ActionResult withHint(ActionResult result) {
    return real.size() == 1 && result.error() != null
        ? result.as(result.outcome(), LocalOptions.withHint(result.error()))
        : result;
  }

  /** Whole lines, each with its task's id if there are several tasks. */
  private final class Lines implements Execution.Log {
    private final AttemptId attempt;
    private final StringBuilder unfinished = new StringBuilder();

    Lines(AttemptId attempt) {
      this.attempt = attempt;
    }

    @Override
    public synchronized void append(String text) {
      unfinished.append(text);
      int end =
          unfinished.length() > MAX_LINE_CHARS && unfinished.indexOf("\n") < 0
              ? unfinished.length()
              : unfinished.lastIndexOf("\n") + 1;
      print(unfinished.substring(0, end));
      unfinished.delete(0, end);
    }

    synchronized void end() {
      print(unfinished.isEmpty() ? "" : unfinished + "\n");
    }

    private void print(String text) {
      if (text.isEmpty()) {
        return;
      }
      if (printsJson) {
        terminal.verbatimAtOnce(Json.write(AvroJson.fields("text", text, attempt)) + "\n");
      } else if (real.size() == 1) {
        terminal.verbatimAtOnce(text);
      } else {
        terminal.verbatimAtOnce(
            text.lines().map(line -> attempt.getTaskId() + " | " + line + "\n").collect(joining()));
      }
    }
  }
}
