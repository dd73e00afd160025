package dev.belfry.scheduler.engine.state;

/** Where a task is in its life. It is finer than the state that events show. */
public enum TaskPhase {
  /** It is pending, and its trigger rule or another condition does not hold yet. */
  WAITING,
  /** Its next attempt may start as soon as its turn comes. */
  READY,
  /** It has asked its pool for a permit, and keeps its turn in the run until the answer comes. */
  ASKING_POOL,
  /** Its pool is full. It gives up its turn in the run until a permit comes. */
  IN_POOL_LINE,
  /** An attempt waits for a worker. */
  QUEUED,
  RUNNING,
  /** An attempt has failed, and the next is not due yet. */
  BACKING_OFF,
  ENDED
}
