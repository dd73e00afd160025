package dev.belfry.scheduler.engine.state;

import dev.belfry.events.TaskState;
import dev.belfry.model.Task;
import dev.belfry.state.TaskRow;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One task of one run. Its row is read only when that is needed, and a pending task has none until
 * something is written to it. Only the task's state machine calls {@link #enter}.
 */
public final class TaskRun {
  private static final PhaseSet[] PHASE_SETS = PhaseSet.values();

  private final Run run;
  private final int index;
  private final String key;

  TaskRun(Run run, int index, String key) {
    this.run = run;
    this.index = index;
    this.key = key;
  }

  public Run run() {
    return run;
  }

  /** Its place in the document. */
  public int index() {
    return index;
  }

  public Task spec() {
    return run.graph().task(index);
  }

  public String id() {
    return spec().id();
  }

  public boolean isTeardown() {
    return run.graph().isTeardown(index);
  }

  /** Its place on its queue. The highest goes first. */
  public long rank() {
    return run.rankAt(spec().priority());
  }

  public LastAttempt attempt() {
    return new LastAttempt(this);
  }

  public TaskOutputs outputs() {
    return new TaskOutputs(this);
  }

  public PoolPermit permit() {
    return new PoolPermit(this);
  }

  public TaskWatches watches() {
    return new TaskWatches(this);
  }

  public TimerSet<TaskTimer> timers() {
    return new TimerSet<>(run.scope.timers(), row().getTimers(), run.row.getKey(), id());
  }

  /** When its next attempt is due, while it is backing off. */
  public @Nullable Instant retryAt() {
    return peek().getTimers().get(TaskTimer.RETRY.stored().name());
  }

  public TaskState state() {
    return peek().getState();
  }

  public TaskPhase phase() {
    if (hasEnded()) {
      return TaskPhase.ENDED;
    }
    if (isIn(PhaseSet.ACTIVE)) {
      return state() == TaskState.RUNNING ? TaskPhase.RUNNING : TaskPhase.QUEUED;
    }
    if (isIn(PhaseSet.ASKING_POOL)) {
      return TaskPhase.ASKING_POOL;
    }
    if (isIn(PhaseSet.IN_POOL_LINE)) {
      return TaskPhase.IN_POOL_LINE;
    }
    if (isIn(PhaseSet.READY)) {
      return TaskPhase.READY;
    }
    return hasBegun() ? TaskPhase.BACKING_OFF : TaskPhase.WAITING;
  }

  /** Enters a phase that keeps the state which events show. */
  public void enter(TaskPhase phase) {
    PhaseSet ending = phase == TaskPhase.ENDED ? endingOf(state()) : null;
    for (PhaseSet set : PHASE_SETS) {
      boolean belongs =
          switch (set) {
            case READY -> phase == TaskPhase.READY;
            case ASKING_POOL -> phase == TaskPhase.ASKING_POOL;
            case IN_POOL_LINE -> phase == TaskPhase.IN_POOL_LINE;
            case ACTIVE -> phase == TaskPhase.QUEUED || phase == TaskPhase.RUNNING;
            case QUEUED -> phase == TaskPhase.QUEUED;
            case BEGUN ->
                switch (phase) {
                  case WAITING, ENDED -> false;
                  case QUEUED, RUNNING, BACKING_OFF -> true;
                  // A first attempt and a retry both pass through these.
                  case READY, ASKING_POOL, IN_POOL_LINE -> hasBegun();
                };
            case SUCCEEDED, SKIPPED, FAILED, UPSTREAM_FAILED -> set == ending;
          };
      run.tasks().live(set).set(index, belongs);
    }
  }

  public void enter(TaskPhase phase, TaskState state) {
    row().setState(state);
    enter(phase);
  }

  /** How the tasks below it will see it, if it ends in this state. */
  public PhaseSet endingOf(TaskState state) {
    return switch (state) {
      case SUCCESS -> PhaseSet.SUCCEEDED;
      case SKIPPED -> PhaseSet.SKIPPED;
      case FAILED -> spec().allowFailure() ? PhaseSet.SUCCEEDED : PhaseSet.FAILED;
      case CANCELLED -> PhaseSet.FAILED;
      case UPSTREAM_FAILED -> PhaseSet.UPSTREAM_FAILED;
      case PENDING, QUEUED, RUNNING, UP_FOR_RETRY, UNKNOWN ->
          throw new IllegalArgumentException("no task ends as " + state);
    };
  }

  public boolean isIn(TaskSet set) {
    return run.tasks().contains(set, index);
  }

  public boolean hasBegun() {
    return isIn(PhaseSet.BEGUN);
  }

  public boolean hasEnded() {
    return isDone() || isIn(PhaseSet.FAILED) || isIn(PhaseSet.UPSTREAM_FAILED);
  }

  /** Whether it ended in a way that lets later runs go on. */
  public boolean isDone() {
    return isIn(PhaseSet.SUCCEEDED) || isIn(PhaseSet.SKIPPED);
  }

  /** Whether it is yet to be reset, cancelled or marked, so that its state no longer holds. */
  public boolean awaitsChange() {
    return isIn(TaskFlag.TO_RESET) || isIn(TaskFlag.TO_CANCEL) || isIn(TaskFlag.TO_MARK);
  }

  public void flag(TaskFlag flag) {
    run.tasks().live(flag).set(index);
  }

  public void unflag(TaskFlag... flags) {
    for (TaskFlag flag : flags) {
      run.tasks().live(flag).clear(index);
    }
  }

  /** For a teardown: whether its setup has started since this task last ended. */
  public boolean isTeardownDue() {
    return peek().getOwed();
  }

  public void noteTeardownDue(boolean due) {
    row().setOwed(due);
  }

  public boolean hasMissedDeadline() {
    return peek().getDeadlineMissed();
  }

  public void noteDeadlineMissed() {
    row().setDeadlineMissed(true);
  }

  /**
   * The run is moving to a version without this task, and a later one may bring it back. So only
   * the count of its attempts stays, and no number is used twice.
   */
  public void retire() {
    TaskRow gone = pending();
    gone.setAttempt(peek().getAttempt());
    run.scope.table().put(key, gone);
  }

  TaskRow row() {
    return run.scope.table().getOrAdd(key, TaskRow.class, TaskRun::pending);
  }

  /** The row for reading. */
  TaskRow peek() {
    TaskRow row = run.scope.table().get(key, TaskRow.class);
    return row == null ? pending() : row;
  }

  private static TaskRow pending() {
    var row = new TaskRow();
    row.setState(TaskState.PENDING);
    row.setOutputs(Map.of());
    row.setSealed(Map.of());
    row.setProgress(List.of());
    row.setConditions(List.of());
    row.setTimers(new HashMap<>());
    return row;
  }
}
