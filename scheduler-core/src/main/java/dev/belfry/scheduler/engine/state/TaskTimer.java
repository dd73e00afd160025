package dev.belfry.scheduler.engine.state;

import dev.belfry.state.TimerKind;

/** The timers of a task. */
public enum TaskTimer implements Timer {
  RETRY(TimerKind.RETRY),
  DEADLINE(TimerKind.TASK_DEADLINE),
  SLA(TimerKind.TASK_SLA),
  WAIT_TIMEOUT(TimerKind.WAIT_TIMEOUT);

  private final TimerKind stored;

  TaskTimer(TimerKind stored) {
    this.stored = stored;
  }

  @Override
  public TimerKind stored() {
    return stored;
  }
}
