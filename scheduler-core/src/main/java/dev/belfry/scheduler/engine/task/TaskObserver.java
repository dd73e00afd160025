package dev.belfry.scheduler.engine.task;

import dev.belfry.scheduler.engine.state.TaskRun;
import java.time.Instant;

/** Hears of a task's changes, within the step that makes them. */
public interface TaskObserver {
  /** An attempt is starting, and its event is yet to come. */
  default void starting(TaskRun task, boolean isFirst) {}

  default void attemptSucceeded(TaskRun task, Instant start, Instant end) {}

  /** An attempt has failed, and there will be another. */
  default void backingOff(TaskRun task) {}

  /**
   * The task is about to end, and still counts as under way.
   *
   * @param isDone whether it ends in a way that lets later runs go on
   */
  default void ending(TaskRun task, boolean isDone, Instant end) {}

  /** Its event has been emitted. */
  default void ended(TaskRun task) {}

  /** It is pending again, and its event has been emitted. */
  default void wasReset(TaskRun task) {}

  /** It has ended or been reset, and every observer has heard of that. */
  default void outcomeChanged(TaskRun task) {}
}
