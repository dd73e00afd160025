package dev.belfry.scheduler.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.events.TaskState;
import dev.belfry.events.TaskStateChanged;
import dev.belfry.scheduler.Simulated;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** In each scenario a queue or a pool has one slot, and each task takes ten minutes. */
class PriorityTest {
  enum Scarce {
    WORKER,
    PERMIT
  }

  /** Returns the tasks in the order of their starts. {@code ~P} is a task's action and its pool. */
  private static List<String> starts(Scarce scarce, String dags, String... steps) {
    String text =
        """
        from: 2026-03-02 00:00
        until: 2026-03-02 12:00
        workers: %d
        tasks: {takes: 10m}
        dags: [{dag_id: hog, tasks: {hog: {~P, priority: -9}}}, %s]
        steps: [{at: 2026-03-02 00:00, pool: {name: db, slots: 1}}, {at: 2026-03-02 00:00, trigger: hog}, %s]
        """
            .formatted(scarce == Scarce.WORKER ? 1 : 100, dags, String.join(", ", steps));
    List<TaskStateChanged> events =
        Simulated.run(text.replace("~P", scarce == Scarce.WORKER ? "~T" : "~T, pool: db"))
            .all(TaskStateChanged.class);
    assertThat(events)
        .as("nothing is stopped to make room")
        .extracting(TaskStateChanged::getState)
        .containsOnly(TaskState.QUEUED, TaskState.RUNNING, TaskState.SUCCESS);
    return events.stream()
        .filter(task -> task.getState() == TaskState.RUNNING)
        .map(TaskStateChanged::getTaskId)
        .toList();
  }

  private static String trigger(int minute, String dag) {
    return "{at: 2026-03-02 00:%02d, trigger: %s}".formatted(minute, dag);
  }

  @ParameterizedTest
  @EnumSource
  void theHighestGoesFirstWhicheverItsDagAndNegativeOnesGoLast(Scarce scarce) {
    String dags =
        """
        {dag_id: a, tasks: {minus2: {~P, priority: -2}, zero: {~P}, five: {~P, priority: 5}}},
          {dag_id: b, tasks: {minus1: {~P, priority: -1}, nine: {~P, priority: 9}, one: {~P, priority: 1}}}""";

    assertThat(starts(scarce, dags, trigger(1, "a"), trigger(2, "b")))
        .containsExactly("hog", "nine", "five", "one", "zero", "minus1", "minus2");
  }

  @ParameterizedTest
  @EnumSource
  void aTasksOwnCountsOverDefaultArgsAndThoseOverTheDags(Scarce scarce) {
    String dags =
        """
        {dag_id: a, priority: 9, default_args: {priority: 3}, tasks: {own: {~P, priority: 0}, default: {~P}}},
          {dag_id: b, priority: 5, tasks: {inherited: {~P}}},
          {dag_id: c, tasks: {one: {~P, priority: 1}}}""";

    assertThat(starts(scarce, dags, trigger(1, "a"), trigger(2, "b"), trigger(3, "c")))
        .containsExactly("hog", "inherited", "default", "one", "own");
  }

  @ParameterizedTest
  @EnumSource
  void maxActiveTasksLetsTheHighestThroughFirst(Scarce scarce) {
    String dag =
        "{dag_id: a, max_active_tasks: 1, tasks: {low: {~P, priority: -1}, zero: {~P}, high: {~P, priority: 1}}}";

    assertThat(starts(scarce, dag, trigger(1, "a"))).containsExactly("hog", "high", "zero", "low");
  }

  @Test
  void aRunsLowerTasksInAPoolsLineDoNotKeepOutAHigherOne() {
    String dags =
        """
        {dag_id: a, max_active_tasks: 1, tasks: {low: {~P}, gate: {noop: true, wait_for: {dag: go, offset: 1h}}, high: {~P, priority: 5, upstream: gate}}},
          {dag_id: go, tasks: {go: {noop: true}}}""";

    assertThat(starts(Scarce.PERMIT, dags, trigger(1, "a"), trigger(2, "go")))
        .containsExactly("hog", "go", "gate", "high", "low");
  }

  @Test
  void onAQueueABackfillGoesLastAmongItsEquals() {
    String dags =
        """
        {dag_id: a, schedule: '0 23 * * *', tasks: {backfill: {~P}}},
          {dag_id: b, tasks: {low: {~P, priority: -1}, plain: {~P}}}""";
    String backfill =
        "{at: 2026-03-02 00:01, backfill: {dag_id: a, from: 2026-02-01, to: 2026-02-01}}";

    assertThat(starts(Scarce.WORKER, dags, backfill, trigger(2, "b")))
        .containsExactly("hog", "plain", "backfill", "low");
  }

  @Test
  void onAQueueDagsTakeTurns() {
    String dags =
        """
        {dag_id: a, tasks: {a1: {~P}, a2: {~P}, a3: {~P}, a4: {~P}}},
          {dag_id: b, tasks: {b1: {~P}, b2: {~P}}}""";

    assertThat(starts(Scarce.WORKER, dags, trigger(1, "a"), trigger(2, "b")))
        .containsExactly("hog", "a1", "b1", "a2", "b2", "a3", "a4");
  }
}
