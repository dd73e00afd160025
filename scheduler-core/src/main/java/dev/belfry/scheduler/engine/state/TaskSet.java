package dev.belfry.scheduler.engine.state;

/**
 * A set of a run's tasks. The run's own row keeps each at one bit a task, so that a report about
 * one task need not read the rows of the others.
 */
public sealed interface TaskSet permits PhaseSet, TaskFlag {
  /** Its name in the row, which never changes. */
  String name();
}
