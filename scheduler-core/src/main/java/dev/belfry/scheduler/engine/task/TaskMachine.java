package dev.belfry.scheduler.engine.task;

import static dev.belfry.scheduler.engine.state.TaskPhase.ASKING_POOL;
import static dev.belfry.scheduler.engine.state.TaskPhase.BACKING_OFF;
import static dev.belfry.scheduler.engine.state.TaskPhase.ENDED;
import static dev.belfry.scheduler.engine.state.TaskPhase.IN_POOL_LINE;
import static dev.belfry.scheduler.engine.state.TaskPhase.QUEUED;
import static dev.belfry.scheduler.engine.state.TaskPhase.READY;
import static dev.belfry.scheduler.engine.state.TaskPhase.RUNNING;
import static dev.belfry.scheduler.engine.state.TaskPhase.WAITING;

import dev.belfry.events.Cause;
import dev.belfry.events.TaskState;
import dev.belfry.model.Hook;
import dev.belfry.protocol.WorkerId;
import dev.belfry.scheduler.engine.output.StateEvents;
import dev.belfry.scheduler.engine.state.PhaseSet;
import dev.belfry.scheduler.engine.state.Run;
import dev.belfry.scheduler.engine.state.TaskFlag;
import dev.belfry.scheduler.engine.state.TaskPhase;
import dev.belfry.scheduler.engine.state.TaskRun;
import dev.belfry.scheduler.engine.state.TaskTimer;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Every change of a task's phase. Others decide when one is due; this class carries it out. */
public final class TaskMachine {
  public enum Change {
    PASS,
    HOLD_BACK,
    ASK_POOL,
    JOIN_LINE,
    LEAVE_POOL_LINE,
    QUEUE,
    START,
    BACK_OFF,
    RETRY,
    FINISH,
    RULE_OUT,
    OVERRULE,
    RESET
  }

  public static final Transitions<TaskPhase, Change> TABLE =
      new Transitions<TaskPhase, Change>()
          // The change, the phase that it leads to, and the phases that it may follow.
          .allow(Change.PASS, READY, WAITING)
          .allow(Change.HOLD_BACK, WAITING, READY)
          .allow(Change.ASK_POOL, ASKING_POOL, READY)
          .allow(Change.JOIN_LINE, IN_POOL_LINE, ASKING_POOL, IN_POOL_LINE)
          .allow(Change.LEAVE_POOL_LINE, READY, ASKING_POOL, IN_POOL_LINE)
          .allow(Change.QUEUE, QUEUED, READY)
          .allow(Change.START, RUNNING, QUEUED)
          .allow(Change.BACK_OFF, BACKING_OFF, QUEUED, RUNNING)
          .allow(Change.RETRY, READY, BACKING_OFF)
          .allow(Change.FINISH, ENDED, RUNNING)
          .allow(Change.RULE_OUT, ENDED, WAITING, READY, ASKING_POOL, IN_POOL_LINE, BACKING_OFF)
          .allow(Change.OVERRULE, ENDED, TaskPhase.values())
          .allow(Change.RESET, WAITING, TaskPhase.values());

  private final Instant now;
  private final StateEvents events;
  private final Stops stops;
  private final StartGates gates;
  private final Observers<TaskObserver> observers;

  public TaskMachine(
      Instant now,
      StateEvents events,
      Stops stops,
      StartGates gates,
      Observers<TaskObserver> observers) {
    this.now = now;
    this.events = events;
    this.stops = stops;
    this.gates = gates;
    this.observers = observers;
  }

  /** Its trigger rule and its conditions hold. */
  void pass(TaskRun task) {
    task.enter(next(task, Change.PASS));
  }

  /** Its conditions no longer hold, or are to be looked at again. */
  void holdBack(TaskRun task) {
    task.enter(next(task, Change.HOLD_BACK));
  }

  public void askPool(TaskRun task) {
    task.enter(next(task, Change.ASK_POOL));
  }

  public void joinPoolLine(TaskRun task) {
    task.enter(next(task, Change.JOIN_LINE));
  }

  /** It has its permit, or has given up its ticket. */
  public void leavePoolLine(TaskRun task) {
    task.enter(next(task, Change.LEAVE_POOL_LINE));
  }

  /** Begins its next attempt. */
  void queue(TaskRun task) {
    TaskPhase phase = next(task, Change.QUEUE);
    task.attempt().beginNext(now);
    Setups.releaseTasksBehind(task);
    announce(task, phase, TaskState.QUEUED, Cause.NORMAL, null);
  }

  /** A task that polls calls its {@code on_execute_callback} only for its first attempt. */
  void start(TaskRun task, WorkerId worker) {
    TaskPhase phase = next(task, Change.START);
    boolean isFirst = task.attempt().firstStart() == null;
    task.attempt().noteStart(worker, now);
    observers.tell(observer -> observer.starting(task, isFirst));
    Hook hook = isFirst || task.spec().poll() == null ? Hook.EXECUTE : null;
    announce(task, phase, TaskState.RUNNING, Cause.NORMAL, hook);
  }

  /** Its attempt is over, and the next is due a delay after that end. */
  public void backOff(TaskRun task, Instant end, Duration delay, Cause cause, @Nullable Hook hook) {
    TaskPhase phase = next(task, Change.BACK_OFF);
    task.attempt().noteEnd(end);
    task.timers().set(TaskTimer.RETRY, end.plus(delay));
    observers.tell(observer -> observer.backingOff(task));
    announce(task, phase, TaskState.UP_FOR_RETRY, cause, hook);
  }

  public void retry(TaskRun task) {
    task.enter(next(task, Change.RETRY));
    task.run().noteChange();
  }

  /** Its attempt is over, and there will be no other. */
  void finish(TaskRun task, TaskState state, Instant end, Cause cause, @Nullable Hook hook) {
    end(task, next(task, Change.FINISH), state, end, cause, hook);
  }

  /**
   * It will not run, because of how other tasks ended. That may be learnt long after, as after an
   * outage, so it ends when the last of those did.
   */
  void ruleOut(TaskRun task, TaskState state) {
    end(
        task,
        next(task, Change.RULE_OUT),
        state,
        task.run().endDate().orElse(now),
        Cause.NORMAL,
        null);
  }

  /** It ends now, whatever it was doing, as after a cancel or a mark. */
  public void overrule(TaskRun task, TaskState state, Cause cause, @Nullable Hook hook) {
    TaskPhase phase = next(task, Change.OVERRULE);
    stops.stopIfRunning(task);
    end(task, phase, state, now, cause, hook);
  }

  /** It is pending again, with fresh retries. Its attempts go on counting. */
  public void reset(TaskRun task) {
    TaskPhase phase = next(task, Change.RESET);
    stops.stopIfRunning(task);
    withdraw(task);
    task.flag(TaskFlag.UNREVIEWED);
    if (task.state() == TaskState.PENDING) {
      task.enter(phase);
    } else {
      task.timers().cancel(TaskTimer.SLA);
      task.attempt().startOver();
      Setups.forgetOutputs(task);
      announce(task, phase, TaskState.PENDING, Cause.OPERATOR, null);
    }
    observers.tell(observer -> observer.wasReset(task));
    outcomeChanged(task);
  }

  /**
   * Phases are stored by a task's place in the document. After a move to another version, or a
   * repair, this works them out again from the tasks' own rows.
   */
  public void rebuildPhases(Run run) {
    run.tasks().forgetSets();
    for (TaskRun task : run.tasks().all()) {
      switch (task.state()) {
        case PENDING, UNKNOWN -> task.flag(TaskFlag.UNREVIEWED);
        case QUEUED -> task.enter(QUEUED);
        case RUNNING -> task.enter(RUNNING);
        case UP_FOR_RETRY -> {
          task.enter(BACKING_OFF);
          if (task.retryAt() == null) {
            task.enter(next(task, Change.RETRY));
          }
        }
        case SUCCESS, SKIPPED, FAILED, UPSTREAM_FAILED, CANCELLED -> task.enter(ENDED);
      }
      stops.flagIfStopping(task);
    }
  }

  /** Puts it in the sets of its phase, of which an earlier release had fewer. */
  public void reenterPhase(TaskRun task) {
    task.enter(task.phase());
  }

  private static TaskPhase next(TaskRun task, Change change) {
    return TABLE.next(task.phase(), change);
  }

  private void end(
      TaskRun task,
      TaskPhase phase,
      TaskState state,
      Instant end,
      Cause cause,
      @Nullable Hook hook) {
    PhaseSet ending = task.endingOf(state);
    boolean isDone = ending == PhaseSet.SUCCEEDED || ending == PhaseSet.SKIPPED;
    task.attempt().noteTaskEnd(end);
    task.noteTeardownDue(false);
    observers.tell(observer -> observer.ending(task, isDone, end));
    withdraw(task);
    TaskState previous = task.state();
    task.enter(phase, state);
    events.taskChanged(task, previous, cause, hook);
    observers.tell(observer -> observer.ended(task));
    outcomeChanged(task);
  }

  private void withdraw(TaskRun task) {
    task.unflag(TaskFlag.UNREVIEWED, TaskFlag.HELD_BY_PAST, TaskFlag.GATED, TaskFlag.RELEASED);
    gates.withdraw(task);
    if (task.retryAt() != null) {
      task.timers().cancel(TaskTimer.RETRY);
    }
  }

  private void outcomeChanged(TaskRun task) {
    new Upstream(task).reviewDependants();
    observers.tell(observer -> observer.outcomeChanged(task));
    task.run().noteChange();
  }

  private void announce(
      TaskRun task, TaskPhase phase, TaskState state, Cause cause, @Nullable Hook hook) {
    TaskState previous = task.state();
    task.enter(phase, state);
    events.taskChanged(task, previous, cause, hook);
    task.run().noteChange();
  }
}
