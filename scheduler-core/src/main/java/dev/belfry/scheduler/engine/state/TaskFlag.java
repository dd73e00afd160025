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
  GOES_FIRST
}
