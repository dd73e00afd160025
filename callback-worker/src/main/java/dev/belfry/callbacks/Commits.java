package dev.belfry.callbacks;

import dev.belfry.worker.WorkerClock;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.ObjLongConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;

/** Decides what a member of a group commits and when, and what a commit proves. */
final class Commits {
  record Commit(Map<TopicPartition, OffsetAndMetadata> offsets, long sentAt) {}

  /**
   * A commit that succeeds proves that this worker was still a member, and so will be for most of a
   * session.
   */
  private static final Duration PROOF_LASTS = Membership.SESSION.minusSeconds(2);

  private static final Duration PROVE_EVERY = Duration.ofSeconds(4);
  private static final Duration COMMIT_EVERY = Duration.ofMillis(500);

  private final Offsets offsets;
  private final RecordHandler handler;
  private final ObjLongConsumer<TopicPartition> store;
  private final WorkerClock clock;
  private final Map<TopicPartition, Long> storedPositions = new HashMap<>();
  private long provedAt;
  private long lastDueAt;

  /**
   * @param store keeps a position where it outlasts the group
   */
  Commits(
      Offsets offsets,
      RecordHandler handler,
      ObjLongConsumer<TopicPartition> store,
      WorkerClock clock) {
    this.offsets = offsets;
    this.handler = handler;
    this.store = store;
    this.clock = clock;
    this.provedAt = clock.nanoTime();
    this.lastDueAt = provedAt;
  }

  /** True once in each interval between regular commits. */
  boolean takeDue() {
    long now = clock.nanoTime();
    if (now - lastDueAt <= COMMIT_EVERY.toNanos()) {
      return false;
    }
    lastDueAt = now;
    return true;
  }

  /** What to commit now, if anything. It also stores the positions that have changed. */
  Optional<Commit> prepare() {
    long sentAt = clock.nanoTime();
    if (handler.needsSequence() && sentAt - provedAt > PROVE_EVERY.toNanos()) {
      // An idle group has nothing new to commit. So it repeats its offsets, for a new proof.
      offsets.forgetCommits();
    }
    Map<TopicPartition, OffsetAndMetadata> moved = offsets.moved();
    moved.forEach(
        (partition, offset) -> {
          if (!Objects.equals(storedPositions.put(partition, offset.offset()), offset.offset())) {
            store.accept(partition, offset.offset());
          }
        });
    return moved.isEmpty() ? Optional.empty() : Optional.of(new Commit(moved, sentAt));
  }

  void confirmed(Commit commit) {
    offsets.committed(commit.offsets());
    provedAt = commit.sentAt();
    handler.ownsUntil(commit.sentAt() + PROOF_LASTS.toNanos());
  }

  void forget(Collection<TopicPartition> partitions) {
    storedPositions.keySet().removeAll(partitions);
  }
}
