package dev.belfry.scheduler.simulation;

import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;

/**
 * The limited slots of a scenario's queues. Each that is taken is known by the time when it comes
 * free.
 */
final class QueueSlots {
  private final int size;
  private final Map<String, Queue<Instant>> taken = new HashMap<>();

  QueueSlots(int size) {
    this.size = size;
  }

  void take(String queue, Instant until) {
    takenOn(queue).add(until);
  }

  /** Takes back a call of {@link #take}. */
  void free(String queue, Instant until) {
    takenOn(queue).remove(until);
  }

  /** When it next has a free slot, if nothing else happens. */
  Instant nextFree(String queue, Instant now) {
    Queue<Instant> ends = takenOn(queue);
    while (!ends.isEmpty() && !ends.element().isAfter(now)) {
      ends.remove();
    }
    return ends.size() < size ? now : ends.element();
  }

  private Queue<Instant> takenOn(String queue) {
    return taken.computeIfAbsent(queue, any -> new PriorityQueue<>());
  }
}
