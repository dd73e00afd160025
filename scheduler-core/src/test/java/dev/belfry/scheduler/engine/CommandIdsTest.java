package dev.belfry.scheduler.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.client.CommandClient;
import dev.belfry.commands.Command;
import dev.belfry.commands.CommandKind;
import dev.belfry.commands.CommandResult;
import dev.belfry.events.DagChanged;
import dev.belfry.model.Plugins;
import dev.belfry.protocol.Publication;
import dev.belfry.protocol.Status;
import dev.belfry.scheduler.engine.state.CommandIds;
import dev.belfry.scheduler.engine.state.Moment;
import dev.belfry.scheduler.engine.state.Owner;
import dev.belfry.scheduler.simulation.MemoryRows;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class CommandIdsTest {
  private static final Instant NOW = Instant.parse("2026-03-02T00:00:00Z");

  private final MemoryRows rows = new MemoryRows();

  private boolean take(String id, String request, Instant now) {
    Optional<Map<String, byte[]>> changes =
        new CommandIds(rows, MemoryRows.CODEC).take(id, request, now);
    changes.ifPresent(written -> written.forEach(rows::put));
    return changes.isPresent();
  }

  @Test
  void anIdStandsForOneRequestForAWeek() {
    assertThat(
            List.of(take("1", "trigger", NOW), take("1", "trigger", NOW), take("1", "pause", NOW)))
        .containsExactly(true, true, false);

    take("2", "trigger", NOW.plus(Duration.ofDays(8)));
    assertThat(take("1", "pause", NOW.plus(Duration.ofDays(8)))).isTrue();
  }

  @Test
  void aRefusalIsRepeatedThoughTheCommandWouldNowWork() {
    var dag = new Driven("tasks: {a: {shell: work}}");
    Command cancel = dag.command(CommandKind.CANCEL);
    String first = dag.answer(cancel);
    dag.triggerAndStart();

    assertThat(dag.answer(cancel)).isEqualTo(first).startsWith("refused");
  }

  @Test
  void aRepeatedPublicationDoesNotUndoALaterOne() {
    var dag = new Driven("tasks: {a: {shell: first}}");
    Publication second = Driven.publication("tasks: {a: {shell: second}}").build();
    dag.send(second);
    dag.publish("tasks: {a: {shell: third}}");

    assertThat(dag.answer(second)).isEqualTo("applied: published d as version 2");
    assertThat(dag.last(DagChanged.class).getDocument()).contains("third");
  }

  @Test
  void aRepeatedCommandDoesNotResizeAPoolAgain() {
    Engine engine = MemoryRows.newEngine(Plugins.NONE, Duration.ofMinutes(5));
    Outcome last = null;
    for (int slots : List.of(8, 0, 8)) {
      Command command = CommandClient.command(CommandKind.SET_POOL, "");
      command.setCommandId("to-" + slots);
      command.setSlots(slots);
      last =
          engine.apply(
              rows,
              Owner.of("pool/db"),
              new Message.OfPoolCommand(command, NOW),
              new Moment(NOW, NOW, 0));
      rows.apply(last);
    }

    assertThat(((CommandResult) last.outputs().get(0)).getMessage())
        .isEqualTo("the pool db has 8 slots");
    assertThat(((Status) last.outputs().get(1)).getPool().getSlots()).isZero();
  }
}
