package dev.belfry.scheduler.engine.state;

import dev.belfry.state.TimerKind;

/** The timers of a DAG as a whole. */
public enum DagTimer implements Timer {
  /** Admission ran out of budget, and goes on. */
  ADMIT(TimerKind.CONTINUE),
  PUBLISH_STATUS(TimerKind.EXPLAIN),
  APPLY_HELD(TimerKind.HELD),
  /** It was deleted long ago, and its runs can go. */
  FORGET(TimerKind.RETENTION),
  SLOT_DEADLINE(TimerKind.SLOT_DEADLINE),
  CANCEL_DOOMED(TimerKind.SWEEP),
  /** A walk ran out of budget, and goes on. */
  WALK(TimerKind.WALK);

  private final TimerKind stored;

  DagTimer(TimerKind stored) {
    this.stored = stored;
  }

  @Override
  public TimerKind stored() {
    return stored;
  }
}
