package dev.belfry.scheduler.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.commands.CommandKind;
import dev.belfry.events.DagRunStateChanged;
import dev.belfry.events.SlaMissed;
import dev.belfry.events.TaskState;
import dev.belfry.events.TaskStateChanged;
import dev.belfry.protocol.Delivery;
import dev.belfry.protocol.DeliveryOutcome;
import dev.belfry.protocol.DeliveryReport;
import dev.belfry.protocol.Ticket;
import dev.belfry.protocol.Wait;
import dev.belfry.protocol.Watch;
import dev.belfry.protocol.WatchAnswer;
import dev.belfry.protocol.WatchState;
import dev.belfry.scheduler.engine.state.DagTimer;
import dev.belfry.scheduler.engine.state.EntryTimer;
import dev.belfry.scheduler.engine.state.RunTimer;
import dev.belfry.scheduler.engine.state.TaskTimer;
import dev.belfry.scheduler.engine.state.Timer;
import dev.belfry.schemas.Event;
import dev.belfry.state.TimerKind;
import dev.belfry.state.TimerRow;
import java.time.Duration;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class TimersTest {
  @Test
  void missesThatAreDueWithTheRunsTimeoutAreReportedFirst() {
    var dag =
        new Driven(
            "sla: 2m, deadline: 2m, dagrun_timeout: 2m, tasks: {a: {shell: work, sla: 2m, deadline: 2m}}");
    dag.triggerAndStart();
    dag.outputs.clear();

    dag.pass(Duration.ofMinutes(2));

    assertThat(dag.outputs)
        .filteredOn(output -> Event.from(output).isPresent())
        .extracting(
            event ->
                event instanceof SlaMissed miss
                    ? miss.getKind() + " of " + miss.getTaskId()
                    : event.getSchema().getName())
        .containsExactly(
            "DEADLINE of null",
            "RUN of null",
            "DEADLINE of a",
            "TASK of a",
            "TaskStateChanged",
            "DagRunStateChanged");
  }

  @Test
  void aCallbackWhoseIdIsEmptyIsSentAgainLikeAnyOther() {
    var dag = new Driven("on_success_callback: {shell: tell}, tasks: {a: {noop: true}}", true);
    dag.send(dag.command(CommandKind.TRIGGER));
    var event = new Event(dag.last(DagRunStateChanged.class));
    var delivery = new Delivery("", event.toJson(), event.callbacks().get(0), 1, List.of());

    dag.send(new DeliveryReport("d", delivery, DeliveryOutcome.HANDED_OVER, null, 0L, false));
    dag.pass(Duration.ofSeconds(1));

    assertThat(dag.all(Delivery.class)).containsExactly(delivery);
  }

  @Test
  void everyStoredKindHasAnOwner() {
    assertThat(
            Stream.<Timer[]>of(
                    DagTimer.values(), RunTimer.values(), TaskTimer.values(), EntryTimer.values())
                .flatMap(Arrays::stream)
                .map(Timer::stored))
        .hasSameElementsAs(EnumSet.complementOf(EnumSet.of(TimerKind.UNKNOWN)));
  }

  @Test
  void aTimerOfALaterReleaseSetsItsDagAsideUntilItIsKnownOrTheDagIsPublishedAgain() {
    String document = "sla: 2m, tasks: {a: {shell: work}}";
    var dag = new Driven(document);
    dag.triggerAndStart();
    String key =
        dag.keys().stream().filter(name -> name.contains("/SLA/")).findFirst().orElseThrow();
    dag.edit(key, TimerRow.class, timer -> timer.setKind(TimerKind.UNKNOWN));

    dag.pass(Duration.ofMinutes(3));
    assertThat(dag.dagWaits())
        .singleElement()
        .extracting(Wait::getReason)
        .asString()
        .contains("does not know that kind of timer");

    dag.edit(key, TimerRow.class, timer -> timer.setKind(TimerKind.SLA));
    dag.pass(Duration.ofMinutes(1));
    assertThat(dag.all(SlaMissed.class)).hasSize(1);

    String other =
        dag.keys().stream().filter(name -> name.contains("/PATROL/")).findFirst().orElseThrow();
    dag.edit(other, TimerRow.class, timer -> timer.setKind(TimerKind.UNKNOWN));
    dag.pass(Duration.ofMinutes(5));
    assertThat(dag.answer(Driven.publication(document).build())).startsWith("unchanged");
    dag.pass(Duration.ofMinutes(10));
    assertThat(dag.dagWaits()).isEmpty();
  }

  @Test
  void aWaitDoesNotTimeOutWhileItsAnswerIsInTheInbox() {
    var dag = new Driven("tasks: {a: {shell: work, wait_for: {dag: x, timeout: 1h}}}");
    dag.send(dag.command(CommandKind.TRIGGER));
    Ticket ticket = dag.mail(Watch.class).get(0).getTicket();
    dag.send(new WatchAnswer(ticket, WatchState.WAITING, "x is late", null, null));
    dag.pass(Duration.ofHours(2));

    dag.send(new WatchAnswer(ticket, WatchState.MET, "", null, null));
    dag.send(dag.mail(WatchAnswer.class).get(0));

    assertThat(dag.last(TaskStateChanged.class).getState()).isEqualTo(TaskState.QUEUED);
  }
}
