package dev.belfry.scheduler.dispatch;

import dev.belfry.protocol.WorkerId;
import java.time.Instant;
import java.util.List;

/**
 * What a partition knows of one task worker. Its room is a guess, since other partitions fill it
 * too.
 */
final class KnownWorker {
  final WorkerId id;
  final List<String> queues;
  int room;

  /** By Kafka's clock. */
  Instant seenAt;

  KnownWorker(WorkerId id, List<String> queues, Instant seenAt) {
    this.id = id;
    this.queues = queues;
    this.seenAt = seenAt;
  }
}
