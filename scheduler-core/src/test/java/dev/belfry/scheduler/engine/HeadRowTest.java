package dev.belfry.scheduler.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.client.CommandClient;
import dev.belfry.commands.Command;
import dev.belfry.commands.CommandKind;
import dev.belfry.events.DagRunStateChanged;
import dev.belfry.events.RunState;
import dev.belfry.scheduler.engine.state.ReadyChanges;
import dev.belfry.scheduler.simulation.MemoryRows;
import dev.belfry.state.CounterRow;
import dev.belfry.state.DagRow;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a DAG's head row knows in place of other rows: its version's uses, and its newest slot. */
class HeadRowTest {

  private final Driven dag = new Driven("schedule: '@hourly', tasks: {a: {noop: true}}", true);

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aReplacedVersionIsKeptUntilItsLastRunHasShrunk(boolean fromEarlierForm) {
    dag.pass(Duration.ofMinutes(90));
    if (fromEarlierForm) {
      writeEarlierForm();
    }
    dag.pass(Duration.ofDays(30));
    dag.publish("tasks: {b: {noop: true}}");

    dag.pass(Duration.ofDays(30).minusMinutes(31));
    assertThat(dag.rows.get("d\0version/1")).isNotNull();
    dag.pass(Duration.ofMinutes(2));
    assertThat(dag.rows.get("d\0version/1")).isNull();
    assertThat(dag.rows.get("d\0uses/1")).isNull();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aSlotThatHasARunGetsNoOther(boolean fromEarlierForm) {
    Instant start = dag.now;
    dag.send(CommandClient.command(CommandKind.PAUSE, "d"));
    dag.pass(Duration.ofMinutes(150));
    Command backfill = CommandClient.command(CommandKind.BACKFILL, "d");
    backfill.setFrom(start.toString());
    backfill.setTo(dag.now.toString());
    dag.send(backfill);
    dag.pass(Duration.ofMinutes(1));
    if (fromEarlierForm) {
      writeEarlierForm();
    }
    dag.send(CommandClient.command(CommandKind.RESUME, "d"));
    dag.pass(Duration.ofHours(1));

    assertThat(dag.all(DagRunStateChanged.class))
        .filteredOn(run -> run.getState() == RunState.SUCCESS)
        .extracting(run -> Duration.between(start, run.getLogicalDate()).toHours())
        .containsExactly(0L, 1L, 2L, 3L);
  }

  /** A head row without the two fields reads as their defaults. */
  private void writeEarlierForm() {
    DagRow head = MemoryRows.CODEC.decode(DagRow.class, dag.rows.get("d\0"));
    var uses = new CounterRow(head.getVersionUses());
    head.setVersionUses(0);
    head.setNewestSlotRun(null);
    dag.rows.apply(
        new Outcome(
            Map.of(
                "d\0", MemoryRows.CODEC.encode(head), "d\0uses/1", MemoryRows.CODEC.encode(uses)),
            List.of(),
            null,
            false,
            ReadyChanges.NONE,
            null));
  }
}
