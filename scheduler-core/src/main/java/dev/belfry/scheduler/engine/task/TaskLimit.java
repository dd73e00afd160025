package dev.belfry.scheduler.engine.task;

import dev.belfry.protocol.Wait;
import dev.belfry.scheduler.engine.output.Reasons;
import dev.belfry.scheduler.engine.state.PhaseSet;
import dev.belfry.scheduler.engine.state.Run;
import dev.belfry.scheduler.engine.state.TaskRun;
import java.util.BitSet;
import java.util.List;

/** A run's {@code max_active_tasks}. */
public final class TaskLimit {
  private TaskLimit() {}

  /** A task that is asking its pool keeps its turn, or later ones would overtake it. */
  static boolean hasRoom(Run run) {
    return free(run) > run.tasks().countIn(PhaseSet.ASKING_POOL);
  }

  /**
   * Two tasks may each be granted a permit while the other is asking. If those that ask counted
   * here, they would hand the permit back and forth for ever.
   */
  static boolean canUsePermit(Run run) {
    return free(run) > 0;
  }

  /**
   * More tasks in a pool's line than the run could start would only hand their permits back. Those
   * of a lower priority do not count, since this one would go before them.
   */
  static boolean hasEnoughInLine(TaskRun task, String pool) {
    Run run = task.run();
    BitSet inLine = run.tasks().indexes(PhaseSet.IN_POOL_LINE);
    inLine.and(run.version().tasksOfPool(pool));
    int priority = task.spec().priority();
    return inLine.cardinality() >= limitOf(run)
        && inLine.stream().filter(index -> run.graph().task(index).priority() >= priority).count()
            >= limitOf(run);
  }

  /** For a task that is ready. */
  public static List<Wait> explain(TaskRun task) {
    return canUsePermit(task.run())
        ? List.of()
        : List.of(
            Reasons.passing(
                task,
                "it is ready, but the run has its max_active_tasks of "
                    + limitOf(task.run())
                    + " under way"));
  }

  private static int free(Run run) {
    return limitOf(run) - run.tasks().countIn(PhaseSet.ACTIVE);
  }

  private static int limitOf(Run run) {
    return run.version().dag.concurrency().maxActiveTasks();
  }
}
