package dev.belfry.scheduler.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.commands.Command;
import dev.belfry.commands.CommandKind;
import dev.belfry.commands.Reprocess;
import dev.belfry.events.Cause;
import dev.belfry.events.DagRunStateChanged;
import dev.belfry.events.RunState;
import dev.belfry.events.SlaKind;
import dev.belfry.events.SlaMissed;
import dev.belfry.events.TaskState;
import dev.belfry.events.TaskStateChanged;
import dev.belfry.protocol.AttemptId;
import dev.belfry.protocol.AttemptOutcome;
import dev.belfry.protocol.AttemptResult;
import dev.belfry.protocol.Wait;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ClockJumpsTest {
  private static final String HOURLY = "schedule: '@hourly', tasks: {a: {noop: true}}";

  @ParameterizedTest
  @ValueSource(strings = {"PT-20S", "PT-10M", "PT-2H", "PT10M", "PT2H"})
  void anSlaAndADurationKeepTheirLength(Duration jump) {
    var dag = new Driven("dagrun_timeout: 1m, tasks: {a: {shell: work, sla: 3s}}");
    AttemptId attempt = dag.triggerAndStart();
    dag.pass(Duration.ofSeconds(1));
    dag.jump(jump);
    dag.pass(Duration.ofMillis(1999));
    assertThat(dag.all(SlaMissed.class)).isEmpty();
    dag.pass(Duration.ofMillis(1));
    assertThat(dag.all(SlaMissed.class)).hasSize(1);
    dag.pass(Duration.ofSeconds(5));
    dag.succeed(attempt);

    DagRunStateChanged run = dag.last(DagRunStateChanged.class);
    assertThat(run.getState()).isEqualTo(RunState.SUCCESS);
    assertThat(Duration.between(run.getStartDate(), run.getEndDate())).hasSeconds(8);
    assertThat(run.getOccurredAt()).isEqualTo(dag.now);
  }

  @ParameterizedTest
  @ValueSource(strings = {"PT-10M", "PT10M"})
  void aWorkerWithAWrongClockGivesTrueDurations(Duration skew) {
    var dag = new Driven("tasks: {a: {shell: work}}");
    AttemptId attempt = dag.triggerAndStart();
    dag.pass(Duration.ofSeconds(8));
    AttemptResult result =
        Driven.result(attempt, AttemptOutcome.SUCCESS, dag.now.plus(skew), null, Map.of());
    result.setDurationMs(8000);
    Instant written = dag.now;
    dag.now = dag.now.plusSeconds(60);
    dag.apply(new Message.OfResult(result, written));

    assertThat(dag.last(TaskStateChanged.class).getEndDate()).isEqualTo(written);
  }

  @Test
  void aDeadlineIsATimeOfDay() {
    var dag = new Driven("deadline: 1h, tasks: {a: {shell: work}}");
    dag.triggerAndStart();
    dag.jump(Duration.ofHours(2));
    dag.pass(Duration.ZERO);

    assertThat(dag.last(SlaMissed.class).getKind()).isEqualTo(SlaKind.DEADLINE);
    assertThat(dag.last(TaskStateChanged.class).getState()).isEqualTo(TaskState.RUNNING);
  }

  @Test
  void slotsThatAWrongClockUsedUpAreNamedAndCanBeRunOnTime() {
    var dag = new Driven(HOURLY, true);
    dag.pass(Duration.ofMinutes(10));
    dag.jump(Duration.ofHours(2));
    dag.pass(Duration.ofSeconds(10));
    dag.jump(Duration.ofHours(-2));
    dag.pass(Duration.ofSeconds(10));
    assertThat(dag.dagWaits())
        .singleElement()
        .extracting(Wait::getRemedy)
        .isEqualTo(
            "belfry backfill d --from 2026-03-02T01:00:00Z --to 2026-03-02T02:00:00Z --reprocess all");

    Command backfill = dag.command(CommandKind.BACKFILL);
    backfill.setFrom("2026-03-02T01:00:00Z");
    backfill.setTo("2026-03-02T02:00:00Z");
    backfill.setReprocess(Reprocess.ALL);
    dag.outputs.clear();
    dag.send(backfill);
    dag.pass(Duration.ofHours(3));

    assertThat(dag.all(DagRunStateChanged.class))
        .filteredOn(run -> run.getState() == RunState.SUCCESS)
        .hasSize(3)
        .allMatch(run -> run.getStartDate().equals(run.getLogicalDate()));
    assertThat(dag.dagWaits()).isEmpty();
  }

  @Test
  void aDagThatWasPublishedWhileTheClockWasAheadLosesNoSlotThoughNobodySawTheJump() {
    var dag = new Driven("schedule: '30 * * * *', deadline: 1m, tasks: {a: {shell: work}}");
    dag.now = dag.now.minus(Duration.ofHours(2));
    dag.apply(new Input.Refresh());
    dag.pass(Duration.ofMinutes(32));

    assertThat(dag.last(SlaMissed.class).getLogicalDate()).isEqualTo("2026-03-01T22:30:00Z");
  }

  @Test
  void aRetryAndALeaseKeepTheirLength() {
    var dag = new Driven("tasks: {a: {shell: work, retries: 1, retry_delay: 10m}}");
    dag.triggerAndStart();
    dag.jump(Duration.ofHours(-2));
    dag.pass(Duration.ofMinutes(5));
    assertThat(dag.last(TaskStateChanged.class).getCause()).isEqualTo(Cause.LOST);
    dag.jump(Duration.ofHours(5));
    dag.pass(Duration.ofMinutes(9));
    assertThat(dag.queued()).hasSize(1);
    dag.pass(Duration.ofMinutes(1));
    assertThat(dag.queued()).hasSize(2);
  }
}
