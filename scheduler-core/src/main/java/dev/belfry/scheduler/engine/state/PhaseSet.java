package dev.belfry.scheduler.engine.state;

/** The sets that follow from a task's phase. Only {@link TaskRun#enter} changes them. */
public enum PhaseSet implements TaskSet {
  READY,
  ASKING_POOL,
  IN_POOL_LINE,
  /** It has had an attempt since it was last pending, and has not ended. */
  BEGUN,
  /** It is queued or running, and counts against {@code max_active_tasks}. */
  ACTIVE,
  /** It is active, and no worker has been granted it yet. */
  QUEUED,
  /** It includes a failure that is allowed. */
  SUCCEEDED,
  SKIPPED,
  /** It includes a cancelled task. */
  FAILED,
  UPSTREAM_FAILED
}
