package dev.belfry.scheduler.engine.state;

import dev.belfry.state.TimerKind;

/** The timers of a DAG's other entries. */
public enum EntryTimer implements Timer {
  /** A callback is to be sent again, or has been remembered for long enough. */
  CALLBACK(TimerKind.CALLBACK),
  FORGET_ANSWER(TimerKind.COMMAND),
  DROP_OLD_LETTERS(TimerKind.OLD_LETTERS),
  /** The lease of an attempt that was told to stop. */
  STOP_LEASE(TimerKind.STOP),
  /** Answering a watch ran out of budget, and goes on. */
  REVIEW_WATCH(TimerKind.WATCH);

  private final TimerKind stored;

  EntryTimer(TimerKind stored) {
    this.stored = stored;
  }

  @Override
  public TimerKind stored() {
    return stored;
  }
}
