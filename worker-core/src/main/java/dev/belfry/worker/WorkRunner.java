package dev.belfry.worker;

/** Runs an attempt's action on the calling thread. */
public interface WorkRunner {
  /** Makes one attempt. Whatever goes wrong is a result, never an exception. */
  ActionResult run(Work work, Execution execution);
}
