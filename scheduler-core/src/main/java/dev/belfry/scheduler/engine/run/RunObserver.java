package dev.belfry.scheduler.engine.run;

import dev.belfry.events.RunState;
import dev.belfry.scheduler.engine.state.Run;
import java.time.Instant;

/** Hears of a run's changes, within the step that makes them. */
public interface RunObserver {
  /**
   * The run is the first for its slot or its id.
   *
   * @param dueAt when its slot fell due, or when it was triggered
   */
  default void created(Run run, Instant dueAt) {}

  /** It had ended, and is queued again. */
  default void reopened(Run run) {}

  default void started(Run run) {}

  /** It has been given a verdict. */
  default void stopping(Run run, RunState verdict) {}

  /** It is about to end, or to be given another outcome. */
  default void ending(Run run, RunState outcome, Instant end) {}

  /**
   * It has been queued, has ended or has been given another outcome. Its event has been emitted.
   */
  default void outcomeChanged(Run run) {}

  /** It has ended, and every observer has heard of its outcome. */
  default void ended(Run run) {}

  /** An operator is about to clear or mark it, or one of its tasks. */
  default void disturbing(Run run) {}

  /** Tasks of it have been reset. */
  default void workCameBack(Run run) {}

  /** It is about to move to the DAG's current version. */
  default void leavingVersion(Run run) {}

  /** It has moved, and its pending tasks await their review. */
  default void movedVersion(Run run) {}

  /** One of the DAG's places may have come free. */
  default void roomMayBeFree() {}
}
