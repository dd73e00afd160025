package dev.belfry.scheduler.engine.state;

/** What may be true of a task in several of its phases. */
public enum TaskFlag implements TaskSet {
  /** Something that it depends on has changed, so its conditions must be looked at again. */
  UNREVIEWED,
  /** It, or a task behind this setup, waits on the previous run. */
  HELD_BY_PAST,
  /** It waits on another DAG. */
  WATCHING,
  /** It is a setup, and waits because a task behind it would. */
  GATED,
  /** Its conditions count as met, because its setup has started. */
  RELEASED,
  /** Its last attempt was told to stop, and may not have yet. */
  STOPPING,
  /** It is a teardown that must end before its setup runs again, and then runs once more. */
  GOES_FIRST,
  /** It has been cleared with many others, and its turn to be reset is yet to come. */
  TO_RESET,
  /** The same for a task of a run that has been stopped. It comes after a reset. */
  TO_CANCEL,
  /** The same for a task of a run that has been marked a success. */
  TO_MARK,
  /** The watchdog has yet to look at its lease, in a round that takes several steps. */
  UNCHECKED
}
