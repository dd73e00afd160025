package dev.belfry.scheduler.engine.state;

/** Where a run is in its life. It is finer than the state that events show. */
public enum RunPhase {
  /** It waits for a place, or for its previous run. */
  QUEUED,
  /** It was stopped before it had started, and ends once its tasks have been cancelled. */
  WITHDRAWN,
  RUNNING,
  /** A cancel, a mark or its timeout has decided its outcome. Only teardowns still run. */
  STOPPING,
  ENDED,
  /** It ended over {@code runs.retention} ago. Only its slot and its outcome are kept. */
  ARCHIVED
}
