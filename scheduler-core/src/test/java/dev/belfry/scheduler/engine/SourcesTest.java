package dev.belfry.scheduler.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.commands.Command;
import dev.belfry.commands.CommandKind;
import dev.belfry.events.DagChanged;
import dev.belfry.events.TaskStateChanged;
import dev.belfry.protocol.Status;
import org.junit.jupiter.api.Test;

class SourcesTest {
  private static final String FIRST = "tasks: {a: {shell: first}}";
  private static final String SECOND = "tasks: {a: {shell: second}}";

  private final Driven dag = new Driven(FIRST);

  private String publish(String rest, String source) {
    return dag.answer(Driven.publication(rest).setSource(source).build());
  }

  @Test
  void aDagWithoutASourceIsAdoptedAndThenBelongsToIt() {
    assertThat(publish(FIRST, "ads"))
        .isEqualTo("applied: d is unchanged at version 1, and now belongs to the source ads");
    assertThat(publish(SECOND, "shop"))
        .startsWith("refused: d belongs to the source ads, not to shop")
        .contains("--take-over");
    assertThat(publish("tasks: broken", "shop")).contains("belongs to the source ads");
    assertThat(publish(SECOND, null)).endsWith("as with --source ads");
    assertThat(publish(FIRST, null)).startsWith("unchanged");
    assertThat(dag.all(Status.class)).noneMatch(status -> status.getDag().getRejected());

    dag.triggerAndStart();
    assertThat(dag.last(TaskStateChanged.class).getSource()).isEqualTo("ads");
    assertThat(dag.answer(Driven.publication(SECOND).setSource("shop").setTakeOver(true).build()))
        .startsWith("applied");
    assertThat(dag.last(DagChanged.class).getSource()).isEqualTo("shop");
  }

  @Test
  void onlyItsOwnSourceDeletesItAndThenItsIdIsFree() {
    publish(FIRST, "ads");
    Command prune = dag.command(CommandKind.DELETE);
    prune.setSource("shop");

    assertThat(dag.answer(prune)).isEqualTo("refused: d belongs to the source ads, not to shop");
    assertThat(dag.answer(Driven.publication("").clearDocument().setSource("shop").build()))
        .startsWith("refused");
    assertThat(dag.answer(Driven.publication("").clearDocument().setSource("ads").build()))
        .isEqualTo("applied: deleted d");
    assertThat(publish(SECOND, "shop")).startsWith("applied");
  }

  @Test
  void aDagOfTheFolderCanBePublishedByHand() {
    publish(FIRST, "folder");

    assertThat(publish(SECOND, null)).startsWith("applied");
    assertThat(dag.last(DagChanged.class).getSource()).isEqualTo("folder");
  }
}
