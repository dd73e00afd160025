package dev.belfry.scheduler.engine;

import static dev.belfry.scheduler.engine.Floods.count;
import static dev.belfry.scheduler.engine.Floods.finish;
import static dev.belfry.scheduler.engine.Floods.start;
import static dev.belfry.scheduler.engine.Floods.tasks;
import static dev.belfry.scheduler.engine.Floods.trigger;
import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.client.CommandClient;
import dev.belfry.commands.Command;
import dev.belfry.commands.CommandKind;
import dev.belfry.events.RunState;
import dev.belfry.events.TaskState;
import dev.belfry.protocol.AttemptId;
import dev.belfry.protocol.Follow;
import dev.belfry.protocol.RunSucceeded;
import dev.belfry.protocol.Ticket;
import dev.belfry.protocol.Watch;
import dev.belfry.protocol.WatchAnswer;
import dev.belfry.protocol.WatchState;
import dev.belfry.protocol.WorkerId;
import dev.belfry.scheduler.engine.state.ReadyChanges;
import dev.belfry.state.DagRow;
import dev.belfry.state.RunRow;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** No step of a DAG with thousands of runs, watchers or followers holds up its partition. */
class ManyRunsTest {
  private static final int RUNS = 20_000;
  private static final String ONE_TASK = "tasks: {a: {shell: x}}";

  private static Driven withRuns(int count, int places) {
    var dag = new Driven("max_active_runs: " + places + ", " + ONE_TASK);
    trigger(dag, count);
    dag.outputs.clear();
    return dag;
  }

  @ParameterizedTest
  @ValueSource(ints = {1, RUNS})
  void pauseEditAndDeleteKeepToTheBudget(int places) {
    Driven dag = withRuns(RUNS, places);
    dag.send(dag.command(CommandKind.PAUSE));
    dag.publish("max_active_runs: " + places + ", tasks: {b: {shell: x}}");
    dag.send(dag.command(CommandKind.DELETE));
    assertThat(dag.ready.queues()).as("after the first step").isEmpty();
    dag.pass(Duration.ofDays(62));

    assertThat(count(dag, RunState.CANCELLED)).isEqualTo(RUNS);
    assertThat(count(dag, RunState.RUNNING)).isZero();
    assertThat(dag.keys()).noneMatch(key -> key.startsWith("run/") || key.startsWith("walk/"));
    dag.load.assertWithinBudget();
  }

  @Test
  void aDagThatIsPublishedHalfWayThroughItsDeletionKeepsOnlyItsNewRuns() {
    Driven dag = withRuns(1000, 2000);
    AttemptId last = start(dag, 1000).get(999);
    dag.send(dag.command(CommandKind.DELETE));
    dag.succeed(last);
    dag.publish(ONE_TASK);
    dag.send(dag.command(CommandKind.TRIGGER));
    do {
      dag.restart();
    } while (dag.wake());

    assertThat(count(dag, RunState.CANCELLED)).isEqualTo(1000);
    assertThat(start(dag, 1)).extracting(AttemptId::getRunId).containsExactly("m");
    assertThat(dag.ready.queues()).isEmpty();
  }

  @Test
  void workersThatLeaveAndRestartKeepToTheBudget() {
    Driven dag = withRuns(RUNS, RUNS);
    start(dag, RUNS);
    dag.apply(new Input.WorkerLeft(Driven.WORKER, RUNS / 2 + 1));
    dag.apply(new Input.WorkerJoined(new WorkerId("another", "first")));
    finish(dag);
    assertThat(count(dag, TaskState.UP_FOR_RETRY)).isEqualTo(RUNS / 2);

    dag.apply(new Input.WorkerJoined(new WorkerId("w", "second")));
    finish(dag);
    assertThat(count(dag, TaskState.FAILED)).isEqualTo(RUNS / 2);
    dag.load.assertWithinBudget();
  }

  @Test
  void theNewsOfOneRestartSparesTheAttemptsOfTheNext() {
    Driven dag = withRuns(1001, 2000);
    start(dag, 1000);
    var third = new WorkerId("w", "third");
    dag.apply(new Input.WorkerJoined(new WorkerId("w", "second")));
    dag.apply(new Input.WorkerJoined(third));
    dag.apply(dag.ready.takeTurn("default", third, 1, dag.now).slot());
    finish(dag);

    assertThat(count(dag, TaskState.RUNNING)).isEqualTo(1001);
    assertThat(count(dag, TaskState.FAILED)).isEqualTo(1000);
  }

  @Test
  void aMigrationKeepsToTheBudget() {
    Driven dag = withRuns(5000, 5000);
    for (String key : dag.keys()) {
      if (key.startsWith("run/")) {
        dag.edit(key, RunRow.class, run -> run.getTaskSets().remove("QUEUED"));
      }
    }
    dag.edit("", DagRow.class, head -> head.setFormat(0));
    dag.ready.update("d", new ReadyChanges(true, Map.of()));
    dag.now = dag.now.plusSeconds(60);
    dag.apply(new Input.Refresh());
    finish(dag);

    assertThat(dag.ready.tasksOn("default")).isEqualTo(5000);
    dag.load.assertWithinBudget();
  }

  @Test
  void aComebackKeepsToTheBudgetAndLosesNoAttempt() {
    Driven dag = withRuns(5000, 5000);
    start(dag, 4000);
    byte[] version = dag.store("version/1", new byte[] {1});
    dag.restart();
    dag.send(dag.command(CommandKind.TRIGGER));
    dag.pass(Duration.ofMinutes(10));
    assertThat(dag.ready.queues()).as("while it is set aside").isEmpty();
    dag.store("version/1", version);
    dag.load.forget();
    dag.pass(Duration.ofMinutes(3));

    assertThat(dag.ready.tasksOn("default")).isEqualTo(1000);
    assertThat(count(dag, TaskState.FAILED)).isZero();
    dag.load.assertWithinBudget();
  }

  /** It is all or nothing, so each of its runs is queued again in the command's own step. */
  @Test
  void aClearOfARangeIsBoundedByItsLimitOfRuns() {
    var dag = new Driven("max_active_runs: 2000, tasks: {" + tasks(10) + "}");
    trigger(dag, 2000);
    dag.send(dag.command(CommandKind.DELETE));
    finish(dag);
    dag.publish("max_active_runs: 2000, tasks: {" + tasks(10) + "}");
    Command clear = CommandClient.command(CommandKind.CLEAR, "d");
    clear.setFrom("2026-03-01");
    clear.setTo("2026-03-02");

    assertThat(dag.answer(clear)).startsWith("applied: cleared 20000 tasks of 2000 runs");
    finish(dag);
    assertThat(dag.ready.tasksOn("default")).isEqualTo(20_000);
    dag.load.assertWithin(2100, 4100, 12_100);
  }

  @Test
  void aBackfillOfThousandsOfRunsIsCancelledWithinTheBudget() {
    var dag =
        new Driven("schedule: '* * * * *', start_paused: true, max_active_runs: 5000, " + ONE_TASK);
    Command backfill = CommandClient.command(CommandKind.BACKFILL, "d");
    backfill.setFrom("2026-02-27");
    backfill.setTo("2026-02-28");
    backfill.setMaxActiveRuns(5000);
    dag.send(backfill);
    finish(dag);

    assertThat(dag.answer(CommandClient.command(CommandKind.CANCEL_BACKFILL, "d")))
        .isEqualTo("applied: cancelled 1 backfill and 2880 runs");
    finish(dag);
    assertThat(count(dag, RunState.CANCELLED)).isEqualTo(2880);
    dag.load.assertWithinBudget();
  }

  @Test
  void thousandsOfFollowersAndWatchersEachHearOfEachSuccessInOrder() {
    Driven dag = withRuns(2, 2);
    for (int number = 0; number < 6000; number++) {
      dag.send(new Follow("f" + number, false));
      dag.send(
          new Watch(new Ticket("w" + number, "r", "t", 1L), dag.now, 60_000L, null, false, false));
    }
    start(dag, 2).forEach(dag::succeed);
    finish(dag);

    assertThat(dag.mail(WatchAnswer.class))
        .filteredOn(answer -> answer.getState() == WatchState.MET)
        .hasSize(6000);
    assertThat(dag.mail(RunSucceeded.class))
        .hasSize(12_000)
        .extracting(RunSucceeded::getLogicalDate)
        .isSorted();
    dag.load.assertWithinBudget();
  }

  @Test
  void aWatchOverThousandsOfRunsFindsTheOneThatHasNotEnded() {
    Driven dag = withRuns(6000, 6000);
    List<AttemptId> attempts = start(dag, 6000);
    AttemptId late = attempts.remove(5900);
    attempts.forEach(dag::succeed);
    dag.send(
        new Watch(
            new Ticket("other", "r", "t", 1L),
            dag.now,
            Duration.ofDays(1).toMillis(),
            null,
            false,
            false));
    finish(dag);
    dag.succeed(late);
    finish(dag);

    assertThat(dag.mail(WatchAnswer.class))
        .extracting(WatchAnswer::getReason)
        .containsExactly("d r5900 has not ended", "");
    dag.load.assertWithinBudget();
  }
}
