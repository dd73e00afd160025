package dev.belfry.scheduler.engine;

import static dev.belfry.scheduler.Simulated.holds;

import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class LatenessTest {
  private static final String DAY = "from: 2026-03-02 00:30\nuntil: 2026-03-02 12:00\n";

  @Test
  void clearingRestartsTheClockAndTheRunStaysMarkedAsLate() {
    holds(
        DAY
            + """
        dags: {dag_id: d, schedule: "0 1 * * *", sla: 10m, tasks: {a: {~T}}}
        tasks: [{attempt: 2, takes: 5m}, {takes: 20m}]
        steps:
          - {at: 2026-03-02 02:00, clear: {dag_id: d, run_id: "scheduled__2026-03-02T01:00:00Z"}}
          - {at: 2026-03-02 03:00, clear: {dag_id: d, run_id: "scheduled__2026-03-02T01:00:00Z"}}
        expect:
          - {where: {type: SlaMissed}, are: [{due_at: 2026-03-02 01:10, limit_ms: 600000, waiting_on: a}, {due_at: 2026-03-02 03:10}]}
          - {where: {type: DagRunStateChanged, state: success}, are: [{sla_missed: true}, {sla_missed: true}, {sla_missed: true}]}
        """);
  }

  @Test
  void aLargeRunThatEndedInTimeDuringAnOutageIsNotLateWhileThatIsWorkedOut() {
    String below =
        IntStream.range(0, 1200)
            .mapToObj(
                number ->
                    "t"
                        + number
                        + ": {~T, upstream: a"
                        + (number == 1199 ? ", deadline: 20m}" : "}"))
            .collect(Collectors.joining(", "));
    holds(
        DAY
            + """
            dags: {dag_id: d, schedule: "0 1 * * *", sla: 20m, deadline: 20m, dagrun_timeout: 20m, tasks: {a: {~T}, %s}}
            tasks: {takes: 10m, outcome: skipped}
            steps: [{at: 2026-03-02 01:05, scheduler_down: 1h}]
            expect:
              - {where: {type: SlaMissed}, are: []}
              - {where: {type: DagRunStateChanged, previous_state: running}, are: [{state: success, end_date: 2026-03-02 01:10}]}
            """
                .formatted(below));
  }

  @Test
  void aTaskWithoutItsOwnCallbackFallsBackOnTheDags() {
    holds(
        DAY
            + """
        dags:
          dag_id: d
          schedule: "0 1 * * *"
          on_sla_miss_callback: {~T, queue: of_dag}
          tasks: {a: {~T, sla: 1m}, b: {~T, sla: 2m, on_sla_miss_callback: {~T, queue: own}}}
        tasks: {takes: 5m}
        expect:
          - {where: {type: SlaMissed}, are: [{task_id: a, callbacks: {queue: of_dag, retries: 8, retry_delay_ms: 10000, timeout_ms: 60000}}, {task_id: b, callbacks: {queue: own}}]}
        """);
  }

  @Test
  void noDeadlineIsRaisedForWhatWasCancelledSkippedPausedOrDueBeforePublication() {
    holds(
        DAY
            + """
        dags:
          - {dag_id: cancelled, schedule: "0 1 * * *", deadline: 1h, tasks: {a: {~T, deadline: 1h}}}
          - {dag_id: paused, schedule: "@hourly", start_paused: true, deadline: 10m, tasks: {a: {~T}}}
          - {dag_id: old, schedule: "@daily", start_date: 2026-02-25, catchup: true, max_active_runs: 1, deadline: 1m, tasks: {a: {~T}}}
        tasks: [{dag_id: paused}, {takes: 50m}]
        steps:
          - {at: 2026-03-02 01:30, cancel: {dag_id: cancelled, run_id: "scheduled__2026-03-02T01:00:00Z"}}
          - {at: 2026-03-02 05:05, resume: paused}
        expect:
          - {where: {type: SlaMissed}, are: []}
        """);
  }

  @Test
  void aRunCreatedAfterItsDeadlineRaisesItAtOnce() {
    holds(
        DAY
            + """
        dags: {dag_id: d, schedule: "0 1-3 * * *", catchup: true, start_paused: true, max_active_runs: 1, deadline: 30m, tasks: {a: {~T}}}
        tasks: {takes: 20m}
        steps: {at: 2026-03-02 03:20, resume: d}
        expect:
          - where: {type: SlaMissed}
            are:
              - {logical_date: 2026-03-02 01:00, occurred_at: 2026-03-02 03:20, due_at: 2026-03-02 01:30}
              - {logical_date: 2026-03-02 03:00, occurred_at: 2026-03-02 03:30, run_id: null}
              - {logical_date: 2026-03-02 02:00, occurred_at: 2026-03-02 03:40}
        """);
  }

  @Test
  void aMonthlyDagTakesItsMeanFromItsLastRunsLeavingOutThoseCleared() {
    holds(
        """
        from: 2025-12-31
        until: 2026-05-02
        dags: {dag_id: d, schedule: "@monthly", tasks: {a: {~T}}}
        tasks: [{logical_date: 2026-02-01, takes: 10h}, {logical_date: 2026-05-01, takes: 2h}, {takes: 1h}]
        steps: {at: 2026-02-05, clear: {dag_id: d, run_id: "scheduled__2026-02-01T00:00:00Z"}}
        expect:
          - {where: {type: OverrunWarning}, are: {kind: long_running, mean_ms: 3600000, occurred_at: 2026-05-01 01:12}}
        """);
  }

  @Test
  void aShortRunMustAlsoPassTheLeastExcess() {
    holds(
        DAY
            + """
        dags: {dag_id: d, schedule: "0 1-5 * * *", tasks: {a: {~T}}}
        tasks: [{logical_date: 2026-03-02 04:00, takes: 70s, outcome: failed}, {logical_date: 2026-03-02 05:00, takes: 71s}, {takes: 10s}]
        expect:
          - {where: {type: OverrunWarning}, are: {occurred_at: 2026-03-02 05:01:10}}
        """);
  }

  @Test
  void theForecastWarnsAtTheStartOfAHopelessRunAndWhenARetryUsesUpTheSlack() {
    holds(
        DAY
            + """
        dags:
          - {dag_id: hopeless, schedule: "0 1-4 * * *", sla: 15m, long_running: false, tasks: {a: {~T}, b: {~T, upstream: a}}}
          - {dag_id: exact, schedule: "0 1-4 * * *", sla: 10m, tasks: {a: {~T}}}
          - {dag_id: retried, schedule: "0 1-4 * * *", deadline: 25m, long_running: false, tasks: {a: {~T, retries: 1, retry_delay: 0}, b: {~T, upstream: a}}}
        tasks: [{dag_id: retried, logical_date: 2026-03-02 04:00, task_id: a, attempt: 1, takes: 8m, outcome: failed}, {takes: 10m}]
        expect:
          - where: {type: OverrunWarning}
            are:
              - {dag_id: hopeless, occurred_at: 2026-03-02 04:00, predicted_end: 2026-03-02 04:20}
              - {dag_id: retried, occurred_at: 2026-03-02 04:08, predicted_end: 2026-03-02 04:28, due_at: 2026-03-02 04:25}
        """);
  }

  @Test
  void theForecastIsOffUntilEveryTaskHasAMean() {
    holds(
        DAY
            + """
        dags: {dag_id: d, schedule: "0 1-4 * * *", sla: 5m, long_running: false, tasks: {a: {~T}}}
        tasks: {takes: 10m}
        steps: {at: 2026-03-02 03:30, publish: {dag_id: d, schedule: "0 1-4 * * *", sla: 5m, long_running: false, tasks: {a: {~T}, new: {~T}}}}
        expect:
          - {where: {type: OverrunWarning}, are: []}
        """);
  }
}
