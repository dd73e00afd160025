package dev.belfry.scheduler.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.belfry.scheduler.engine.run.RunMachine;
import dev.belfry.scheduler.engine.state.RunPhase;
import dev.belfry.scheduler.engine.state.TaskPhase;
import dev.belfry.scheduler.engine.task.TaskMachine;
import dev.belfry.scheduler.engine.task.Transitions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/** The two tables of phases, and the diagrams of them in the manual. */
class MachinesTest {
  private static final Pattern EDGE = Pattern.compile("(?m)^ *(\\w+) --> (\\w+): (\\w+)$");

  @Test
  void aPairThatATableLacksIsRefused() {
    assertThatThrownBy(() -> TaskMachine.TABLE.next(TaskPhase.ENDED, TaskMachine.Change.START))
        .hasMessage("START cannot follow ENDED");
    assertThatThrownBy(() -> RunMachine.TABLE.next(RunPhase.ARCHIVED, RunMachine.Change.REOPEN))
        .hasMessage("REOPEN cannot follow ARCHIVED");
  }

  @Test
  void anOperatorCanEndOrResetATaskInAnyPhase() {
    for (TaskPhase phase : TaskPhase.values()) {
      assertThat(TaskMachine.TABLE.next(phase, TaskMachine.Change.OVERRULE))
          .isEqualTo(TaskPhase.ENDED);
      assertThat(TaskMachine.TABLE.next(phase, TaskMachine.Change.RESET))
          .isEqualTo(TaskPhase.WAITING);
    }
  }

  @Test
  void theManualDrawsEveryChangeOfATaskButThoseThatItNamesInWords() throws IOException {
    var named =
        EnumSet.of(
            TaskMachine.Change.OVERRULE, TaskMachine.Change.RESET, TaskMachine.Change.RULE_OUT);
    Set<String> edges = edgesOf(TaskMachine.TABLE, TaskPhase.values(), EnumSet.complementOf(named));
    edges.add("WAITING ENDED RULE_OUT");

    assertThat(drawn(1)).isEqualTo(edges);
  }

  @Test
  void theManualDrawsEveryChangeOfARun() throws IOException {
    assertThat(drawn(2))
        .isEqualTo(
            edgesOf(RunMachine.TABLE, RunPhase.values(), EnumSet.allOf(RunMachine.Change.class)));
  }

  /** A change that leaves the phase as it is need not be drawn. */
  private static <P extends Enum<P>, E extends Enum<E>> Set<String> edgesOf(
      Transitions<P, E> table, P[] phases, Set<E> changes) {
    Set<String> edges = new TreeSet<>();
    for (P from : phases) {
      for (E change : changes) {
        table
            .find(from, change)
            .filter(to -> to != from)
            .ifPresent(to -> edges.add(from + " " + to + " " + change));
      }
    }
    return edges;
  }

  private static Set<String> drawn(int diagram) throws IOException {
    String text =
        Files.readString(Path.of("../docs/architecture.md")).split("stateDiagram-v2", -1)[diagram];
    return EDGE.matcher(text)
        .results()
        .map(edge -> edge.group(1) + " " + edge.group(2) + " " + edge.group(3))
        .collect(Collectors.toCollection(TreeSet::new));
  }
}
