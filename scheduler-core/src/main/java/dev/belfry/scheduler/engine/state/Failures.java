package dev.belfry.scheduler.engine.state;

import dev.belfry.schemas.registry.RegistryUnavailableException;

/** Tells a fault of the machinery from a fault of a DAG. */
public final class Failures {
  private Failures() {}

  /**
   * The store or the registry may be away, or the process may be stopping. That says nothing about
   * the DAG, so no fallback may act on it: the driver repeats the whole step.
   */
  public static void rethrowIfTransient(RuntimeException failure) {
    if (failure instanceof Rows.Failure
        || failure instanceof RegistryUnavailableException
        || Thread.currentThread().isInterrupted()) {
      throw failure;
    }
  }
}
