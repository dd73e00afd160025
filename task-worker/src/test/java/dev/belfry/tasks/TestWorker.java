package dev.belfry.tasks;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.client.Topic;
import dev.belfry.protocol.AttemptId;
import dev.belfry.protocol.AttemptOutcome;
import dev.belfry.protocol.AttemptResult;
import dev.belfry.protocol.Credit;
import dev.belfry.protocol.Demand;
import dev.belfry.protocol.Dispatch;
import dev.belfry.protocol.Grant;
import dev.belfry.protocol.GrantKind;
import dev.belfry.protocol.WorkerId;
import dev.belfry.worker.ActionResult;
import dev.belfry.worker.ManualExecutor;
import dev.belfry.worker.RecordedReports;
import dev.belfry.worker.VirtualClock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/**
 * The decisions of a worker, by default with a capacity of two. An attempt ends when its thread is
 * run.
 */
final class TestWorker {
  static final WorkerId ID = new WorkerId("w", "1");

  /** A grant is for a minute. That less the pause of 10 s and a margin of 2 s is left to run. */
  static final Duration LEASE = Duration.ofSeconds(48);

  final VirtualClock clock = new VirtualClock();
  final RecordedReports reports = new RecordedReports();
  final ManualExecutor threads = new ManualExecutor();
  final List<String> closedLogs = new ArrayList<>();

  /** What an action that is not stopped ends with. */
  ActionResult result = ActionResult.of(AttemptOutcome.SUCCESS, null);

  Duration takes = Duration.ZERO;

  final HeldAttempts attempts;

  TestWorker() {
    this(2);
  }

  TestWorker(int capacity) {
    attempts =
        new HeldAttempts(
            ID,
            capacity,
            reports,
            this::logOf,
            (work, execution) -> {
              clock.advance(takes);
              return execution.stopReason().orElse(result);
            },
            threads,
            clock);
  }

  static AttemptId attempt(String dagId) {
    return new AttemptId(dagId, "run", "task", 1);
  }

  /** The DAG's partition asks for one slot. Returns the credit that answers it. */
  Credit ask(String dagId) {
    attempts.obey(List.of(demand(dagId, 1, null)));
    return lastCredit();
  }

  Credit lastCredit() {
    return reports.of(Credit.class).get(reports.of(Credit.class).size() - 1);
  }

  /** Spends the credit on the DAG's one task. */
  void grant(String dagId, Credit credit) {
    attempts.obey(
        List.of(
            grant(dagId, GrantKind.START, credit.getNumber()),
            demand(dagId, 0, credit.getNumber())));
  }

  void stop(String dagId) {
    attempts.obey(List.of(grant(dagId, GrantKind.STOP, 0)));
  }

  void start(String dagId) {
    grant(dagId, ask(dagId));
  }

  static Dispatch demand(String dagId, int tasks, Long answers) {
    return new Dispatch(
        null, new Demand(ID, Topic.partitionOf(dagId, 3), 1L, "default", tasks, 0L, 1, answers));
  }

  private static Dispatch grant(String dagId, GrantKind kind, long credit) {
    return new Dispatch(
        new Grant(
            attempt(dagId), ID, kind, "{}", "{}", null, 60_000L, List.of(), 0L, credit, 0L, 0L),
        null);
  }

  /** Each as its DAG and its outcome. */
  List<String> results() {
    return reports.of(AttemptResult.class).stream()
        .map(ended -> ended.getAttempt().getDagId() + " " + ended.getOutcome())
        .toList();
  }

  AttemptResult onlyResult() {
    assertThat(reports.of(AttemptResult.class)).hasSize(1);
    return reports.of(AttemptResult.class).get(0);
  }

  private AttemptLog logOf(AttemptId attempt) {
    return new AttemptLog() {
      @Override
      public void append(String text) {}

      @Override
      public void close(String error) {
        closedLogs.add(attempt.getDagId() + ": " + error);
      }
    };
  }
}
