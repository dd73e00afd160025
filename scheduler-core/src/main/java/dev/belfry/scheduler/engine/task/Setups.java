package dev.belfry.scheduler.engine.task;

import dev.belfry.model.TaskGraph;
import dev.belfry.scheduler.engine.state.PhaseSet;
import dev.belfry.scheduler.engine.state.Run;
import dev.belfry.scheduler.engine.state.TaskFlag;
import dev.belfry.scheduler.engine.state.TaskRun;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** How a run's setups stand. A setup is up from its start until its teardown has ended. */
public final class Setups {
  private Setups() {}

  /** Whether a teardown's setup was started. */
  public static boolean hasWorkToUndo(TaskRun teardown) {
    return isDue(teardown) || setupOf(teardown).attempt().firstStart() != null;
  }

  /** A setup that is up, or is being torn down. */
  public static Optional<TaskRun> anyUp(Run run) {
    return run.tasks().among(run.version().teardowns).stream()
        .filter(teardown -> isDue(teardown) || teardown.hasBegun())
        .findFirst()
        .map(Setups::setupOf);
  }

  /**
   * Adds to the tasks that are about to be reset the setups and teardowns that must run again
   * around them. Where the setup is still up, that is only the teardown.
   */
  public static BitSet widen(Run run, BitSet tasks) {
    for (int before = -1; before < tasks.cardinality(); ) {
      before = tasks.cardinality();
      for (TaskGraph.Bracket bracket : run.graph().brackets()) {
        if (touches(bracket, tasks)) {
          tasks.set(bracket.teardown());
          if (!staysUp(run, bracket)) {
            tasks.set(bracket.setup());
          }
        }
      }
    }
    return tasks;
  }

  /** The run is stopping, so no setup will run again, and each teardown is an ordinary one. */
  public static void expectNoRepeat(Run run) {
    run.tasks().reviewAllIn(TaskFlag.GOES_FIRST);
    for (TaskRun teardown : run.tasks().in(TaskFlag.GOES_FIRST)) {
      teardown.noteTeardownDue(true);
      teardown.unflag(TaskFlag.GOES_FIRST);
    }
  }

  /** Whether a teardown has yet to read what this task wrote. */
  static boolean isUp(TaskRun setup) {
    return teardownsOf(setup).stream().anyMatch(Setups::isDue);
  }

  /** It does nothing to a setup whose teardown still needs them. */
  static void forgetOutputs(TaskRun task) {
    if (!isUp(task)) {
      task.outputs().replace(Map.of(), Map.of());
    }
  }

  /**
   * A setup starts only once the conditions of the tasks behind it hold. From then on those count
   * as met, so that nothing which is set up waits idle.
   */
  static void releaseTasksBehind(TaskRun setup) {
    for (TaskGraph.Bracket bracket : setup.run().graph().bracketsFrom(setup.index())) {
      setup.run().tasks().flag(TaskFlag.RELEASED, bracket.between());
    }
  }

  static boolean touches(TaskGraph.Bracket bracket, BitSet tasks) {
    return tasks.get(bracket.setup()) || bracket.between().intersects(tasks);
  }

  static TaskRun setupOf(TaskRun teardown) {
    return teardown.run().tasks().at(teardown.run().graph().bracketOf(teardown.index()).setup());
  }

  static List<TaskRun> teardownsOf(TaskRun setup) {
    return setup.run().graph().bracketsFrom(setup.index()).stream()
        .map(bracket -> setup.run().tasks().at(bracket.teardown()))
        .toList();
  }

  private static boolean staysUp(Run run, TaskGraph.Bracket bracket) {
    TaskRun teardown = run.tasks().at(bracket.teardown());
    TaskRun setup = run.tasks().at(bracket.setup());
    return teardown.isTeardownDue()
        && !teardown.hasBegun()
        && (setup.isIn(PhaseSet.SUCCEEDED) || setup.hasBegun());
  }

  private static boolean isDue(TaskRun teardown) {
    return teardown.isTeardownDue() || teardown.isIn(TaskFlag.GOES_FIRST);
  }
}
