package dev.belfry.scheduler.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.client.Wrappers;
import dev.belfry.commands.CommandKind;
import dev.belfry.events.DagChanged;
import dev.belfry.protocol.DagDefinition;
import dev.belfry.protocol.InForce;
import dev.belfry.state.DagRow;
import java.time.Duration;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

class DefinitionsTest {
  private static final String FIRST = "tasks: {a: {shell: first}}";

  private final Driven dag = new Driven(FIRST);

  /** The topic after compaction. */
  private Map<Integer, DagDefinition> topic() {
    Map<Integer, DagDefinition> topic = new TreeMap<>();
    dag.all(DagDefinition.class)
        .forEach(
            record ->
                topic.compute(
                    record.getDagVersion(),
                    (same, older) -> Wrappers.bodyOf(record) == null ? null : record));
    return topic;
  }

  @Test
  void itHoldsWhatIsInForceAndEachVersionThatARunStillNeeds() {
    dag.succeed(dag.triggerAndStart());
    dag.publish("tasks: {a: {shell: second}}");
    dag.send(dag.command(CommandKind.PAUSE));
    assertThat(topic()).containsOnlyKeys(0, 1, 2);
    assertThat(topic().get(0).getInForce()).isEqualTo(new InForce(2, true, null, null));
    assertThat(topic().get(2).getStored().getDocument()).contains("second");

    dag.pass(Duration.ofDays(31));
    assertThat(topic()).containsOnlyKeys(0, 2);

    dag.send(dag.command(CommandKind.DELETE));
    dag.pass(Duration.ofDays(31));
    assertThat(topic()).isEmpty();
    assertThat(dag.keys()).noneMatch(key -> key.matches("(run|id|dated|baseline|timer).*"));

    dag.publish("tasks: {a: {shell: second}}");
    assertThat(topic()).containsOnlyKeys(0, 2);
  }

  @Test
  void anUpgradeFillsItAndTheNextPublicationAddsTheText() {
    dag.outputs.clear();
    dag.edit(
        "",
        DagRow.class,
        head -> {
          head.setFormat(0);
          head.setHasText(false);
        });
    dag.apply(new Input.Refresh());
    assertThat(topic()).containsOnlyKeys(0, 1);
    assertThat(topic().get(1).getStored().getDocument()).isNull();

    dag.publish(FIRST);
    assertThat(topic().get(1).getStored().getDocument()).contains("first");
    assertThat(dag.all(DagChanged.class)).isEmpty();
  }
}
