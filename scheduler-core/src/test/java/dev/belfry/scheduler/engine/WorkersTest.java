package dev.belfry.scheduler.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.belfry.client.CommandClient;
import dev.belfry.commands.Command;
import dev.belfry.commands.CommandKind;
import dev.belfry.commands.CommandResult;
import dev.belfry.events.Cause;
import dev.belfry.events.DagRunStateChanged;
import dev.belfry.events.TaskState;
import dev.belfry.events.TaskStateChanged;
import dev.belfry.protocol.AttemptId;
import dev.belfry.protocol.AttemptOutcome;
import dev.belfry.protocol.Awaited;
import dev.belfry.protocol.Grant;
import dev.belfry.protocol.Status;
import dev.belfry.protocol.Wait;
import dev.belfry.protocol.WorkerId;
import dev.belfry.scheduler.engine.state.ReadyChanges;
import dev.belfry.schemas.Json;
import dev.belfry.state.DagRow;
import dev.belfry.state.RunRow;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class WorkersTest {
  private static final String RETRIED = "tasks: {a: {noop: true, retries: 1, retry_delay: 0}}";

  @Test
  void anAttemptIsGrantedToOneWorkerOnly() {
    var dag = new Driven(RETRIED);
    dag.send(dag.command(CommandKind.TRIGGER));
    Input.FreeSlot slot = dag.ready.takeTurn("default", Driven.WORKER, 1, dag.now).slot();

    dag.apply(slot);
    dag.apply(new Input.FreeSlot(new WorkerId("other", "1"), 1, "default", slot.runKey(), 2));

    assertThat(dag.all(Grant.class)).extracting(Grant::getWorker).containsExactly(Driven.WORKER);
  }

  @Test
  void aCancelledTaskLeavesItsQueueInTheSameStep() {
    var dag = new Driven(RETRIED);
    dag.send(dag.command(CommandKind.TRIGGER));
    assertThat(dag.ready.tasksOn("default")).isOne();

    dag.send(dag.command(CommandKind.CANCEL));

    assertThat(dag.ready.queues()).isEmpty();
  }

  @Test
  void aDagThatIsSetAsideLeavesItsQueuesUntilItComesBack() {
    var dag = new Driven(RETRIED);
    dag.send(dag.command(CommandKind.TRIGGER));
    byte[] whole = dag.store("version/1", new byte[] {(byte) 0xff});
    dag.restart();

    dag.apply(dag.ready.takeTurn("default", Driven.WORKER, 1, dag.now).slot());
    assertThat(dag.ready.queues()).isEmpty();

    dag.store("version/1", whole);
    dag.pass(Duration.ofMinutes(1));
    assertThat(dag.start().getAttempt()).isOne();
  }

  @Test
  void aTaskThatAnEarlierReleaseLeftQueuedIsGranted() {
    var dag = new Driven(RETRIED);
    dag.send(dag.command(CommandKind.TRIGGER));
    String run =
        dag.keys().stream().filter(key -> key.startsWith("run/")).findFirst().orElseThrow();
    dag.edit(run, RunRow.class, row -> row.getTaskSets().remove("QUEUED"));
    dag.edit("", DagRow.class, head -> head.setFormat(0));
    dag.ready.update("d", new ReadyChanges(true, Map.of()));

    dag.apply(new Input.Refresh());

    assertThat(dag.start().getAttempt()).isOne();
  }

  @Test
  void aGrantThatNeverReachedAWorkerWhichHasLeftUsesNoRetry() {
    var dag = new Driven("tasks: {a: {noop: true}, b: {noop: true}}");
    dag.triggerAndStart();
    dag.start();

    dag.apply(new Input.WorkerLeft(Driven.WORKER, 2));
    dag.pass(Duration.ZERO);

    assertThat(dag.start()).isEqualTo(new AttemptId("d", "m", "b", 2));
    assertThat(dag.ready.queues()).isEmpty();
  }

  @Test
  void aTaskWaitsVisiblyForAQueueThatNoWorkerServes() {
    var dag = new Driven("tasks: {a: {noop: true, queue: gpu}}");
    dag.send(dag.command(CommandKind.TRIGGER));
    dag.pass(Duration.ofSeconds(5));

    assertThat(dag.last(Status.class).getRun().getWaits())
        .containsExactly(
            new Wait(
                "a",
                "no worker has ever served the queue gpu",
                "belfry task-worker --queue gpu",
                true,
                new Awaited(null, null, null, null, "gpu", 0L)));
    dag.queues.add("gpu");
    dag.apply(new Input.WorkerJoined(Driven.WORKER));
    dag.pass(Duration.ofSeconds(1));
    assertThat(dag.last(Status.class).getRun().getWaits().get(0).getBlocked()).isFalse();
    dag.pass(Duration.ofSeconds(30));
    assertThat(dag.last(Status.class).getRun().getWaits().get(0).getBlocked()).isTrue();
  }

  @Test
  void anAttemptLivesForAsLongAsHeartbeatsListIt() {
    var dag = new Driven(RETRIED);
    AttemptId attempt = dag.triggerAndStart();
    for (List<AttemptId> listed :
        List.of(List.of(attempt), List.of(attempt), List.<AttemptId>of())) {
      dag.pass(Duration.ofMinutes(4));
      dag.beat(listed);
    }
    assertThat(dag.last(TaskStateChanged.class).getState()).isEqualTo(TaskState.RUNNING);
    dag.pass(Duration.ofMinutes(1));
    assertThat(dag.all(TaskStateChanged.class))
        .extracting(TaskStateChanged::getState, TaskStateChanged::getCause)
        .endsWith(tuple(TaskState.UP_FOR_RETRY, Cause.LOST), tuple(TaskState.QUEUED, Cause.NORMAL));
  }

  @Test
  void workersGetTimeToReportAfterAnOutage() {
    var dag = new Driven(RETRIED);
    dag.triggerAndStart();
    dag.now = dag.now.plus(Duration.ofHours(1));
    dag.upSince = dag.now;
    dag.pass(Duration.ofSeconds(59));
    assertThat(dag.last(TaskStateChanged.class).getState()).isEqualTo(TaskState.RUNNING);
    dag.pass(Duration.ofSeconds(1));
    assertThat(dag.last(TaskStateChanged.class).getAttempt()).isEqualTo(2);
  }

  @Test
  void aRestartLosesTheAttemptAtOnceAndItsLateReportIsIgnored() {
    var dag = new Driven(RETRIED);
    AttemptId attempt = dag.triggerAndStart();
    assertThat(dag.apply(new Input.WorkerJoined(new WorkerId("another", "second")))).isEmpty();
    dag.apply(new Input.WorkerJoined(new WorkerId("w", "second")));
    assertThat(dag.last(TaskStateChanged.class).getError())
        .isEqualTo("the attempt is lost, because its worker w was restarted");
    assertThat(dag.send(Driven.result(attempt, AttemptOutcome.SUCCESS, dag.now, null, Map.of())))
        .isEmpty();
  }

  @Test
  void aGrantThatWasGivenBackUsesNoRetry() {
    var dag = new Driven("tasks: {a: {noop: true}}");
    dag.send(
        Driven.result(dag.triggerAndStart(), AttemptOutcome.NOT_STARTED, dag.now, null, Map.of()));
    dag.pass(Duration.ZERO);
    assertThat(dag.lastQueued().getAttempt()).isEqualTo(2);
  }

  @Test
  void aWorkersClockCannotMoveAnEndOutsideItsAttempt() {
    var dag = new Driven(RETRIED);
    AttemptId attempt = dag.triggerAndStart();
    dag.pass(Duration.ofSeconds(10));
    dag.send(
        Driven.result(
            attempt, AttemptOutcome.SUCCESS, dag.now.plus(Duration.ofDays(1)), null, Map.of()));
    assertThat(dag.last(DagRunStateChanged.class).getEndDate()).isEqualTo(dag.now);
  }

  @Test
  void aTeardownWaitsForAStoppedSetupAndGetsItsOutputs() {
    var dag =
        new Driven(
            "tasks: {up: {noop: true}, down: {shell: 'rm {{ outputs.up.id }}', teardown_of: up}}");
    AttemptId setup = dag.triggerAndStart();
    dag.send(dag.command(CommandKind.CANCEL));
    assertThat(dag.ready.queues()).isEmpty();
    dag.send(Driven.result(setup, AttemptOutcome.FAILED, dag.now, "stopped", Map.of("id", "c7")));
    dag.start();
    assertThat(Json.readObject(dag.last(Grant.class).getContext()))
        .containsEntry("outputs", Map.of("up", Map.of("id", "c7")));
  }

  @Test
  void aRepeatedCommandGetsItsFirstAnswerAndADryRunChangesNothing() {
    var dag = new Driven("params: {n: 1, zip: '0', all: false}, " + RETRIED);
    Command trigger = CommandClient.command(CommandKind.TRIGGER, "d");
    trigger.setTextParams(Map.of("n", "2", "zip", "007", "all", "yes"));
    trigger.setDryRun(true);
    assertThat(dag.send(trigger)).hasOnlyElementsOfType(CommandResult.class).hasSize(1);
    trigger.setDryRun(false);
    dag.send(trigger);
    dag.pass(Duration.ofSeconds(1));
    assertThat(dag.send(trigger)).containsExactly(dag.all(CommandResult.class).get(1));
    assertThat(dag.all(DagRunStateChanged.class))
        .extracting(DagRunStateChanged::getSequence, DagRunStateChanged::getParams)
        .containsExactly(
            tuple(2L, "{\"n\":2,\"zip\":\"007\",\"all\":true}"),
            tuple(3L, "{\"n\":2,\"zip\":\"007\",\"all\":true}"));
  }
}
