package dev.belfry.scheduler.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.scheduler.Simulated;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TeardownsTest {
  private static final String CLUSTER =
      """
      from: 2026-03-02 01:00
      until: 2026-03-02 12:00
      dags:
        dag_id: d
        schedule: {at: 2026-03-02 01:00}
        tasks:
          create: {~T}
          other: {~T}
          first: {~T, upstream: create}
          second: {~T, upstream: [first, other]}
          destroy: {~T, upstream: second, teardown_of: create}
      """;
  private static final String RUN = "dag_id: d, run_id: 'scheduled__2026-03-02T01:00:00Z'";

  @Test
  void itWaitsForEveryTaskBetweenThoughItsOwnUpstreamHasEnded() {
    Simulated.holds(
        CLUSTER
            + """
        tasks: [{task_id: other, outcome: failed}, {task_id: first, takes: 1h}, {takes: 10m}]
        expect: {where: {task_id: destroy, state: running}, are: {start_date: 2026-03-02 02:10}}
        """);
  }

  @Test
  void whyNamesTheTaskThatStillUsesTheSetup() {
    assertThat(
            Simulated.run(
                    CLUSTER
                        + "tasks: [{task_id: other, outcome: failed}, {task_id: first, takes: 1d}]")
                .waits())
        .contains("destroy: it comes after first");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"mark: {%s, task_id: first, state: success}", "clear: {%s, tasks: second}"})
  void aTaskFurtherDownWaitsForASetupThatRunsAgain(String command) {
    Simulated.holds(
        CLUSTER
            + """
        tasks: [{task_id: %s, attempt: 1, outcome: failed}, {takes: 10m}]
        steps: {at: 2026-03-02 03:00, %s}
        expect:
          - {where: {task_id: second, state: success}, are: {start_date: 2026-03-02 03:10}}
          - {where: {task_id: destroy, state: running, attempt: 2}, are: {start_date: 2026-03-02 03:20}}
        """
                .formatted(
                    command.startsWith("mark") ? "first" : "second", command.formatted(RUN)));
  }

  @Test
  void aTaskFurtherDownDoesNotRunIfTheSetupFailsTheSecondTime() {
    Simulated.holds(
        CLUSTER
            + """
        tasks: {task_id: create, attempt: 2, outcome: failed}
        steps: {at: 2026-03-02 03:00, clear: {%s, tasks: second}}
        expect:
          - {where: {task_id: second, previous_state: pending}, are: [{state: queued}, {state: upstream_failed}]}
          - {where: {task_id: destroy, state: success}, are: [{attempt: 1}, {attempt: 2}]}
        """
                .formatted(RUN));
  }

  @Test
  void aMarkDoesNotHideATeardownThatFailsAfterIt() {
    Simulated.holds(
        CLUSTER
            + """
        tasks: [{task_id: destroy, outcome: failed}, {takes: 10m}]
        steps:
          - {at: 2026-03-02 01:15, mark: {%1$s, state: success}}
          - {at: 2026-03-02 03:00, mark: {%1$s, state: success}}
        expect:
          - where: {type: DagRunStateChanged}
            are: [{state: queued}, {state: running}, {state: failed}, {state: success, occurred_at: 2026-03-02 03:00}]
        """
                .formatted(RUN));
  }

  @Test
  void aCancelledRunNamesATeardownThatFailedAndAMarkSaysThatItGivesUpOnIt() {
    Simulated simulated =
        Simulated.holds(
            CLUSTER
                + """
        tasks: [{task_id: destroy, outcome: failed}, {takes: 10m}]
        steps: [{at: 2026-03-02 01:15, cancel: {%1$s}}, {at: 2026-03-02 03:00, mark: {%1$s, state: success}}]
        expect: {where: {type: DagRunStateChanged, state: cancelled}, are: {failed_tasks: [destroy]}}
        """
                    .formatted(RUN));

    assertThat(simulated.answers())
        .last()
        .asString()
        .contains("the teardown destroy has not succeeded and is not run again");
  }
}
