package dev.belfry.scheduler.engine.state;

import dev.belfry.state.TimerKind;

/** The timers of a run. */
public enum RunTimer implements Timer {
  /** Starting or changing its tasks ran out of budget, and goes on. */
  ADVANCE(TimerKind.CONTINUE),
  DEADLINE(TimerKind.DEADLINE),
  PUBLISH_STATUS(TimerKind.EXPLAIN),
  FORECAST(TimerKind.FORECAST),
  LONG_RUNNING(TimerKind.LONG_RUNNING),
  /** A lease of one of its tasks may have run out, or a task has been queued for long. */
  WATCHDOG(TimerKind.PATROL),
  /** The watchdog ran out of budget, and goes on. */
  WATCHDOG_GOES_ON(TimerKind.WALK),
  ARCHIVE(TimerKind.RETENTION),
  SLA(TimerKind.SLA),
  TIMEOUT(TimerKind.TIMEOUT);

  private final TimerKind stored;

  RunTimer(TimerKind stored) {
    this.stored = stored;
  }

  @Override
  public TimerKind stored() {
    return stored;
  }
}
