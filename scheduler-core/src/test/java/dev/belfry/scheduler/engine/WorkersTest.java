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
import dev.belfry.protocol.Claim;
import dev.belfry.protocol.Grant;
import dev.belfry.protocol.GrantKind;
import dev.belfry.protocol.Offer;
import dev.belfry.protocol.Status;
import dev.belfry.protocol.Wait;
import dev.belfry.protocol.WorkerId;
import dev.belfry.schemas.Json;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class WorkersTest {
  private static final String RETRIED = "tasks: {a: {noop: true, retries: 1, retry_delay: 0}}";

  @Test
  void anAttemptIsGrantedToOneWorkerOnly() {
    var dag = new Driven(RETRIED);
    AttemptId attempt = dag.triggerAndClaim();
    dag.send(new Claim(attempt, new WorkerId("other", "1")));
    assertThat(dag.all(Grant.class))
        .extracting(Grant::getKind)
        .containsExactly(GrantKind.START, GrantKind.REFUSE);
  }

  @Test
  void aCancelledTaskIsNotGranted() {
    var dag = new Driven(RETRIED);
    dag.send(dag.command(CommandKind.TRIGGER));
    dag.send(dag.command(CommandKind.CANCEL));
    dag.send(new Claim(dag.last(Offer.class).getAttempt(), Driven.WORKER));
    assertThat(dag.last(Grant.class).getKind()).isEqualTo(GrantKind.REFUSE);
  }

  @Test
  void anUnclaimedOfferIsRepeatedEverMoreRarely() {
    var dag = new Driven(RETRIED);
    dag.send(dag.command(CommandKind.TRIGGER));
    dag.pass(Duration.ofSeconds(30 + 60 + 119));
    assertThat(dag.all(Offer.class)).hasSize(3);
  }

  @Test
  void aTaskWaitsVisiblyForAQueueThatNoWorkerServes() {
    var dag = new Driven("tasks: {a: {noop: true, queue: gpu}}");
    dag.send(dag.command(CommandKind.TRIGGER));
    dag.pass(Duration.ofSeconds(5));
    assertThat(dag.all(Offer.class)).isEmpty();
    assertThat(dag.last(Status.class).getRun().getWaits())
        .containsExactly(
            new Wait(
                "a",
                "no worker has ever served the queue gpu",
                "belfry task-worker --queue gpu",
                true,
                new Awaited(null, null, null, null, "gpu")));
    dag.queues.add("gpu");
    assertThat(dag.apply(new Input.WorkerJoined(Driven.WORKER, false)))
        .hasOnlyElementsOfType(Offer.class)
        .hasSize(1);
  }

  @Test
  void anAttemptLivesForAsLongAsHeartbeatsListIt() {
    var dag = new Driven(RETRIED);
    AttemptId attempt = dag.triggerAndClaim();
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
    dag.triggerAndClaim();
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
    AttemptId attempt = dag.triggerAndClaim();
    assertThat(dag.apply(new Input.WorkerJoined(new WorkerId("another", "second"), true)))
        .isEmpty();
    dag.apply(new Input.WorkerJoined(new WorkerId("w", "second"), true));
    assertThat(dag.last(TaskStateChanged.class).getError())
        .isEqualTo("the attempt is lost, because its worker w was restarted");
    assertThat(dag.send(Driven.result(attempt, AttemptOutcome.SUCCESS, dag.now, null, Map.of())))
        .isEmpty();
  }

  @Test
  void anOfferThatARestartedWorkerMayHaveTakenIsRepeatedAtOnce() {
    var dag = new Driven(RETRIED);
    dag.send(dag.command(CommandKind.TRIGGER));
    assertThat(dag.apply(new Input.WorkerJoined(Driven.WORKER, false))).isEmpty();
    assertThat(dag.apply(new Input.WorkerJoined(Driven.WORKER, true)))
        .hasOnlyElementsOfType(Offer.class)
        .hasSize(1);
  }

  @Test
  void aGrantThatWasGivenBackUsesNoRetry() {
    var dag = new Driven("tasks: {a: {noop: true}}");
    dag.send(
        Driven.result(dag.triggerAndClaim(), AttemptOutcome.NOT_STARTED, dag.now, null, Map.of()));
    dag.pass(Duration.ZERO);
    assertThat(dag.last(Offer.class).getAttempt().getAttempt()).isEqualTo(2);
  }

  @Test
  void aWorkersClockCannotMoveAnEndOutsideItsAttempt() {
    var dag = new Driven(RETRIED);
    AttemptId attempt = dag.triggerAndClaim();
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
    AttemptId setup = dag.triggerAndClaim();
    assertThat(dag.send(dag.command(CommandKind.CANCEL))).noneMatch(Offer.class::isInstance);
    dag.send(Driven.result(setup, AttemptOutcome.FAILED, dag.now, "stopped", Map.of("id", "c7")));
    dag.send(new Claim(dag.last(Offer.class).getAttempt(), Driven.WORKER));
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
