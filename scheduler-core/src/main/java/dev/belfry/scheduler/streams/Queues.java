package dev.belfry.scheduler.streams;

import dev.belfry.client.TopicSetup;
import dev.belfry.model.Job;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Sets up each queue's topic once for all the partitions of this process. The default queue is
 * there from the start.
 */
final class Queues {
  private final TopicSetup setup;
  private final Set<String> done = new HashSet<>(Set.of(Job.DEFAULT_QUEUE));

  Queues(TopicSetup setup) {
    this.setup = setup;
  }

  synchronized void ensure(String queue) {
    if (!done.contains(queue)) {
      setup.ensureQueues(List.of(queue));
      done.add(queue);
    }
  }
}
