package dev.belfry.scheduler.engine;

import dev.belfry.events.RunState;
import dev.belfry.events.TaskState;
import dev.belfry.model.TaskGraph;
import dev.belfry.state.TimerKind;
import java.util.BitSet;
import java.util.List;

/**
 * Decides which of a run's tasks go next: by trigger rule, by order between runs, and within the
 * run's limit.
 */
final class TaskFlow {
  private final Step step;

  TaskFlow(Step step) {
    this.step = step;
  }

  void advance(Run run) {
    if (!run.is(RunState.RUNNING)) {
      return;
    }
    step.stops.adopt(run);
    BitSet unreviewed = run.set(TaskSet.UNREVIEWED);
    do {
      for (int index = unreviewed.nextSetBit(0);
          index >= 0 && step.hasBudget();
          index = unreviewed.nextSetBit(0)) {
        unreviewed.clear(index);
        review(run.task(index));
      }
      dispatch(run);
    } while (!unreviewed.isEmpty() && step.hasBudget());
    if (!step.hasBudget()) {
      step.timers.setNoLaterThan(run.timers(), TimerKind.CONTINUE, step.now);
    }
  }

  void retry(TaskRun task) {
    task.addTo(TaskSet.READY);
    step.touch(task.run());
  }

  private void review(TaskRun task) {
    if (task.hasEnded()
        || task.isIn(TaskSet.BEGUN)
        || task.isIn(TaskSet.ASKING_POOL)
        || task.isIn(TaskSet.IN_POOL_LINE)) {
      return;
    }
    task.removeFromAll(List.of(TaskSet.READY, TaskSet.HELD_BY_PAST, TaskSet.GATED));
    switch (new Upstream(task).decide()) {
      case WAIT -> {}
      case SKIP -> step.tasks.conclude(task, TaskState.SKIPPED);
      case UPSTREAM_FAILED -> step.tasks.conclude(task, TaskState.UPSTREAM_FAILED);
      case RUN -> {
        if (task.isTeardown() && !step.setups.hasWorkToUndo(task)) {
          step.tasks.conclude(task, TaskState.SKIPPED);
        } else if (conditionsHold(task)) {
          task.addTo(TaskSet.READY);
        }
      }
    }
  }

  /**
   * A setup also waits for whatever would hold a task behind it, so that nothing is left running
   * idle.
   */
  private boolean conditionsHold(TaskRun task) {
    if (task.isIn(TaskSet.BEGUN)) {
      return true;
    }
    boolean own = conditionsHold(task, task);
    for (TaskGraph.Bracket bracket : task.run().graph().bracketsFrom(task.index())) {
      for (TaskRun behind : task.run().tasks(bracket.between())) {
        if (!behind.hasEnded() && !behind.isIn(TaskSet.BEGUN) && !conditionsHold(behind, task)) {
          task.addTo(TaskSet.GATED);
        }
      }
    }
    return own && !task.isIn(TaskSet.GATED);
  }

  private boolean conditionsHold(TaskRun task, TaskRun held) {
    if (task.isIn(TaskSet.RELEASED)) {
      return true;
    }
    boolean past = step.previousRuns.blocker(task).isEmpty();
    if (!past) {
      held.addTo(TaskSet.HELD_BY_PAST);
    }
    return step.waits.areMet(task) && past;
  }

  private void dispatch(Run run) {
    var candidates = (BitSet) run.set(TaskSet.READY).clone();
    for (int index = candidates.nextSetBit(0);
        index >= 0 && room(run) > run.set(TaskSet.ASKING_POOL).cardinality() && step.hasBudget();
        index = candidates.nextSetBit(index + 1)) {
      TaskRun task = run.task(index);
      String pool = task.spec().pool();
      if (pool != null && step.poolTickets.hasEnoughInLine(run, pool)) {
        candidates.andNot(run.version().tasksOfPool(pool));
      } else if (mayStart(task)) {
        task.removeFrom(TaskSet.READY);
        if (pool == null) {
          step.attempts.offer(task);
        } else {
          step.poolTickets.request(task, pool);
        }
      }
    }
  }

  int room(Run run) {
    return run.version().dag.concurrency().maxActiveTasks() - run.set(TaskSet.ACTIVE).cardinality();
  }

  /** The last check before a start. A task whose conditions no longer hold stops being ready. */
  boolean mayStart(TaskRun task) {
    Run run = task.run();
    if (step.stops.awaitedBy(task).isPresent()
        || step.setups.awaitedBy(task).isPresent()
        || (!task.isTeardown() && step.admission.hasGivenWay(run))) {
      return false;
    }
    boolean holds = conditionsHold(task);
    if (!holds) {
      task.removeFrom(TaskSet.READY);
    }
    return holds;
  }
}
