package dev.belfry.scheduler.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.commands.Command;
import dev.belfry.commands.CommandKind;
import dev.belfry.protocol.Ticket;
import dev.belfry.protocol.Watch;
import dev.belfry.protocol.WatchAnswer;
import dev.belfry.protocol.WatchState;
import dev.belfry.scheduler.engine.run.Forgetting;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.Test;

class ForgettingTest {
  @Test
  void onlyTheNewestOldRunsAreKeptAndNothingIsGuessedAboutTheOthers() {
    var dag = new Driven("schedule: '@hourly', tasks: {a: {noop: true}}", true);
    dag.pass(Duration.ofHours(Forgetting.MAX_KEPT + 30 * 24 + 47));
    Command backfill = dag.command(CommandKind.BACKFILL);
    backfill.setFrom("2026-03-01");
    backfill.setTo("2026-03-05");

    assertThat(dag.keys())
        .filteredOn(key -> key.startsWith("run/"))
        .hasSize(Forgetting.MAX_KEPT + 30 * 24);
    assertThat(dag.answer(backfill))
        .startsWith(
            "refused: it is no longer known which slots from 2026-03-02T00:00:00Z to 2026-03-03T23:00:00Z have run");
    dag.send(
        Watch.newBuilder()
            .setTicket(new Ticket("e", "r", "t", 1L))
            .setAt(Instant.parse("2026-03-02T05:00:00Z"))
            .build());
    assertThat(dag.mail(WatchAnswer.class))
        .singleElement()
        .extracting(WatchAnswer::getState)
        .isEqualTo(WatchState.FAILED);
  }

  @Test
  void anArchivedRunCanBeMarkedOnceItsVersionHasGone() {
    var dag = new Driven("tasks: {a: {noop: true}}", true);
    dag.send(dag.command(CommandKind.TRIGGER));
    dag.publish("tasks: {b: {noop: true}}");
    dag.pass(Duration.ofDays(31));
    dag.restart();

    assertThat(dag.keys()).doesNotContain("version/1");
    assertThat(dag.answer(dag.command(CommandKind.MARK_FAILED)))
        .isEqualTo("applied: marked m failed");
  }
}
