package dev.belfry.scheduler.engine.task;

import dev.belfry.events.RunState;
import dev.belfry.events.TaskState;
import dev.belfry.scheduler.engine.state.Outbox;
import dev.belfry.scheduler.engine.state.PhaseSet;
import dev.belfry.scheduler.engine.state.Run;
import dev.belfry.scheduler.engine.state.RunTasks;
import dev.belfry.scheduler.engine.state.RunTimer;
import dev.belfry.scheduler.engine.state.TaskFlag;
import dev.belfry.scheduler.engine.state.TaskPhase;
import dev.belfry.scheduler.engine.state.TaskRun;
import java.time.Instant;
import java.util.BitSet;

/** Decides which of a run's tasks go next, and takes them through their gates. */
public final class TaskFlow {
  private final Instant now;
  private final Outbox outbox;
  private final TaskMachine machine;
  private final StartGates gates;
  private final Queueing queueing;
  private final Stops stops;

  public TaskFlow(
      Instant now,
      Outbox outbox,
      TaskMachine machine,
      StartGates gates,
      Queueing queueing,
      Stops stops) {
    this.now = now;
    this.outbox = outbox;
    this.machine = machine;
    this.gates = gates;
    this.queueing = queueing;
    this.stops = stops;
  }

  public void advance(Run run) {
    if (!run.is(RunState.RUNNING)) {
      return;
    }
    stops.adopt(run);
    RunTasks tasks = run.tasks();
    do {
      while (tasks.anyIn(TaskFlag.UNREVIEWED) && outbox.hasBudget()) {
        review(tasks.takeUnreviewed());
      }
      startReady(run);
    } while (tasks.anyIn(TaskFlag.UNREVIEWED) && outbox.hasBudget());
    if (!outbox.hasBudget()) {
      run.timers().setNoLaterThan(RunTimer.ADVANCE, now);
    }
  }

  /** Starts a ready task that has just been given a permit. Returns false if it cannot use that. */
  public boolean startWithPermit(TaskRun task) {
    boolean starts =
        (task.isTeardown() || !task.run().isDoomed())
            && TaskLimit.canUsePermit(task.run())
            && passesAllButPool(task);
    if (starts) {
      queueing.begin(task);
    }
    return starts;
  }

  private void review(TaskRun task) {
    if (task.hasBegun() || (task.phase() != TaskPhase.WAITING && task.phase() != TaskPhase.READY)) {
      return;
    }
    if (task.phase() == TaskPhase.READY) {
      machine.holdBack(task);
    }
    task.unflag(TaskFlag.HELD_BY_PAST, TaskFlag.GATED);
    switch (new Upstream(task).decide()) {
      case WAIT -> {}
      case SKIP -> machine.ruleOut(task, TaskState.SKIPPED);
      case UPSTREAM_FAILED -> machine.ruleOut(task, TaskState.UPSTREAM_FAILED);
      case RUN -> {
        if (task.isTeardown() && !Setups.hasWorkToUndo(task)) {
          machine.ruleOut(task, TaskState.SKIPPED);
        } else if (gates.check(StartGates.Stage.CONDITIONS, task)) {
          machine.pass(task);
        }
      }
    }
  }

  private void startReady(Run run) {
    BitSet ready = run.tasks().indexes(PhaseSet.READY);
    run.version()
        .inStartOrder(
            ready,
            index -> {
              boolean mayStart = TaskLimit.hasRoom(run) && outbox.hasBudget();
              if (mayStart) {
                start(run.tasks().at(index), ready);
              }
              return mayStart;
            });
  }

  /**
   * Once a pool's line is full, its other tasks, none of a higher priority, are taken out of those
   * that are ready.
   */
  private void start(TaskRun task, BitSet ready) {
    String pool = task.spec().pool();
    if (pool != null && TaskLimit.hasEnoughInLine(task, pool)) {
      ready.andNot(task.run().version().tasksOfPool(pool));
    } else if (passesAllButPool(task) && gates.check(StartGates.Stage.POOL, task)) {
      queueing.begin(task);
    }
  }

  /**
   * The previous run may have been cleared since the task became ready, so its conditions are
   * checked once more. A retry has met them already.
   */
  private boolean passesAllButPool(TaskRun task) {
    if (!gates.check(StartGates.Stage.TURN, task)) {
      return false;
    }
    boolean holds = task.hasBegun() || gates.check(StartGates.Stage.CONDITIONS, task);
    if (!holds) {
      machine.holdBack(task);
    }
    return holds;
  }
}
