package dev.belfry.scheduler.engine;

import dev.belfry.events.TaskState;
import dev.belfry.model.TaskGraph;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;

/**
 * Sees to it that whatever is set up is torn down, once for each time, whatever is cleared. A setup
 * is up from its start until its teardown has ended.
 */
record Setups(Step step) {

  private static boolean touches(TaskGraph.Bracket bracket, BitSet tasks) {
    return tasks.get(bracket.setup()) || bracket.between().intersects(tasks);
  }

  void started(TaskRun setup) {
    for (TaskRun teardown : teardownsOf(setup)) {
      teardown.row().setOwed(true);
      if (teardown.hasEnded()) {
        // It was marked before there was anything to tear down.
        step.tasks.reset(teardown);
      }
    }
  }

  /** Whether a teardown's setup was started. */
  boolean hasWorkToUndo(TaskRun teardown) {
    return isDue(teardown) || setupOf(teardown).peek().getFirstStart() != null;
  }

  /** Whether a teardown has yet to read what this task wrote. */
  boolean isUp(TaskRun setup) {
    return teardownsOf(setup).stream().anyMatch(Setups::isDue);
  }

  /** A setup that is up, or being torn down. */
  Optional<TaskRun> anyUp(Run run) {
    return run.tasks(run.version().teardowns).stream()
        .filter(teardown -> isDue(teardown) || teardown.isIn(TaskSet.BEGUN))
        .findFirst()
        .map(Setups::setupOf);
  }

  /**
   * Adds to the tasks that are about to be reset the setups and teardowns that must run again
   * around them. Where the setup is still up, that is only the teardown.
   */
  BitSet widen(Run run, BitSet tasks) {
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

  /**
   * Resets these tasks. The teardown of a setup among them that is up runs first, or finishes first
   * if it is under way.
   */
  void reset(Run run, BitSet tasks) {
    var doomed = (BitSet) tasks.clone();
    var released = new BitSet();
    for (TaskGraph.Bracket bracket : run.graph().brackets()) {
      TaskRun teardown = run.task(bracket.teardown());
      if (!touches(bracket, tasks)) {
        continue;
      }
      if (teardown.isIn(TaskSet.BEGUN)) {
        teardown.addTo(TaskSet.GOES_FIRST);
        doomed.clear(teardown.index());
      } else if (teardown.peek().getOwed() && tasks.get(bracket.setup())) {
        teardown.addTo(TaskSet.GOES_FIRST);
      } else if (teardown.peek().getOwed()) {
        released.or(bracket.between());
      }
    }
    run.tasks(doomed).forEach(step.tasks::reset);
    run.set(TaskSet.RELEASED).or(released);
  }

  /**
   * Draws the consequences of the end of a teardown that went first: its setup may run again, or
   * must not, since what it made may still be there.
   */
  void ended(TaskRun teardown) {
    if (!teardown.isIn(TaskSet.GOES_FIRST)) {
      return;
    }
    teardown.removeFrom(TaskSet.GOES_FIRST);
    TaskRun setup = setupOf(teardown);
    if (!teardown.isDone() && !setup.hasEnded()) {
      // This lets someone clear the teardown alone, and try it again.
      setup.row().setFirstStart(step.now);
      setup
          .row()
          .setError("it cannot run again, because its teardown " + teardown.id() + " failed");
      step.tasks.conclude(setup, TaskState.UPSTREAM_FAILED);
    } else if (teardown.isDone() && (!setup.hasEnded() || setup.isIn(TaskSet.SUCCEEDED))) {
      step.tasks.reset(teardown);
      if (!setup.hasEnded()) {
        step.tasks.forgetOutputs(setup);
      }
    }
    Run run = teardown.run();
    run.set(TaskSet.UNREVIEWED).or(run.set(TaskSet.GOES_FIRST));
  }

  /** No setup will run again, so each teardown is an ordinary one. */
  void runStopping(Run run) {
    run.set(TaskSet.UNREVIEWED).or(run.set(TaskSet.GOES_FIRST));
    for (TaskRun teardown : run.tasks(run.set(TaskSet.GOES_FIRST))) {
      teardown.row().setOwed(true);
      teardown.removeFrom(TaskSet.GOES_FIRST);
    }
  }

  /**
   * The task that must end before this one may begin, because one of the two is a teardown of what
   * the other uses.
   */
  Optional<TaskRun> awaitedBy(TaskRun task) {
    Run run = task.run();
    // Without an operator, the order of the graph keeps them apart.
    if (!run.row.getClearedOrMarked()
        || run.version().teardowns.isEmpty()
        || task.isIn(TaskSet.BEGUN)) {
      return Optional.empty();
    }
    BitSet self = TaskGraph.only(task.index());
    BitSet awaited =
        task.isIn(TaskSet.GOES_FIRST) ? new BitSet() : (BitSet) run.set(TaskSet.GOES_FIRST).clone();
    awaited.or(run.set(TaskSet.BEGUN));
    return awaited.stream()
        .mapToObj(run::task)
        .filter(
            other ->
                (other.isTeardown() && touches(run.graph().bracketOf(other.index()), self))
                    || (task.isTeardown()
                        && run.graph().bracketOf(task.index()).between().get(other.index())))
        .findFirst();
  }

  private static boolean staysUp(Run run, TaskGraph.Bracket bracket) {
    TaskRun teardown = run.task(bracket.teardown());
    TaskRun setup = run.task(bracket.setup());
    return teardown.peek().getOwed()
        && !teardown.isIn(TaskSet.BEGUN)
        && (setup.isIn(TaskSet.SUCCEEDED) || setup.isIn(TaskSet.BEGUN));
  }

  private static boolean isDue(TaskRun teardown) {
    return teardown.peek().getOwed() || teardown.isIn(TaskSet.GOES_FIRST);
  }

  private static TaskRun setupOf(TaskRun teardown) {
    return teardown.run().task(teardown.run().graph().bracketOf(teardown.index()).setup());
  }

  private static List<TaskRun> teardownsOf(TaskRun setup) {
    return setup.run().graph().bracketsFrom(setup.index()).stream()
        .map(bracket -> setup.run().task(bracket.teardown()))
        .toList();
  }
}
