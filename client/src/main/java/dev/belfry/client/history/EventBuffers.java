package dev.belfry.client.history;

import static java.util.Objects.requireNonNull;

import dev.belfry.client.Cluster;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;

/**
 * What a consumer has fetched from the event topics, held until it can be passed on in the order of
 * its writing.
 */
public final class EventBuffers {
  private static final int MAX_FETCHED = 2000;

  private final Cluster cluster;
  private final Admin admin;
  private final Map<TopicPartition, EventBuffer> buffers = new HashMap<>();
  private List<PartitionMerge> merges = List.of();

  public EventBuffers(Cluster cluster, Admin admin) {
    this.cluster = cluster;
    this.admin = admin;
  }

  /** Takes where the consumer begins. It must have the same partition of each of its topics. */
  public void add(Map<TopicPartition, Long> starts) {
    starts.forEach(
        (partition, start) ->
            buffers.computeIfAbsent(partition, EventBuffer::new).position = start);
    regroup();
  }

  public void remove(Collection<TopicPartition> partitions) {
    buffers.keySet().removeAll(partitions);
    regroup();
  }

  public void fill(ConsumerRecords<String, byte[]> records) {
    for (EventBuffer buffer : buffers.values()) {
      buffer.fetched.addAll(records.records(buffer.partition));
    }
    records
        .nextOffsets()
        .forEach(
            (partition, next) -> requireNonNull(buffers.get(partition)).position = next.offset());
  }

  /** A consumer whose position retention has passed goes on to a later one, and no poll says so. */
  public void takePositions(KafkaConsumer<?, ?> consumer) {
    try {
      buffers
          .values()
          .forEach(buffer -> buffer.position = consumer.position(buffer.partition, Duration.ZERO));
    } catch (org.apache.kafka.common.errors.TimeoutException e) {
      // It is still finding that position, and is asked again after its next poll.
    }
  }

  /** Those to fetch no more from for now. */
  public List<TopicPartition> full() {
    return buffers.values().stream()
        .filter(buffer -> buffer.fetched.size() >= MAX_FETCHED)
        .map(buffer -> buffer.partition)
        .toList();
  }

  /**
   * Passes on each record that no earlier one can still come before. Returns whether more must be
   * fetched before the next call.
   */
  public boolean passOn(Consumer<ConsumerRecord<String, byte[]>> visitor) {
    for (PartitionMerge merge : merges) {
      for (EventBuffer buffer = merge.next(); buffer != null; buffer = merge.next()) {
        visitor.accept(merge.take(buffer));
      }
    }
    return merges.stream().noneMatch(PartitionMerge::needsNewBounds);
  }

  public void takeBounds() {
    list(OffsetSpec.latest(), IsolationLevel.READ_COMMITTED)
        .forEach((partition, end) -> requireNonNull(buffers.get(partition)).committedEnd = end);
    list(OffsetSpec.latest(), IsolationLevel.READ_UNCOMMITTED)
        .forEach((partition, end) -> requireNonNull(buffers.get(partition)).writtenEnd = end);
  }

  Collection<EventBuffer> all() {
    return buffers.values();
  }

  Set<TopicPartition> partitions() {
    return buffers.keySet();
  }

  List<PartitionMerge> merges() {
    return merges;
  }

  Map<TopicPartition, Long> offsetsAt(Instant time) {
    return list(
        OffsetSpec.forTimestamp(Math.max(0, time.toEpochMilli())), IsolationLevel.READ_COMMITTED);
  }

  private void regroup() {
    merges =
        buffers.values().stream()
            .collect(Collectors.groupingBy(buffer -> buffer.partition.partition()))
            .values()
            .stream()
            .map(PartitionMerge::new)
            .toList();
  }

  private Map<TopicPartition, Long> list(OffsetSpec spec, IsolationLevel isolation) {
    Map<TopicPartition, OffsetSpec> request = new HashMap<>();
    buffers.keySet().forEach(partition -> request.put(partition, spec));
    Map<TopicPartition, Long> offsets = new HashMap<>();
    cluster
        .await(admin.listOffsets(request, new ListOffsetsOptions(isolation)).all())
        .forEach(
            (partition, found) -> {
              if (found.offset() >= 0) {
                offsets.put(partition, found.offset());
              }
            });
    return offsets;
  }
}
