package dev.belfry.callbacks;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.concurrent.ConcurrentSkipListMap;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** Which records of each partition are unfinished. No offset is committed past one. */
final class Offsets {
  private static final class Progress {
    final NavigableMap<Long, String> unfinishedKeys = new ConcurrentSkipListMap<>();
    final DoneAhead inherited;
    long fetched;
    @Nullable OffsetAndMetadata committed;

    Progress(OffsetAndMetadata start) {
      this.inherited = DoneAhead.parse(start.metadata());
      this.fetched = start.offset();
    }

    OffsetAndMetadata position() {
      long safe = requireNonNullElse(unfinishedKeys.ceilingKey(0L), fetched);
      DoneAhead ahead =
          fetched < inherited.before() ? inherited : DoneAhead.of(unfinishedKeys, fetched);
      return new OffsetAndMetadata(safe, ahead.before() > safe ? ahead.text() : "");
    }
  }

  private final Map<TopicPartition, Progress> partitions = new HashMap<>();

  void start(TopicPartition partition, OffsetAndMetadata position) {
    partitions.put(partition, new Progress(position));
  }

  /**
   * Empty if an earlier owner finished it. The result may be run on any thread, even after the
   * partition has gone.
   */
  Optional<Runnable> begin(ConsumerRecord<String, ?> record) {
    Progress progress = of(new TopicPartition(record.topic(), record.partition()));
    long offset = record.offset();
    String key = requireNonNullElse(record.key(), "");
    if (progress.inherited.covers(key, offset)) {
      return Optional.empty();
    }
    progress.unfinishedKeys.put(offset, key);
    return Optional.of(() -> finish(progress, offset));
  }

  private synchronized void finish(Progress progress, long offset) {
    progress.unfinishedKeys.remove(offset);
  }

  void fetchedTo(TopicPartition partition, long offset) {
    of(partition).fetched = offset;
  }

  /**
   * The positions that have moved since they were last committed. If they were read at different
   * moments, a restart could repeat an event and not its successor. So they are read under one
   * lock.
   */
  synchronized Map<TopicPartition, OffsetAndMetadata> moved() {
    Map<TopicPartition, OffsetAndMetadata> moved = new HashMap<>();
    partitions.forEach(
        (partition, progress) -> {
          OffsetAndMetadata position = progress.position();
          if (!position.equals(progress.committed)) {
            moved.put(partition, position);
          }
        });
    return moved;
  }

  /** Makes the next commit repeat them all. */
  void forgetCommits() {
    partitions.values().forEach(progress -> progress.committed = null);
  }

  void committed(Map<TopicPartition, OffsetAndMetadata> offsets) {
    offsets.forEach(
        (partition, offset) ->
            Optional.ofNullable(partitions.get(partition))
                .ifPresent(progress -> progress.committed = offset));
  }

  void forget(Collection<TopicPartition> gone) {
    partitions.keySet().removeAll(gone);
  }

  private Progress of(TopicPartition partition) {
    return requireNonNull(partitions.get(partition));
  }
}
