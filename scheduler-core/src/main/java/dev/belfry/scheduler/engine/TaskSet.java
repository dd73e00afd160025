package dev.belfry.scheduler.engine;

import java.util.List;

/**
 * The sets of a run's tasks that its header keeps, at one bit a task, so that no report has to read
 * other tasks' rows.
 */
enum TaskSet {
  /** Includes a failure that is allowed. */
  SUCCEEDED,
  SKIPPED,
  /** Includes a cancelled task. */
  FAILED,
  UPSTREAM_FAILED,

  /** Something that it depends on has changed. */
  UNREVIEWED,
  /** It may start as soon as the run has room. */
  READY,
  /** It has left {@code pending} and not ended. */
  BEGUN,
  /** It counts against {@code max_active_tasks}. */
  ACTIVE,
  /** It, or a task behind this setup, waits on the previous run. */
  HELD_BY_PAST,
  /** It waits on another DAG. */
  WATCHING,
  /** A setup that waits because a task behind it would. */
  GATED,
  /** Its conditions count as met, because its setup has started. */
  RELEASED,
  /** It has asked a pool for a slot, and keeps its turn in the run until the answer comes. */
  ASKING_POOL,
  IN_POOL_LINE,
  /** Its last attempt was told to stop, and may not have yet. */
  STOPPING,
  /** A teardown that must end before its setup runs again, and then runs once more. */
  GOES_FIRST;

  static final List<TaskSet> ENDINGS = List.of(SUCCEEDED, SKIPPED, FAILED, UPSTREAM_FAILED);
}
