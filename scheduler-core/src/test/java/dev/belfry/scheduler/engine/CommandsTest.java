package dev.belfry.scheduler.engine;

import static dev.belfry.scheduler.Simulated.holds;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.events.DagRunStateChanged;
import dev.belfry.events.RunState;
import dev.belfry.scheduler.Simulated;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class CommandsTest {
  private static final String DAY = "from: 2026-03-02 00:30\nuntil: 2026-03-02 23:00\n";

  @Test
  void aManualRunTakesTheIntervalOfTheNewestDueSlotAndLeavesTheScheduleAlone() {
    holds(
        DAY
            + """
        dags: {dag_id: d, schedule: "0 6,18 * * *", timezone: Asia/Tokyo, tasks: {a: {~T}}}
        steps: {at: 2026-03-02 01:00, trigger: {dag_id: d, logical_date: 2026-02-10 07:00}}
        expect:
          - where: {type: DagRunStateChanged, state: queued}
            are:
              - {run_id: "manual__2026-02-09T22:00:00Z", data_interval_start: 2026-02-09 09:00, data_interval_end: 2026-02-09 21:00, url: "http://console/dags/d/runs/manual__2026-02-09T22:00:00Z"}
              - {logical_date: 2026-03-02 09:00}
              - {logical_date: 2026-03-02 21:00}
        """);
  }

  @Test
  void aTriggerForOneLogicalDateIsSafeToRepeat() {
    holds(
        DAY
            + """
        dags: {dag_id: d, tasks: {a: {~T}}}
        steps:
          - {at: 2026-03-02 01:00, trigger: {dag_id: d, logical_date: 2026-02-10}}
          - {at: 2026-03-02 01:01, trigger: {dag_id: d, logical_date: 2026-02-10}}
          - {at: 2026-03-02 01:02, trigger: d}
          - {at: 2026-03-02 01:02, trigger: d}
        expect:
          - where: {type: DagRunStateChanged, state: queued}
            are: [{logical_date: 2026-02-10}, {logical_date: 2026-03-02 01:02}, {logical_date: 2026-03-02 01:02}]
        """);
  }

  @Test
  void aTriggerIsRefusedWithItsReason() {
    assertThat(
            Simulated.run(
                    DAY
                        + """
        dags:
          - {dag_id: d, params: {region: eu, size: 1, who: null}, tasks: {a: {~T}}}
          - {dag_id: closed, allow_manual: false, tasks: {a: {~T}}}
        steps:
          - {at: 2026-03-02 01:00, trigger: {dag_id: d}}
          - {at: 2026-03-02 01:00, trigger: {dag_id: d, params: {who: me, regoin: us}}}
          - {at: 2026-03-02 01:00, trigger: {dag_id: d, params: {who: me, size: big}}}
          - {at: 2026-03-02 01:00, trigger: {dag_id: d, run_id: scheduled__x, params: {who: me}}}
          - {at: 2026-03-02 01:00, trigger: closed}
          - {at: 2026-03-02 01:00, trigger: nobody}
        """)
                .answers())
        .satisfiesExactly(
            answer -> assertThat(answer).startsWith("refused: the param 'who' is required"),
            answer ->
                assertThat(answer)
                    .isEqualTo("refused: d has no param 'regoin'; did you mean 'region'?"),
            answer ->
                assertThat(answer)
                    .isEqualTo(
                        "refused: expected the param 'size' to be a number, but found \"big\""),
            answer ->
                assertThat(answer)
                    .startsWith("refused: 'scheduled__x' cannot be a manual run's id"),
            answer -> assertThat(answer).startsWith("refused: closed has allow_manual: false"),
            answer -> assertThat(answer).isEqualTo("refused: there is no DAG nobody"));
  }

  @Test
  void clearingMovesARunToTheCurrentVersionAndKeepsWhatSucceeded() {
    holds(
        DAY
            + """
        dags: {dag_id: d, tasks: {a: {~T}, b: {~T, upstream: a, retries: 1, retry_delay: 1m}, gone: {~T}}}
        tasks: [{task_id: b, attempt: 4}, {task_id: b, outcome: failed}, {task_id: gone, outcome: failed}]
        steps:
          - {at: 2026-03-02 01:00, trigger: {dag_id: d, run_id: m}}
          - {at: 2026-03-02 02:00, publish: {dag_id: d, tasks: {new: {~T}, a: {~T}, b: {~T, upstream: a, retries: 1, retry_delay: 1m}}}}
          - {at: 2026-03-02 03:00, clear: {dag_id: d, run_id: m}}
        expect:
          - {where: {type: TaskStateChanged, task_id: a, state: running}, are: {attempt: 1}}
          - {where: {type: TaskStateChanged, task_id: new, state: success}, are: {attempt: 1}}
          - {where: {type: TaskStateChanged, task_id: b, state: success}, are: {attempt: 4}}
          - where: {type: DagRunStateChanged, previous_state: running}
            are: [{state: failed, dag_version: 1, failed_tasks: [b, gone]}, {state: success, dag_version: 2, start_date: 2026-03-02 03:00}]
        """);
  }

  @Test
  void clearingARangeTakesEveryRunInIt() {
    holds(
        DAY
            + """
        dags: {dag_id: d, schedule: "0 1-4 * * *", tasks: {a: {~T}, b: {~T, upstream: a}}}
        steps: {at: 2026-03-02 09:00, clear: {dag_id: d, from: 2026-03-02 02:00, to: 2026-03-02 03:00, tasks: b}}
        expect:
          - where: {type: TaskStateChanged, state: running, attempt: 2}
            are: [{task_id: b, logical_date: 2026-03-02 02:00}, {task_id: b, logical_date: 2026-03-02 03:00}]
        """);
  }

  @Test
  void aTaskMarkedSuccessReleasesItsDownstreamAndFiresItsCallbackOnce() {
    Simulated simulated =
        holds(
            DAY
                + """
        dags: {dag_id: d, tasks: {a: {~T, on_success_callback: {~T}}, b: {~T, upstream: a}, c: {~T, upstream: b}}}
        tasks: {task_id: a, outcome: failed}
        steps:
          - {at: 2026-03-02 01:00, trigger: {dag_id: d, run_id: m}}
          - {at: 2026-03-02 02:00, mark: {dag_id: d, run_id: m, task_id: a, state: success}}
          - {at: 2026-03-02 03:00, mark: {dag_id: d, run_id: m, task_id: a, state: success}}
        expect:
          - {where: {type: TaskStateChanged, state: success}, are: [{task_id: a, cause: operator, callbacks: {name: on_success_callback}}, {task_id: b}, {task_id: c}]}
          - {where: {type: DagRunStateChanged, previous_state: running}, are: [{state: failed}, {state: success}]}
        """);
    assertThat(simulated.answers()).endsWith("unchanged: a is already success");
  }

  @Test
  void markingARunStopsItsWorkButNotItsTeardown() {
    holds(
        DAY
            + """
        dags:
          dag_id: d
          on_success_callback: {~T}
          on_failure_callback: {~T}
          tasks: {up: {~T}, job: {~T, upstream: up}, down: {~T, upstream: job, teardown_of: up}}
        tasks: [{task_id: job, takes: 9h}, {takes: 1m}]
        steps:
          - {at: 2026-03-02 01:00, trigger: {dag_id: d, run_id: good}}
          - {at: 2026-03-02 01:00, trigger: {dag_id: d, run_id: bad}}
          - {at: 2026-03-02 01:00, trigger: {dag_id: d, run_id: off}}
          - {at: 2026-03-02 02:00, mark: {dag_id: d, run_id: good, state: success}}
          - {at: 2026-03-02 03:00, mark: {dag_id: d, run_id: bad, state: failed}}
          - {at: 2026-03-02 04:00, cancel: {dag_id: d, run_id: "off"}}
        expect:
          - {where: {type: TaskStateChanged, task_id: job, previous_state: running}, are: [{state: success}, {state: cancelled}, {state: cancelled}]}
          - where: {type: DagRunStateChanged, previous_state: running}
            are:
              - {state: success, end_date: 2026-03-02 02:01, cause: operator, callbacks: {name: on_success_callback}}
              - {state: failed, end_date: 2026-03-02 03:01, callbacks: {name: on_failure_callback}}
              - {state: cancelled, end_date: 2026-03-02 04:01, callbacks: []}
        """);
  }

  @Test
  void inARerunATaskLeftCancelledCountsAsFailed() {
    holds(
        DAY
            + """
        dags: {dag_id: d, tasks: {a: {~T}, b: {~T}}}
        tasks: {attempt: 1, takes: 9h}
        steps:
          - {at: 2026-03-02 01:00, trigger: {dag_id: d, run_id: m}}
          - {at: 2026-03-02 02:00, cancel: {dag_id: d, run_id: m}}
          - {at: 2026-03-02 03:00, clear: {dag_id: d, run_id: m, tasks: a}}
        expect:
          - {where: {type: DagRunStateChanged, previous_state: running}, are: [{state: cancelled}, {state: failed, failed_tasks: b}]}
        """);
  }

  @Test
  void aBackfillHoldsHalfThePlacesAndComesAfterADueSlot() {
    holds(
        """
        from: 2026-03-02 00:30
        until: 2026-03-02 01:45
        dags: {dag_id: d, schedule: "@hourly", max_active_runs: 2, tasks: {a: {~T}}}
        tasks: {takes: 15m}
        steps: {at: 2026-03-02 00:30, backfill: {dag_id: d, from: 2026-03-01 10:00, to: 2026-03-01 12:00}}
        expect:
          - where: {type: DagRunStateChanged, state: running}
            are: [{start_date: 2026-03-02 00:30}, {start_date: 2026-03-02 00:45}, {run_type: scheduled, start_date: 2026-03-02 01:00}, {logical_date: 2026-03-01 12:00, start_date: 2026-03-02 01:00}]
        """);
  }

  @Test
  void anOldRunShrinksAndCanBeReprocessedButNotCleared() {
    Simulated simulated =
        holds(
            """
        from: 2026-01-01
        until: 2026-05-30
        dags: {dag_id: d, schedule: {at: 2026-01-02}, params: {x: 1}, tasks: {a: {~T}, b: {~T, upstream: a}}}
        steps:
          - {at: 2026-01-03, publish: {dag_id: d, schedule: {at: 2026-01-02}, tasks: {a: {~T}}}}
          - {at: 2026-03-01, clear: {dag_id: d, run_id: "scheduled__2026-01-02T00:00:00Z"}}
          - {at: 2026-03-02, backfill: {dag_id: d, from: 2026-01-01, to: 2026-01-09, reprocess: all}}
        expect:
          - {where: {type: DagRunStateChanged, state: success}, are: [{dag_version: 1}, {dag_version: 2, run_type: scheduled}]}
        """);
    assertThat(simulated.answers().get(0))
        .contains("refused", "its tasks are no longer kept", "backfill --reprocess");
    assertThat(simulated.keys())
        .containsExactly(
            "d ", "d baseline", "d baseline/a", "d run/s8000019b7c010400", "d version/2");
  }

  @Test
  void deletingCancelsMoreRunsThanOneStepMay() {
    String triggers =
        IntStream.range(0, 400)
            .mapToObj(
                number ->
                    "  - {at: 2026-03-02 01:00, trigger: {dag_id: d, run_id: r" + number + "}}\n")
            .collect(joining());
    Simulated simulated =
        Simulated.run(
            DAY
                + "dags: {dag_id: d, tasks: {a: {~T}, b: {~T}}}\ntasks: {takes: 9h}\nsteps:\n"
                + triggers
                + "  - {at: 2026-03-02 02:00, delete: d}\n");
    assertThat(simulated.all(DagRunStateChanged.class))
        .filteredOn(run -> run.getState() == RunState.CANCELLED)
        .hasSize(400);
    assertThat(simulated.all(DagRunStateChanged.class))
        .filteredOn(run -> run.getState() == RunState.RUNNING)
        .hasSize(16);
  }
}
