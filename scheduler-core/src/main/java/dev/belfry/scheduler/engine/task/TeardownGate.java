package dev.belfry.scheduler.engine.task;

import dev.belfry.model.TaskGraph;
import dev.belfry.protocol.Wait;
import dev.belfry.scheduler.engine.output.Reasons;
import dev.belfry.scheduler.engine.state.PhaseSet;
import dev.belfry.scheduler.engine.state.Run;
import dev.belfry.scheduler.engine.state.TaskFlag;
import dev.belfry.scheduler.engine.state.TaskRun;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;

/**
 * Keeps a teardown apart from the tasks that use what it removes. The order of the graph does that
 * by itself, until an operator clears or marks a task.
 */
public final class TeardownGate implements StartGate {
  @Override
  public boolean check(TaskRun task) {
    return awaitedBy(task).isEmpty();
  }

  @Override
  public List<Wait> explain(TaskRun task) {
    return awaitedBy(task).stream()
        .map(
            other ->
                Reasons.passing(
                    task,
                    (other.isTeardown() ? "the teardown " : "") + other.id() + " must end first"))
        .toList();
  }

  private static Optional<TaskRun> awaitedBy(TaskRun task) {
    Run run = task.run();
    if (!run.wasClearedOrMarked() || run.version().teardowns.isEmpty() || task.hasBegun()) {
      return Optional.empty();
    }
    TaskGraph graph = run.graph();
    BitSet self = TaskGraph.only(task.index());
    BitSet others =
        task.isIn(TaskFlag.GOES_FIRST)
            ? run.tasks().indexes(PhaseSet.BEGUN)
            : run.tasks().indexes(PhaseSet.BEGUN, TaskFlag.GOES_FIRST);
    return others.stream()
        .filter(
            other ->
                (graph.isTeardown(other) && Setups.touches(graph.bracketOf(other), self))
                    || (task.isTeardown() && graph.bracketOf(task.index()).between().get(other)))
        .mapToObj(run.tasks()::at)
        .findFirst();
  }
}
