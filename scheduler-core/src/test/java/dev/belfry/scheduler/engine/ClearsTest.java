package dev.belfry.scheduler.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.protocol.Grant;
import dev.belfry.scheduler.Simulated;
import org.junit.jupiter.api.Test;

class ClearsTest {
  private static final String CUMULATIVE =
      """
      from: 2026-03-02
      until: 2026-03-06
      dags: {dag_id: d, schedule: '@daily', end_date: 2026-03-04, tasks: {get: {~T}, sum: {shell: broken, upstream: get, depends_on_past: true}}}
      tasks: {task_id: sum, logical_date: 2026-03-02, attempt: 1, outcome: failed}
      steps:
      - {at: 2026-03-05, publish: {dag_id: d, schedule: '@daily', end_date: 2026-03-04,
          tasks: {get: {~T}, sum: {shell: fixed, upstream: get, depends_on_past: true}, tell: {~T, upstream: sum}}}}
      """;

  @Test
  void theAnswerNamesTheVersionWhatItAddsAndTheRunsThatAreLeftBehind() {
    Simulated simulated =
        Simulated.run(
            CUMULATIVE
                + "- {at: 2026-03-05 01:00, clear: {dag_id: d, run_id: 'scheduled__2026-03-02T00:00:00Z'}}");

    assertThat(simulated.answers())
        .containsExactly(
            "applied: cleared 2 tasks of scheduled__2026-03-02T00:00:00Z, to run on version 2, which adds tell;"
                + " 2 unfinished runs are still on an older version, which `belfry clear d --latest` changes");
  }

  @Test
  void latestMovesTheWaitingRunsAndRepeatsNothingThatSucceeded() {
    Simulated simulated =
        Simulated.holds(
            CUMULATIVE
                + """
        - {at: 2026-03-05 01:00, clear: {dag_id: d, latest: true}}
        - {at: 2026-03-05 02:00, clear: {dag_id: d, from: 2026-03-02, to: 2026-03-04, latest: true}}
        - {at: 2026-03-05 03:00, clear: {dag_id: d, latest: true}}
        expect:
        - {where: {task_id: get, state: running}, are: [{attempt: 1}, {attempt: 1}, {attempt: 1}]}
        - {where: {type: DagRunStateChanged, state: success}, are: [{dag_version: 2}, {dag_version: 2}, {dag_version: 2}]}
        """);

    assertThat(simulated.answers())
        .containsExactly(
            "applied: moved 2 runs, to run on version 2, which adds tell",
            "applied: cleared 2 tasks of scheduled__2026-03-02T00:00:00Z, to run on version 2, which adds tell",
            "unchanged: no unfinished run is on an older version");
    assertThat(simulated.all(Grant.class))
        .filteredOn(grant -> grant.getAction().contains("broken"))
        .hasSize(1);
  }

  private static final String CLUSTER =
      """
      from: 2026-03-02
      until: 2026-03-03
      dags: {dag_id: d, tasks: {up: {~T}, job: {~T, upstream: up}, down: {shell: 'drop {{ outputs.up.id }}', upstream: job, teardown_of: up}}}
      steps:
      - {at: 2026-03-02 01:00, trigger: {dag_id: d, run_id: r}}
      """;

  @Test
  void aRunWhoseSetupIsUpSaysThatItKeepsItsVersion() {
    assertThat(
            Simulated.run(
                    CLUSTER
                        + """
        - {at: 2026-03-02 01:30, publish: {dag_id: d, tasks: {job: {~T}}}}
        - {at: 2026-03-02 01:31, clear: {dag_id: d, run_id: r, latest: true}}
        tasks: {task_id: job, takes: 1h}
        """)
                .answers())
        .last()
        .isEqualTo(
            "unchanged: there is nothing to clear or to move; r stays on version 1 while its setup up is up");
  }

  @Test
  void clearingASetupThatIsUpTearsDownWhatItMadeFirst() {
    Simulated simulated =
        Simulated.holds(
            CLUSTER
                + """
        - {at: 2026-03-02 01:30, clear: {dag_id: d, run_id: r, tasks: up}}
        tasks: [{task_id: job, takes: 1h, stops_in: 1m}, {task_id: up, attempt: 1, outputs: {id: old}}, {task_id: up, outputs: {id: new}}]
        expect:
          where: {type: TaskStateChanged, state: running}
          are: [{task_id: up}, {task_id: job}, {task_id: down, start_date: 2026-03-02 01:31}, {task_id: up}, {task_id: job}, {task_id: down}]
        """);

    assertThat(simulated.all(Grant.class))
        .filteredOn(grant -> grant.getAttempt().getTaskId().equals("down"))
        .satisfiesExactly(
            first -> assertThat(first.getContext()).contains("\"old\""),
            second -> assertThat(second.getContext()).contains("\"new\""));
  }

  @Test
  void aSetupDoesNotRunAgainIfWhatItMadeCouldNotBeTornDown() {
    Simulated.holds(
        CLUSTER
            + """
        - {at: 2026-03-02 01:30, clear: {dag_id: d, run_id: r, tasks: up}}
        - {at: 2026-03-02 02:00, clear: {dag_id: d, run_id: r, tasks: down}}
        tasks: [{task_id: job, takes: 1h}, {task_id: down, attempt: 1, outcome: failed}]
        expect:
        - {where: {type: TaskStateChanged, state: running}, are: [{task_id: up}, {task_id: job}, {task_id: down}, {task_id: down}]}
        - {where: {task_id: up, state: upstream_failed}, are: {error: 'it cannot run again, because its teardown down failed'}}
        """);
  }

  @Test
  void aTaskThatANewVersionPutsBehindASetupGetsThatSetup() {
    Simulated.holds(
        CLUSTER
            + """
        - {at: 2026-03-02 02:00, publish: {dag_id: d, tasks: {up: {~T}, job: {~T, upstream: up}, new: {~T, upstream: up}, other: {~T}, down: {~T, upstream: [job, new], teardown_of: up}}}}
        - {at: 2026-03-02 03:00, clear: {dag_id: d, run_id: r, tasks: other}}
        expect:
          where: {type: TaskStateChanged, state: running}
          are: [{task_id: up}, {task_id: job}, {task_id: down}, {task_id: up}, {task_id: other}, {task_id: new}, {task_id: down}]
        """);
  }
}
