package dev.belfry.scheduler.engine.task;

import dev.belfry.protocol.Wait;
import dev.belfry.scheduler.engine.state.TaskRun;
import java.util.List;

/** A condition for a task's start, together with what {@code why} says while it does not hold. */
public interface StartGate {
  /**
   * Whether the task may pass. If not, the gate sees to it that the task is looked at again, and
   * may ask others for that.
   */
  boolean check(TaskRun task);

  /** Empty if this gate is not holding the task back. It changes nothing. */
  List<Wait> explain(TaskRun task);

  /** The task has ended or been reset, so take back whatever was asked for it. */
  default void withdraw(TaskRun task) {}
}
