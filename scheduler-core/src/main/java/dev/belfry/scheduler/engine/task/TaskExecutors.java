package dev.belfry.scheduler.engine.task;

import dev.belfry.model.ActionSpec;
import dev.belfry.model.Task;
import java.util.function.Predicate;

/**
 * Who carries out a task.
 *
 * @param endsNoops false in a simulation, where a no-op stands in for real work
 * @param queueIsServed whether a worker has ever announced a queue
 */
public record TaskExecutors(boolean endsNoops, Predicate<String> queueIsServed) {
  public enum Kind {
    WORKER,
    /** For a no-op, three trips through Kafka would buy nothing. */
    SCHEDULER
  }

  public Kind of(Task task) {
    return endsNoops && task.job().action() instanceof ActionSpec.Noop
        ? Kind.SCHEDULER
        : Kind.WORKER;
  }
}
