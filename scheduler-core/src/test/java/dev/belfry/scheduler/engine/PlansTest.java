package dev.belfry.scheduler.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.client.CommandClient;
import dev.belfry.commands.Command;
import dev.belfry.commands.CommandKind;
import dev.belfry.commands.CommandResult;
import dev.belfry.commands.Reprocess;
import dev.belfry.commands.Verdict;
import dev.belfry.events.DagRunStateChanged;
import dev.belfry.events.RunState;
import dev.belfry.protocol.AttemptId;
import dev.belfry.protocol.AttemptOutcome;
import dev.belfry.protocol.BackfillStatus;
import dev.belfry.protocol.Status;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.avro.specific.SpecificRecord;
import org.junit.jupiter.api.Test;

class PlansTest {
  private static final String PAYING =
      "params: {n: 1}, tasks: {a: {shell: x}, pay: {shell: x, upstream: a}}";

  private final Driven dag = new Driven(PAYING);

  private CommandResult preview(Command command) {
    List<String> before = dag.keys();
    List<SpecificRecord> outputs = dag.send(Command.newBuilder(command).setDryRun(true).build());
    assertThat(outputs).hasSize(1);
    assertThat(dag.keys()).isEqualTo(before);
    return dag.last(CommandResult.class);
  }

  private Command previewed(Command command) {
    command.setPlan(preview(command).getPlan());
    assertThat(command.getPlan()).isNotNull();
    return command;
  }

  private void fail(AttemptId attempt) {
    dag.send(Driven.result(attempt, AttemptOutcome.FAILED, dag.now, "no", Map.of()));
  }

  private void assertOutdated(Command command) {
    assertThat(dag.send(command)).hasSize(1);
    CommandResult result = dag.last(CommandResult.class);
    assertThat(result.getVerdict()).isEqualTo(Verdict.REFUSED);
    assertThat(result.getMessage()).startsWith("nothing was done");
    assertThat(result.getPlan()).isNotNull().isNotEqualTo(command.getPlan());
  }

  @Test
  void ofTwoPeopleWhoPreviewOneClearOnlyTheFirstClears() {
    fail(dag.triggerAndStart());
    Command first = previewed(dag.command(CommandKind.CLEAR));
    Command second = previewed(dag.command(CommandKind.CLEAR));
    assertThat(dag.answer(first)).isEqualTo("applied: cleared 2 tasks of m, to run on version 1");
    assertOutdated(second);
    dag.succeed(dag.start());
    dag.succeed(dag.start());
    assertOutdated(second);
    assertThat(dag.last(DagRunStateChanged.class).getState()).isEqualTo(RunState.SUCCESS);
    assertThat(dag.answer(first)).isEqualTo("applied: cleared 2 tasks of m, to run on version 1");
    assertThat(dag.last(DagRunStateChanged.class).getState()).isEqualTo(RunState.SUCCESS);
  }

  @Test
  void aRerunThatEndsAsTheRunDidStillOutdatesAPreviewWhoseRefusalHasTheNewPlan() {
    fail(dag.triggerAndStart());
    Command late = previewed(dag.command(CommandKind.CLEAR));
    dag.send(dag.command(CommandKind.CLEAR));
    fail(dag.start());
    assertOutdated(late);
    late.setPlan(dag.last(CommandResult.class).getPlan());
    assertThat(dag.answer(late)).startsWith("applied");
  }

  @Test
  void aTaskThatHasSucceededSinceItsPreviewIsNeitherClearedNorMarked() {
    AttemptId attempt = dag.triggerAndStart();
    List<Command> commands =
        Stream.of(CommandKind.CLEAR, CommandKind.MARK_FAILED)
            .map(
                kind ->
                    previewed(Command.newBuilder(dag.command(kind)).setTasks(List.of("a")).build()))
            .toList();
    dag.succeed(attempt);
    commands.forEach(this::assertOutdated);
  }

  @Test
  void aTaskBelowTheClearedOneThatHasStartedSinceThePreviewIsNotRunTwice() {
    dag.publish("tasks: {a: {shell: x}, b: {shell: x, upstream: a}, pay: {shell: x, upstream: b}}");
    dag.succeed(dag.triggerAndStart());
    AttemptId second = dag.start();
    Command clear =
        previewed(
            Command.newBuilder(dag.command(CommandKind.CLEAR)).setTasks(List.of("a")).build());
    dag.succeed(second);
    assertOutdated(clear);
  }

  @Test
  void aBackfillUpToNowListsTheRunUnderWayAndOutlastsASlotThatItLeavesAlone() {
    dag.publish("schedule: '@hourly', " + PAYING);
    dag.pass(Duration.ofMinutes(61));
    Command backfill = dag.command(CommandKind.BACKFILL);
    backfill.setFrom("2026-03-02");
    backfill.setTo("2026-03-02");
    assertThat(
            preview(Command.newBuilder(backfill).setReprocess(Reprocess.ALL).build()).getDetails())
        .containsExactly(
            "run 2026-03-02T00:00:00Z", "rerun 2026-03-02T01:00:00Z if it has ended by its turn");
    previewed(backfill);
    dag.pass(Duration.ofHours(1));
    assertThat(dag.answer(backfill)).startsWith("applied");
  }

  @Test
  void aRunThatMerelyMovesOnCanBeCancelledAfterARestart() {
    AttemptId attempt = dag.triggerAndStart();
    Command cancel = previewed(dag.command(CommandKind.CANCEL));
    dag.succeed(attempt);
    dag.restart();
    assertThat(dag.answer(cancel)).isEqualTo("applied: cancelled m with 1 unfinished task");
  }

  @Test
  void aTriggerListsItsParamsAndHoldsToThemAndToItsVersion() {
    Command trigger = CommandClient.command(CommandKind.TRIGGER, "d");
    trigger.setTextParams(Map.of("n", "2"));
    CommandResult preview = preview(trigger);
    assertThat(preview.getDryRun()).isTrue();
    assertThat(preview.getRunId()).isNull();
    assertThat(preview.getMessage()).isEqualTo("would trigger d now, on version 1");
    assertThat(preview.getDetails()).containsExactly("params.n = 2");
    trigger.setPlan(preview.getPlan());
    assertOutdated(Command.newBuilder(trigger).setTextParams(Map.of("n", "3")).build());
    dag.pass(Duration.ofMinutes(1));
    assertThat(preview(trigger).getPlan()).isEqualTo(preview.getPlan());
    dag.publish(PAYING.replace("pay", "refund"));
    assertOutdated(trigger);
  }

  @Test
  void aClearListsTheTasksThatANewVersionAdds() {
    fail(dag.triggerAndStart());
    dag.publish(PAYING.replace("tasks: {", "tasks: {audit: {shell: x}, "));
    assertThat(preview(dag.command(CommandKind.CLEAR)).getDetails())
        .containsExactly("a", "pay", "audit");
  }

  @Test
  void aConfirmationThatWouldNowChangeNothingIsRefused() {
    Command pause = previewed(dag.command(CommandKind.PAUSE));
    dag.send(dag.command(CommandKind.PAUSE));
    assertOutdated(pause);
  }

  @Test
  void everyDryRunSaysWhatWouldHappen() {
    dag.triggerAndStart();
    assertThat(
            Stream.of(
                    CommandKind.PAUSE,
                    CommandKind.DELETE,
                    CommandKind.CANCEL,
                    CommandKind.MARK_SUCCESS)
                .map(kind -> preview(dag.command(kind)).getMessage()))
        .containsExactly(
            "would pause d",
            "would delete d and cancel 1 run",
            "would cancel m with 2 unfinished tasks",
            "would mark m success");
  }

  @Test
  void aBackfillIsListedInItsZoneAndCancelledAlone() {
    dag.publish("schedule: '@daily', timezone: Asia/Tokyo, " + PAYING);
    for (String month : List.of("2026-01", "2026-02")) {
      Command backfill = dag.command(CommandKind.BACKFILL);
      backfill.setFrom(month + "-01");
      backfill.setTo(month + "-09");
      assertThat(preview(backfill).getDetails()).startsWith("run " + month + "-01T00:00:00+09:00");
      assertThat(dag.answer(previewed(backfill))).startsWith("applied");
    }
    dag.pass(Duration.ofSeconds(1));
    List<BackfillStatus> both = backfills();
    Command cancel = dag.command(CommandKind.CANCEL_BACKFILL);
    cancel.setBackfillId(both.get(0).getBackfillId());
    assertThat(dag.answer(previewed(cancel))).startsWith("applied: cancelled 1 backfill");
    assertThat(backfills()).containsExactly(both.get(1));
    assertThat(dag.all(DagRunStateChanged.class))
        .filteredOn(run -> run.getState() == RunState.CANCELLED)
        .isNotEmpty()
        .allMatch(run -> run.getLogicalDate().isBefore(both.get(1).getFrom()));
  }

  private List<BackfillStatus> backfills() {
    return dag.all(Status.class).stream()
        .map(Status::getDag)
        .filter(Objects::nonNull)
        .reduce((older, newer) -> newer)
        .orElseThrow()
        .getBackfills();
  }

  @Test
  void aRequestReadsTheSameInItsDryRunAndItsConfirmation() {
    Command command = dag.command(CommandKind.CLEAR);
    assertThat(
            CommandClient.requestOf(
                Command.newBuilder(command)
                    .setDryRun(true)
                    .setPlan("p")
                    .setCommandId("other")
                    .build()))
        .isEqualTo(CommandClient.requestOf(command))
        .isNotEqualTo(CommandClient.requestOf(Command.newBuilder(command).setLatest(true).build()));
  }
}
