package dev.belfry.scheduler.engine;

import static dev.belfry.scheduler.engine.Floods.count;
import static dev.belfry.scheduler.engine.Floods.finish;
import static dev.belfry.scheduler.engine.Floods.start;
import static dev.belfry.scheduler.engine.Floods.tasks;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.commands.CommandKind;
import dev.belfry.events.Cause;
import dev.belfry.events.DagRunStateChanged;
import dev.belfry.events.RunState;
import dev.belfry.events.SlaMissed;
import dev.belfry.events.TaskState;
import dev.belfry.events.TaskStateChanged;
import dev.belfry.model.Limits;
import dev.belfry.protocol.AttemptId;
import dev.belfry.protocol.Grant;
import dev.belfry.protocol.Ticket;
import dev.belfry.protocol.Watch;
import dev.belfry.protocol.WatchAnswer;
import dev.belfry.protocol.WatchState;
import dev.belfry.protocol.WorkerId;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** No step of a run at the limit of a DAG's size holds up its partition, whatever is done to it. */
class LargeRunsTest {
  private static final int TASKS = Limits.TASKS;

  /** The run m, with its last tasks running and the others queued. */
  private static Driven running(int size, int started, String keys) {
    String last =
        IntStream.range(size - started, size)
            .mapToObj(number -> "t" + number + ": {shell: x, priority: 1}, ")
            .collect(joining());
    var dag =
        new Driven(
            keys
                + "max_active_tasks: 10000, tasks: {"
                + tasks(size - started)
                + (started < size ? ", " : "")
                + last
                + "}");
    dag.send(dag.command(CommandKind.TRIGGER));
    finish(dag);
    start(dag, started);
    dag.outputs.clear();
    dag.load.forget();
    return dag;
  }

  private static String give(Driven dag, CommandKind kind) {
    return dag.answer(dag.command(kind));
  }

  private static List<TaskState> statesOf(Driven dag, String taskId) {
    return dag.all(TaskStateChanged.class).stream()
        .filter(task -> task.getTaskId().equals(taskId))
        .map(TaskStateChanged::getState)
        .toList();
  }

  @Test
  void cancelClearMarkAndArchiveKeepToTheBudget() {
    Driven dag = running(TASKS, 100, "");

    assertThat(give(dag, CommandKind.CANCEL))
        .isEqualTo("applied: cancelled m with 10000 unfinished tasks");
    List<Grant> stops = dag.all(Grant.class);
    assertThat(stops).as("told to stop in the first step").hasSize(100);
    assertThat(dag.ready.queues()).isEmpty();
    finish(dag);
    assertThat(count(dag, TaskState.CANCELLED)).isEqualTo(TASKS);
    assertThat(count(dag, RunState.CANCELLED)).isOne();
    stops.forEach(stop -> dag.succeed(stop.getAttempt()));

    assertThat(give(dag, CommandKind.CLEAR)).startsWith("applied: cleared 10000 tasks of m");
    finish(dag);
    assertThat(count(dag, TaskState.PENDING)).isEqualTo(TASKS);
    assertThat(dag.ready.tasksOn("default")).isEqualTo(TASKS);

    give(dag, CommandKind.MARK_FAILED);
    finish(dag);
    give(dag, CommandKind.MARK_SUCCESS);
    assertThat(count(dag, RunState.SUCCESS)).as("before its tasks").isZero();
    finish(dag);
    assertThat(count(dag, TaskState.SUCCESS)).isEqualTo(TASKS);
    assertThat(count(dag, RunState.SUCCESS)).isOne();

    dag.pass(Duration.ofDays(31));
    assertThat(dag.keys()).noneMatch(key -> key.startsWith("task/"));
    dag.load.assertWithinBudget();
  }

  @Test
  void aTimeoutKeepsToTheBudget() {
    Driven dag = running(TASKS, 0, "dagrun_timeout: 1m, ");
    dag.pass(Duration.ofMinutes(1));

    assertThat(dag.all(TaskStateChanged.class))
        .hasSize(TASKS)
        .allMatch(task -> task.getCause() == Cause.TIMEOUT);
    assertThat(count(dag, RunState.FAILED)).isOne();
    dag.load.assertWithinBudget();
  }

  @Test
  void theWatchdogLosesThousandsAndSparesThoseThatAreHeard() {
    Driven dag = running(6000, 6000, "");
    dag.pass(Duration.ofMinutes(4));
    dag.beat(List.of(new AttemptId("d", "m", "t0", 1)));
    dag.pass(Duration.ofMinutes(2));
    assertThat(count(dag, TaskState.FAILED)).isEqualTo(5999);

    dag.pass(Duration.ofMinutes(4));
    assertThat(count(dag, TaskState.FAILED)).isEqualTo(6000);
    dag.load.assertWithinBudget();
  }

  @Test
  void aRestartedWorkerEndsThousandsOfStops() {
    Driven dag = running(3000, 3000, "");
    give(dag, CommandKind.CANCEL);
    finish(dag);
    dag.apply(new Input.WorkerJoined(new WorkerId("w", "second")));
    finish(dag);

    assertThat(dag.all(Grant.class)).hasSize(3000);
    assertThat(dag.keys()).noneMatch(key -> key.startsWith("stop/") || key.startsWith("walk/"));
    dag.load.assertWithinBudget();
  }

  @Test
  void aResultThatComesHalfWayIsThatOfACancelledTask() {
    Driven dag = running(1500, 1500, "");
    give(dag, CommandKind.CANCEL);
    dag.succeed(new AttemptId("d", "m", "t1499", 1));
    finish(dag);

    assertThat(statesOf(dag, "t1499")).containsExactly(TaskState.CANCELLED);
    assertThat(dag.keys()).filteredOn(key -> key.startsWith("stop/")).hasSize(1499);
  }

  @Test
  void aClearOrAMarkHalfWayIsRefusedAndARestartLosesNothing() {
    Driven dag = running(1500, 0, "");
    give(dag, CommandKind.CANCEL);

    assertThat(List.of(give(dag, CommandKind.CLEAR), give(dag, CommandKind.MARK_SUCCESS)))
        .containsOnly(
            "refused: m is still having its tasks cancelled, marked or cleared; try again in a moment");
    assertThat(give(dag, CommandKind.CANCEL)).isEqualTo("unchanged: m is already stopping");
    dag.publish("tasks: {other: {shell: x}}");
    do {
      dag.restart();
    } while (dag.wake());
    assertThat(dag.all(TaskStateChanged.class))
        .hasSize(1500)
        .extracting(TaskStateChanged::getTaskId)
        .doesNotHaveDuplicates();
    assertThat(count(dag, RunState.CANCELLED)).isOne();
  }

  @ParameterizedTest
  @EnumSource(names = {"CANCEL", "DELETE"})
  void aStopHalfWayThroughAClearFollowsItForEachTask(CommandKind stop) {
    Driven dag = running(1500, 0, "");
    give(dag, CommandKind.MARK_SUCCESS);
    finish(dag);
    give(dag, CommandKind.CLEAR);
    give(dag, stop);
    finish(dag);

    assertThat(List.of(statesOf(dag, "t0"), statesOf(dag, "t1499")))
        .containsOnly(List.of(TaskState.SUCCESS, TaskState.PENDING, TaskState.CANCELLED));
    assertThat(dag.last(DagRunStateChanged.class).getState()).isEqualTo(RunState.CANCELLED);
    dag.load.assertWithinBudget();
  }

  @Test
  void aTaskThatAwaitsItsResetMeetsNoWatch() {
    Driven dag = running(1500, 0, "");
    give(dag, CommandKind.MARK_SUCCESS);
    finish(dag);
    give(dag, CommandKind.CLEAR);
    dag.send(new Watch(new Ticket("other", "r", "t", 1L), dag.now, 0L, "t1499", false, false));

    assertThat(dag.mail(WatchAnswer.class))
        .extracting(WatchAnswer::getState)
        .containsExactly(WatchState.WAITING);
  }

  /** Phases go by a task's place in the document, so a run cannot be half on each version. */
  @Test
  void aMoveToAnotherVersionTouchesEachTaskOnce() {
    Driven dag = running(TASKS, 0, "");
    give(dag, CommandKind.CANCEL);
    finish(dag);
    dag.publish("tasks: {" + tasks(TASKS) + "}");
    assertThat(give(dag, CommandKind.CLEAR)).endsWith("to run on version 2");
    finish(dag);

    assertThat(count(dag, TaskState.PENDING)).isEqualTo(TASKS);
    dag.load.assertWithin(1100, TASKS + 100, TASKS + 100);
  }

  /** Each task's deadline is set with its run. */
  @Test
  void deadlinesOnEveryTaskCostTwoRowsEach() {
    var dag = new Driven("default_args: {deadline: 1h}, tasks: {" + tasks(TASKS) + "}");
    give(dag, CommandKind.TRIGGER);
    give(dag, CommandKind.CANCEL);
    dag.pass(Duration.ofHours(2));

    assertThat(dag.all(SlaMissed.class)).isEmpty();
    dag.load.assertWithin(1100, TASKS + 100, 2 * TASKS + 100);
  }
}
