package dev.belfry.scheduler.engine.task;

import dev.belfry.events.Cause;
import dev.belfry.events.TaskState;
import dev.belfry.scheduler.engine.state.Outbox;
import dev.belfry.scheduler.engine.state.PhaseSet;
import dev.belfry.scheduler.engine.state.Run;
import dev.belfry.scheduler.engine.state.RunPhase;
import dev.belfry.scheduler.engine.state.RunTasks;
import dev.belfry.scheduler.engine.state.TaskFlag;
import dev.belfry.scheduler.engine.state.TaskRun;
import java.util.BitSet;
import java.util.function.Consumer;

/**
 * Resets, cancels or marks many of a run's tasks, a step's worth at a time. The decision is stored
 * at once, as a flag on each. Until all have had their turn, the run starts nothing and does not
 * end.
 */
public final class BulkChanges {
  /** So many fit in a step, whatever each is doing. */
  public static final int FEW = 100;

  private final Outbox outbox;
  private final TaskMachine machine;

  public BulkChanges(Outbox outbox, TaskMachine machine) {
    this.outbox = outbox;
    this.machine = machine;
  }

  void reset(Run run, BitSet tasks) {
    run.tasks().unflag(TaskFlag.RELEASED, tasks);
    begin(run, TaskFlag.TO_RESET, tasks);
  }

  public void markSuccessful(Run run, BitSet tasks) {
    begin(run, TaskFlag.TO_MARK, tasks);
  }

  /** For a run that has been given a verdict. It leaves the teardowns. */
  public void cancelUnfinished(Run run) {
    BitSet tasks = run.tasks().unfinished();
    tasks.or(run.tasks().indexes(TaskFlag.TO_RESET));
    tasks.andNot(run.tasks().indexes(TaskFlag.TO_MARK));
    tasks.andNot(run.version().teardowns);
    begin(run, TaskFlag.TO_CANCEL, tasks);
  }

  private void begin(Run run, TaskFlag change, BitSet tasks) {
    run.tasks().flag(change, tasks);
    run.noteChange();
    goOn(run);
  }

  /** Among many, running attempts go first, and then the tasks that may have a ticket. */
  public void goOn(Run run) {
    RunTasks tasks = run.tasks();
    if (tasks.awaitingChange().cardinality() > FEW) {
      change(run, tasks.running());
      // More than a few tickets of a stopped run have left their pools by a withdrawal.
      BitSet inLine = tasks.indexes(PhaseSet.ASKING_POOL, PhaseSet.IN_POOL_LINE);
      if (inLine.cardinality() <= FEW) {
        change(run, inLine);
      }
      change(run, tasks.indexes(PhaseSet.QUEUED));
    }
    change(run, tasks.awaitingChange());
    if (run.phase() == RunPhase.WITHDRAWN && !tasks.anyAwaitsChange()) {
      // It will never start, so its teardowns will not run either.
      withinBudget(
          run,
          tasks.unfinished(),
          task -> {
            boolean isNeedless = task.isTeardown() && !Setups.hasWorkToUndo(task);
            machine.overrule(
                task,
                isNeedless ? TaskState.SKIPPED : TaskState.CANCELLED,
                run.verdictCause(),
                null);
          });
    }
  }

  /**
   * Gives a task its turn now, because something has come for it that must find it changed. What
   * follows from a teardown's end depends on its setup, so that has its turn too.
   */
  public void catchUp(TaskRun task) {
    // An ended run has no attempts, and takes its new outcome when goOn changes its last task.
    if (task.run().hasEnded()) {
      return;
    }
    if (task.isTeardown()) {
      change(Setups.setupOf(task));
    }
    change(task);
  }

  private void change(Run run, BitSet among) {
    among.and(run.tasks().awaitingChange());
    withinBudget(run, among, this::change);
  }

  private void withinBudget(Run run, BitSet tasks, Consumer<TaskRun> action) {
    for (int index = tasks.nextSetBit(0);
        index >= 0 && outbox.hasBudget();
        index = tasks.nextSetBit(index + 1)) {
      action.accept(run.tasks().at(index));
    }
  }

  private void change(TaskRun task) {
    if (take(task, TaskFlag.TO_RESET)) {
      // The clear may have released it, because its setup stays up.
      boolean isReleased = task.isIn(TaskFlag.RELEASED);
      machine.reset(task);
      if (isReleased) {
        task.flag(TaskFlag.RELEASED);
      }
    }
    if (take(task, TaskFlag.TO_CANCEL)) {
      machine.overrule(task, TaskState.CANCELLED, task.run().verdictCause(), null);
    }
    if (take(task, TaskFlag.TO_MARK)) {
      task.attempt().noteError(null);
      machine.overrule(task, TaskState.SUCCESS, Cause.OPERATOR, null);
    }
  }

  private static boolean take(TaskRun task, TaskFlag change) {
    boolean isDue = task.isIn(change);
    task.unflag(change);
    return isDue;
  }
}
