package dev.belfry.scheduler.engine.state;

/** A DAG's runs form two chains. A run's previous run is the one before it in its own chain. */
public enum Chain {
  /** Scheduled and backfill runs, by logical date. */
  SLOTS(Keys.SLOT_CHAIN),
  /** Manual and triggered runs, in the order of their creation. */
  UNSCHEDULED(Keys.UNSCHEDULED_CHAIN);

  final String prefix;

  Chain(String prefix) {
    this.prefix = prefix;
  }

  static Chain of(String runKey) {
    return runKey.startsWith(Keys.SLOT_CHAIN) ? SLOTS : UNSCHEDULED;
  }
}
