package dev.belfry.scheduler.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.commands.CommandKind;
import dev.belfry.protocol.Grant;
import dev.belfry.protocol.WorkerId;
import dev.belfry.scheduler.Simulated;
import dev.belfry.state.DagRow;
import dev.belfry.state.TaskRow;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StopsTest {
  private static final String DAY = "from: 2026-03-02\nuntil: 2026-03-02 12:00\n";
  private static final String TRIGGER = "{at: 2026-03-02 01:00, trigger: {dag_id: d, run_id: r}}";

  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      textBlock =
          """
      outcome: lost => 01:05
      takes: 1h, silent_after: 30s => 01:05:30
      takes: 1h, stops_in: 20m => 01:21
      takes: 1h, stops_in: 20m, silent_after: 10m => 01:15
      takes: 1h => 01:02
      """)
  void aRerunWaitsUntilTheAttemptIsCertainToHaveStopped(String attempt, String start) {
    Simulated.holds(
        DAY
            + """
        dags: {dag_id: d, tasks: {a: {~T}}}
        tasks: {attempt: 1, %s}
        steps: [%s, {at: 2026-03-02 01:01, cancel: {dag_id: d, run_id: r}}, {at: 2026-03-02 01:02, clear: {dag_id: d, run_id: r}}]
        expect: {where: {attempt: 2, state: running}, are: {start_date: 2026-03-02 %s}}
        """
                .formatted(attempt, TRIGGER, start));
  }

  @Test
  void aRunThatTimedOutOnADeadWorkerCanBeCleared() {
    Simulated.holds(
        DAY
            + """
        dags: {dag_id: d, dagrun_timeout: 4m, tasks: {a: {~T}}}
        tasks: {attempt: 1, outcome: lost}
        steps: [%s, {at: 2026-03-02 03:00, clear: {dag_id: d, run_id: r}}]
        expect: {where: {type: DagRunStateChanged, previous_state: running}, are: [{state: failed}, {state: success}]}
        """
                .formatted(TRIGGER));
  }

  @Test
  void aDeadWorkersSlotInAPoolComesFreeThoughItsDagIsDeleted() {
    Simulated.holds(
        DAY
            + """
        dags: [{dag_id: d, tasks: {a: {~T, pool: db}}}, {dag_id: e, tasks: {a: {~T, pool: db}}}]
        tasks: {dag_id: d, outcome: lost}
        steps:
        - {at: 2026-03-02, pool: {name: db, slots: 1}}
        - %s
        - {at: 2026-03-02 01:01, trigger: e}
        - {at: 2026-03-02 01:02, delete: d}
        expect: {where: {dag_id: e, task_id: a, state: running}, are: {start_date: 2026-03-02 01:05}}
        """
                .formatted(TRIGGER));
  }

  @Test
  void aTaskThatIsMarkedKeepsItsOutputsAndOnlyTheirReadersWaitForThem() {
    Simulated simulated =
        Simulated.holds(
            DAY
                + """
        dags: {dag_id: d, tasks: {a: {~T}, reads: {shell: 'use {{ outputs.a.id }}', upstream: a}, other: {~T, upstream: a}}}
        tasks: {task_id: a, takes: 1d, stops_in: 10s, outputs: {id: c-7}}
        steps: [%s, {at: 2026-03-02 02:00, mark: {dag_id: d, run_id: r, task_id: a, state: success}}]
        expect:
        - {where: {task_id: other, state: running}, are: {start_date: 2026-03-02 02:00}}
        - {where: {task_id: reads, state: running}, are: {start_date: 2026-03-02 02:00:10}}
        """
                    .formatted(TRIGGER));

    assertThat(simulated.all(Grant.class))
        .last()
        .extracting(Grant::getContext)
        .asString()
        .contains("\"id\":\"c-7\"");
  }

  @Test
  void whyNamesTheAttemptAndItsWorker() {
    assertThat(
            Simulated.run(
                    DAY
                        + """
        dags: {dag_id: d, tasks: {a: {~T}}}
        tasks: {takes: 2d, stops_in: 1d}
        steps: [%s, {at: 2026-03-02 02:00, clear: {dag_id: d, run_id: r, tasks: a}}]
        """
                            .formatted(TRIGGER))
                .waits())
        .singleElement()
        .asString()
        .startsWith(
            "a: attempt 1 of a was told to stop, and may be running until its worker simulator confirms");
  }

  @Test
  void aWorkerThatComesBackUnderItsNameHasStoppedEverything() {
    var dag = new Driven("tasks: {a: {shell: work}}");
    dag.triggerAndStart();
    dag.send(dag.command(CommandKind.CANCEL));
    dag.send(dag.command(CommandKind.CLEAR));
    assertThat(dag.queued()).hasSize(1);

    dag.apply(new Input.WorkerJoined(new WorkerId("w", "second")));

    assertThat(dag.lastQueued().getAttempt()).isEqualTo(2);
  }

  @Test
  void aRunThatAnEarlierReleaseLeftHangingGoesOn() {
    var dag = new Driven("tasks: {a: {shell: work}}");
    dag.triggerAndStart();
    dag.send(dag.command(CommandKind.CANCEL));
    dag.send(dag.command(CommandKind.CLEAR));
    for (String key : dag.keys()) {
      if (key.startsWith("stop/") || key.contains("/STOP/")) {
        dag.store(key, null);
      } else if (key.startsWith("task/")) {
        dag.edit(key, TaskRow.class, task -> task.setStopping(true));
      }
    }
    dag.edit(
        "",
        DagRow.class,
        head -> {
          head.setStops(0);
          head.setFormat(0);
        });
    dag.pass(Duration.ofHours(1));
    dag.apply(new Input.Refresh());
    dag.pass(Duration.ofSeconds(1));

    assertThat(dag.lastQueued().getAttempt()).isEqualTo(2);
  }

  @Test
  void aBackfillRerunsASlotThatWasStillTearingDown() {
    Simulated.holds(
        DAY
            + """
        dags: {dag_id: d, schedule: '@daily', start_paused: true, tasks: {up: {~T}, job: {~T, upstream: up}, down: {~T, upstream: job, teardown_of: up}}}
        tasks: [{task_id: job, takes: 10m}, {task_id: down, takes: 40s}]
        steps:
        - {at: 2026-03-02 01:00, backfill: {dag_id: d, from: 2026-03-01, to: 2026-03-01}}
        - {at: 2026-03-02 01:05, cancel: {dag_id: d, run_id: 'backfill__2026-03-01T00:00:00Z'}}
        - {at: 2026-03-02 01:05:10, backfill: {dag_id: d, from: 2026-03-01, to: 2026-03-01, reprocess: failed}}
        expect: {where: {type: DagRunStateChanged, previous_state: running}, are: [{state: cancelled}, {state: success, start_date: 2026-03-02 01:05:40}]}
        """);
  }

  @Test
  void aSlotThatIsRunAgainAfterItsTasksHaveGoneGetsNewKeys() {
    Simulated simulated =
        Simulated.run(
            """
        from: 2026-03-02
        until: 2026-06-01
        dags: {dag_id: d, schedule: {at: 2026-03-02 01:00}, tasks: {a: {~T}}}
        steps: {at: 2026-05-01, backfill: {dag_id: d, from: 2026-03-02, to: 2026-03-02, reprocess: all}}
        """);

    assertThat(simulated.all(Grant.class))
        .hasSize(2)
        .extracting(grant -> grant.getAttempt() + "/" + grant.getKeySalt())
        .doesNotHaveDuplicates();
  }
}
