package dev.belfry.callbacks;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.concurrent.ConcurrentSkipListSet;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;

/** Which records of each partition are unfinished. No offset is committed past one. */
final class Offsets {
  private static final class Progress {
    final NavigableSet<Long> unfinished = new ConcurrentSkipListSet<>();
    long fetched;
    long committed = -1;

    long safe() {
      return requireNonNullElse(unfinished.ceiling(0L), fetched);
    }
  }

  private final Map<TopicPartition, Progress> partitions = new HashMap<>();

  void start(TopicPartition partition, long offset) {
    partitions.put(partition, new Progress());
    fetchedTo(partition, offset);
  }

  /** The result may be run on any thread, even after the partition has gone. */
  Runnable begin(ConsumerRecord<?, ?> record) {
    NavigableSet<Long> unfinished =
        of(new TopicPartition(record.topic(), record.partition())).unfinished;
    long offset = record.offset();
    unfinished.add(offset);
    return () -> unfinished.remove(offset);
  }

  void fetchedTo(TopicPartition partition, long offset) {
    of(partition).fetched = offset;
  }

  /** Those that have moved since they were last committed. */
  Map<TopicPartition, OffsetAndMetadata> moved() {
    Map<TopicPartition, OffsetAndMetadata> moved = new HashMap<>();
    partitions.forEach(
        (partition, progress) -> {
          long safe = progress.safe();
          if (safe != progress.committed) {
            moved.put(partition, new OffsetAndMetadata(safe));
          }
        });
    return moved;
  }

  void committed(Map<TopicPartition, OffsetAndMetadata> offsets) {
    offsets.forEach(
        (partition, offset) ->
            Optional.ofNullable(partitions.get(partition))
                .ifPresent(progress -> progress.committed = offset.offset()));
  }

  void forget(Collection<TopicPartition> gone) {
    partitions.keySet().removeAll(gone);
  }

  private Progress of(TopicPartition partition) {
    return requireNonNull(partitions.get(partition));
  }
}
