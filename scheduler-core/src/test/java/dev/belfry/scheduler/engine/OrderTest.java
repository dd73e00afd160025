package dev.belfry.scheduler.engine;

import static dev.belfry.scheduler.Simulated.holds;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.protocol.Grant;
import dev.belfry.scheduler.Simulated;
import java.util.Objects;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class OrderTest {
  @Test
  void aNoopGoesThroughItsStatesAndItsPoolWithoutAWorker() {
    Simulated simulated =
        Simulated.holds(
            """
        from: 2026-03-02
        until: 2026-03-03
        dags: {dag_id: d, tasks: {a: {noop: true, pool: p}, b: {noop: true, pool: p, upstream: a}}}
        steps: [{at: 2026-03-02, pool: {name: p, slots: 1}}, {at: 2026-03-02, trigger: {dag_id: d}}]
        expect:
          - where: {task_id: b}
            are: [{state: queued}, {state: running, worker: scheduler}, {state: success, end_date: 2026-03-02T00:00:00Z}]
        """);

    assertThat(simulated.all(Grant.class)).isEmpty();
  }

  private static final String DAY = "from: 2026-03-02 00:30\nuntil: 2026-03-02 12:00\n";

  @Test
  void anAllowedFailureIsSuccessToEverythingElse() {
    holds(
        DAY
            + """
        dags: {dag_id: d, schedule: "0 1,2 * * *", tasks: {a: {~T, allow_failure: true, depends_on_past: true}, b: {~T, upstream: a}}}
        tasks: {task_id: a, outcome: failed}
        expect:
          - {where: {type: DagRunStateChanged, previous_state: running}, are: [{state: success}, {state: success}]}
        """);
  }

  @Test
  void pollingFailsOnceTheNextTryWouldBeTooLate() {
    holds(
        DAY
            + """
        dags: {dag_id: d, schedule: "0 1 * * *", default_args: {retries: 5}, tasks: {a: {~T, poll: {every: 9m, timeout: 20m}, on_retry_callback: {~T}}}}
        tasks: {takes: 1m, outcome: failed}
        expect:
          - where: {type: TaskStateChanged, previous_state: running}
            are: [{state: up_for_retry, callbacks: []}, {state: up_for_retry}, {state: failed, attempt: 3, end_date: 2026-03-02 01:21}]
        """);
  }

  @Test
  void aRunThatWaitsOnItsPastHoldsNoPlaceAgainstTheOtherChain() {
    Simulated simulated =
        holds(
            DAY
                + """
        dags: {dag_id: d, schedule: "0 1,2 * * *", max_active_runs: 1, tasks: {a: {~T, depends_on_past: true}}}
        tasks: {logical_date: 2026-03-02 01:00, outcome: failed}
        steps: {at: 2026-03-02 03:00, trigger: {dag_id: d, run_id: m}}
        expect:
          - {where: {type: DagRunStateChanged, state: success}, are: {run_id: m, start_date: 2026-03-02 03:00}}
        """);
    assertThat(simulated.waits())
        .containsExactly(
            "a: a is failed in the previous run scheduled__2026-03-02T01:00:00Z => belfry clear d scheduled__2026-03-02T01:00:00Z");
  }

  @Test
  void aRunThatGaveWayStartsNothingUntilThereIsRoom() {
    holds(
        DAY
            + """
        dags: {dag_id: d, schedule: "0 1,2 * * *", max_active_runs: 1, tasks: {a: {~T, depends_on_past: true}, b: {~T, upstream: a}}}
        tasks: [{logical_date: 2026-03-02 01:00, task_id: a, attempt: 1, outcome: failed}, {takes: 10m}]
        steps: {at: 2026-03-02 03:00, backfill: {dag_id: d, from: 2026-03-02, to: 2026-03-02, reprocess: failed}}
        expect:
          - where: {type: TaskStateChanged, logical_date: 2026-03-02 02:00, state: running}
            are: [{occurred_at: 2026-03-02 03:20}, {occurred_at: 2026-03-02 03:30}]
        """);
  }

  @Test
  void waitingThroughAnotherDagDoesNotDeadlock() {
    holds(
        DAY
            + """
        dags:
          - {dag_id: a, schedule: "0 1,2 * * *", max_active_runs: 1, tasks: {t: {~T, wait_for: {dag: b, offset: -1s}}}}
          - {dag_id: b, schedule: "30 1 * * *", tasks: {t: {~T, wait_for: a}}}
        tasks: {dag_id: a, logical_date: 2026-03-02 01:00, attempt: 1, outcome: failed}
        steps: {at: 2026-03-02 03:00, clear: {dag_id: a, run_id: "scheduled__2026-03-02T01:00:00Z"}}
        expect:
          - {where: {type: DagRunStateChanged, state: success}, are: [{dag_id: a}, {dag_id: b}, {dag_id: a}]}
        """);
  }

  @Test
  void aManualRunThatWaitsThroughAnotherDagLetsItsOwnSlotsRun() {
    holds(
        DAY
            + """
        dags:
          - {dag_id: a, schedule: "0 1 * * *", max_active_runs: 1, tasks: {t: {~T, wait_for: b}}}
          - {dag_id: b, schedule: "0 2 * * *", tasks: {t: {~T, wait_for: a}}}
        steps: {at: 2026-03-02 00:40, trigger: {dag_id: a, run_id: m, logical_date: 2026-03-02 03:00}}
        expect:
          - {where: {type: DagRunStateChanged, state: success}, are: [{dag_id: a, run_type: scheduled}, {dag_id: b}, {run_id: m}]}
        """);
  }

  @Test
  void twoTasksOfOneRunDoNotHandAPoolsSlotBackAndForth() {
    holds(
        DAY
            + """
        dags: {dag_id: d, schedule: "0 1 * * *", max_active_tasks: 2, default_args: {pool: db}, tasks: {a: {~T}, b: {~T}, c: {~T}, long: {~T, pool: null}}}
        tasks: [{task_id: long, takes: 1h}, {takes: 1m}]
        steps: {at: 2026-03-02 00:30, pool: {name: db, slots: 1}}
        expect:
          - {where: {type: DagRunStateChanged, state: success}, are: {end_date: 2026-03-02 02:00}}
        """);
  }

  @Test
  void aWaitCoversItsWholeSpanAndASkippedSlotUntilItIsBackfilled() {
    holds(
        DAY
            + """
        dags:
          - {dag_id: up, schedule: "@hourly", tasks: {x: {~T}}}
          - {dag_id: patient, schedule: "10 6 * * *", tasks: {a: {~T, wait_for: {dag: up, all_since: 1d}}}}
          - {dag_id: strict, schedule: "10 6 * * *", tasks: {a: {~T, wait_for: {dag: up, all_since: 1d, if_failed: fail}}}}
          - {dag_id: short, schedule: "10 6 * * *", tasks: {a: {~T, wait_for: {dag: up, all_since: 4h}}}}
        steps:
          - {at: 2026-03-02 01:30, pause: up}
          - {at: 2026-03-02 03:30, resume: up}
          - {at: 2026-03-02 08:00, backfill: {dag_id: up, from: 2026-03-02 02:00, to: 2026-03-02 02:00}}
        expect:
          - {where: {type: TaskStateChanged, task_id: a, state: running}, are: [{dag_id: short}, {dag_id: patient, occurred_at: 2026-03-02 08:00:01}]}
          - {where: {type: TaskStateChanged, state: failed}, are: {dag_id: strict, error: "up skipped its slot 2026-03-02T02:00:00Z"}}
        """);
  }

  @Test
  void waitingForASkippedTaskSkipsAndForAMisspeltOneBlocksVisibly() {
    Simulated simulated =
        holds(
            DAY
                + """
        dags:
          - {dag_id: up, schedule: "0 1 * * *", tasks: {x: {~T}, slow: {~T}}}
          - {dag_id: down, schedule: "0 2 * * *", tasks: {a: {~T, wait_for: {dag: up, task: x}}, b: {~T, wait_for: {dag: up, task: y}}, c: {~T, wait_for: nobody}}}
        tasks: [{task_id: x, outcome: skipped}, {task_id: slow, takes: 5h}]
        expect:
          - {where: {type: TaskStateChanged, dag_id: down}, are: {task_id: a, state: skipped, occurred_at: 2026-03-02 02:00}}
        """);
    assertThat(simulated.waits())
        .containsExactly("b: up has no task y", "c: there is no DAG nobody");
  }

  @Test
  void aWaitFollowsTheRunsOfAScheduleThatHasSinceChanged() {
    holds(
        DAY
            + """
        dags:
          - {dag_id: up, schedule: "0 1 * * *", tasks: {x: {~T}}}
          - {dag_id: down, schedule: "0 4 * * *", tasks: {a: {~T, wait_for: up}}}
        tasks: {dag_id: up, takes: 5h}
        steps: {at: 2026-03-02 03:00, publish: {dag_id: up, schedule: "0 2 * * *", tasks: {x: {~T}}}}
        expect:
          - {where: {type: TaskStateChanged, dag_id: down, state: running}, are: {occurred_at: 2026-03-02 06:00}}
        """);
  }

  @Test
  void aTeardownIsSkippedIfItsSetupNeverStartedAndRunsIfItFailed() {
    holds(
        DAY
            + """
        dags: {dag_id: d, schedule: "0 1,2 * * *", tasks: {pre: {~T}, up: {~T, upstream: pre}, job: {~T, upstream: up}, down: {~T, upstream: job, teardown_of: up}}}
        tasks: [{logical_date: 2026-03-02 01:00, task_id: pre, outcome: failed}, {task_id: up, outcome: failed}]
        expect:
          - {where: {type: TaskStateChanged, task_id: down}, are: [{state: skipped}, {state: queued}, {state: running}, {state: success}]}
          - {where: {type: DagRunStateChanged, previous_state: running}, are: [{state: failed}, {state: failed}]}
        """);
  }

  @Test
  void aPoolServesTheOldestLogicalDateAndGetsItsSlotBackFromADeletedDag() {
    holds(
        DAY
            + """
        dags:
          - {dag_id: hog, schedule: "0 1 * * *", tasks: {a: {~T, pool: db}}}
          - {dag_id: d, tasks: {a: {~T, pool: db}}}
        tasks: [{dag_id: hog, takes: 9h}, {takes: 1m}]
        steps:
          - {at: 2026-03-02 00:30, pool: {name: db, slots: 1}}
          - {at: 2026-03-02 02:00, trigger: {dag_id: d, run_id: newer}}
          - {at: 2026-03-02 02:10, trigger: {dag_id: d, run_id: older, logical_date: 2026-01-01}}
          - {at: 2026-03-02 03:00, delete: hog}
        expect:
          - {where: {type: TaskStateChanged, dag_id: d, state: running}, are: [{run_id: older, occurred_at: 2026-03-02 03:00}, {run_id: newer, occurred_at: 2026-03-02 03:01}]}
        """);
  }

  @Test
  void aLoopOfFollowersGoesRoundOnce() {
    holds(
        DAY
            + """
        dags:
          - {dag_id: a, schedule: {after: b}, tasks: {t: {~T}}}
          - {dag_id: b, schedule: {after: a}, tasks: {t: {~T}}}
        steps: {at: 2026-03-02 01:00, trigger: a}
        expect:
          - {where: {type: DagRunStateChanged, state: success}, are: [{dag_id: a}, {dag_id: b, run_type: triggered}]}
        """);
  }

  @Test
  void aFollowerIgnoresBackfillsAndKeepsItsTurnWhilePaused() {
    holds(
        DAY
            + """
        dags:
          - {dag_id: a, schedule: "0 5 * * *", tasks: {t: {~T}}}
          - {dag_id: b, schedule: {after: a}, tasks: {t: {~T}}}
        steps:
          - {at: 2026-03-02 01:00, backfill: {dag_id: a, from: 2026-03-01, to: 2026-03-01}}
          - {at: 2026-03-02 04:00, pause: b}
          - {at: 2026-03-02 07:00, resume: b}
        expect:
          - {where: {type: DagRunStateChanged, dag_id: b, state: running}, are: {logical_date: 2026-03-02 05:00, start_date: 2026-03-02 07:00}}
        """);
  }

  @Test
  void everyKindOfWaitHasItsWords() {
    assertThat(
            Simulated.run(
                    DAY
                        + """
        dags:
          - {dag_id: a, max_active_runs: 1, max_active_tasks: 1, tasks: {retry: {~T, retries: 1, retry_delay: 1d}, pooled: {~T, pool: db}, long: {~T}, next: {~T}, last: {~T, upstream: [long, next]}}}
          - {dag_id: b, schedule: "0 1,2 * * *", depends_on_previous_run: true, tasks: {retry: {~T}}}
        tasks: [{task_id: long, takes: 1d}, {task_id: retry, outcome: failed}]
        steps:
          - {at: 2026-03-02 01:00, trigger: {dag_id: a, run_id: one}}
          - {at: 2026-03-02 01:00, trigger: {dag_id: a, run_id: two}}
          - {at: 2026-03-02 03:00, pause: b}
        """)
                .waits())
        .containsExactly(
            "retry: attempt 2 is due at 2026-03-03T01:00:01Z; the last one ended with: the scenario fails it",
            "pooled: nobody has set the pool db, so it has no slots yet => belfry pool db 1",
            "long: it has been running on simulator since 2026-03-02T01:00:01Z",
            "next: it is ready, but the run has its max_active_tasks of 1 under way",
            "last: it comes after long, next",
            "-: the DAG has its max_active_runs of 1 under way",
            "-: it is paused => belfry resume b",
            "-: its previous run scheduled__2026-03-02T01:00:00Z is failed => belfry clear b scheduled__2026-03-02T01:00:00Z");
  }

  @Test
  void aReportOfALargeRunWritesAFewSmallRows() {
    String tasks =
        IntStream.range(0, 3000)
            .mapToObj(number -> "t" + number + ": {~T, upstream: root}")
            .collect(joining(", "));
    Simulated simulated =
        holds(
            DAY
                + "dags: {dag_id: d, schedule: '0 1 * * *', max_active_tasks: 5000, tasks: {root: {~T}, "
                + tasks
                + "}}\n"
                + "expect: {where: {type: DagRunStateChanged, state: success}, are: {end_date: 2026-03-02 01:00:02}}");
    assertThat(
            simulated.outcomes.stream()
                .mapToInt(outcome -> outcome.outputs().size())
                .max()
                .orElseThrow())
        .isLessThan(600);
    // The last thousand steps each take one result.
    assertThat(
            simulated.outcomes.stream()
                .skip(simulated.outcomes.size() - 1000L)
                .mapToInt(
                    outcome ->
                        outcome.changes().values().stream()
                            .filter(Objects::nonNull)
                            .mapToInt(bytes -> bytes.length)
                            .sum())
                .max()
                .orElseThrow())
        .isLessThan(2500);
  }
}
