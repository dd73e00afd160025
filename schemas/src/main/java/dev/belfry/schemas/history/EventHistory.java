package dev.belfry.schemas.history;

import static java.util.Objects.requireNonNull;

import dev.belfry.schemas.Cluster;
import dev.belfry.schemas.Event;
import dev.belfry.schemas.Topic;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.WakeupException;

/**
 * Past and future events in order, in constant memory. It belongs to no group, so it moves nobody's
 * position.
 */
public final class EventHistory implements AutoCloseable {
  private static final Duration LONG_FETCH = Duration.ofSeconds(2);
  private static final Duration PATIENCE = Duration.ofSeconds(60);
  private static final int LANE_BUFFER = 2000;

  /** The event that comes next in one partition. */
  private record Head(PartitionMerge merge, Lane lane, long timestamp) implements Comparable<Head> {
    @Override
    public int compareTo(Head other) {
      return timestamp != other.timestamp
          ? Long.compare(timestamp, other.timestamp)
          : Integer.compare(lane.partition.partition(), other.lane.partition.partition());
    }
  }

  private final Cluster cluster;
  private final EventQuery query;
  private final Duration fetchWait;
  private final KafkaConsumer<String, byte[]> consumer;
  private final Admin admin;
  private final Map<TopicPartition, Lane> lanes = new HashMap<>();
  private final List<PartitionMerge> merges = new ArrayList<>();
  private final SortedSet<String> truncated = new TreeSet<>();
  private long size;
  private volatile boolean stopped;

  public EventHistory(Cluster cluster, EventQuery query) {
    this(cluster, query, Cluster.BRIEF_FETCH);
  }

  /** Every event to come, for a reader that stays, and should cost nothing while none does. */
  public static EventHistory fromNow(Cluster cluster) {
    return new EventHistory(
        cluster, new EventQuery(Set.copyOf(Topic.events()), null, Instant.now(), null), LONG_FETCH);
  }

  private EventHistory(Cluster cluster, EventQuery query, Duration fetchWait) {
    this.cluster = cluster;
    this.query = query;
    this.fetchWait = fetchWait;
    this.consumer = cluster.reader(fetchWait);
    this.admin = cluster.admin();
    try {
      open();
    } catch (RuntimeException e) {
      close();
      throw e;
    }
  }

  private void open() {
    query
        .topics()
        .forEach(
            topic ->
                cluster
                    .partitions(consumer, topic, query.dagId())
                    .forEach(partition -> lanes.put(partition, new Lane(partition))));
    lanes.values().stream()
        .collect(Collectors.groupingBy(lane -> lane.partition.partition()))
        .values()
        .forEach(group -> merges.add(new PartitionMerge(group)));
    consumer.assign(lanes.keySet());
    takeBounds();
    Map<TopicPartition, Long> beginnings = consumer.beginningOffsets(lanes.keySet());
    Map<TopicPartition, Long> starts =
        query.since() == null ? beginnings : offsetsAt(query.since());
    for (Lane lane : lanes.values()) {
      long beginning = requireNonNull(beginnings.get(lane.partition));
      lane.position = starts.getOrDefault(lane.partition, lane.committedEnd);
      consumer.seek(lane.partition, lane.position);
      if (beginning > 0 && lane.position <= beginning) {
        truncated.add(lane.partition.topic());
      }
    }
    size = remaining();
  }

  /** The topics where retention has removed records that the query may have wanted. */
  public SortedSet<String> truncatedTopics() {
    return truncated;
  }

  /** How many offsets the history spans, as a measure for progress. */
  public long size() {
    return size;
  }

  public long remaining() {
    return lanes.values().stream()
        .mapToLong(lane -> Math.max(0, lane.committedEnd - lane.nextOffset()))
        .sum();
  }

  /**
   * Passes on what has happened so far, and runs {@code afterBatch} whenever it must wait for more.
   */
  public void read(Consumer<Event> visitor, Runnable afterBatch) {
    List<PartitionMerge> unfinished = new ArrayList<>(merges);
    long lastHeard = System.nanoTime();
    while (!stopped) {
      unfinished.removeIf(PartitionMerge::isPastBounds);
      if (unfinished.isEmpty()) {
        return;
      }
      if (!passOnOldestFirst(unfinished, visitor)) {
        afterBatch.run();
        if (fetch()) {
          lastHeard = System.nanoTime();
        } else if (System.nanoTime() - lastHeard > PATIENCE.toNanos()) {
          throw cluster.explain(new org.apache.kafka.common.errors.TimeoutException());
        }
      }
    }
  }

  /** Goes on from where {@link #read} ended, until {@link #stop} is called. */
  public void follow(Consumer<Event> visitor, Runnable afterBatch) {
    while (!stopped) {
      for (PartitionMerge merge : merges) {
        for (Lane lane = merge.next(); lane != null && !stopped; lane = merge.next()) {
          passOn(merge.take(lane), visitor);
        }
      }
      afterBatch.run();
      if (merges.stream().anyMatch(PartitionMerge::needsNewBounds)) {
        takeBounds();
      } else if (!stopped) {
        fetch();
      }
    }
  }

  public void stop() {
    stopped = true;
    consumer.wakeup();
  }

  /** Goes on until a partition is past its bounds. Returns false if more must be fetched first. */
  private boolean passOnOldestFirst(List<PartitionMerge> unfinished, Consumer<Event> visitor) {
    Queue<Head> heads = new PriorityQueue<>();
    for (PartitionMerge merge : unfinished) {
      if (!offerNext(merge, heads)) {
        return false;
      }
    }
    while (true) {
      Head oldest = heads.remove();
      passOn(oldest.merge().take(oldest.lane()), visitor);
      if (stopped || oldest.merge().isPastBounds()) {
        return true;
      }
      if (!offerNext(oldest.merge(), heads)) {
        return false;
      }
    }
  }

  private static boolean offerNext(PartitionMerge merge, Queue<Head> heads) {
    Lane lane = merge.next();
    return lane != null && heads.add(new Head(merge, lane, lane.fetched.getFirst().timestamp()));
  }

  private void passOn(ConsumerRecord<String, byte[]> record, Consumer<Event> visitor) {
    if (query.matches(record)) {
      cluster
          .decodePatiently(record, cluster.topicNamed(record.topic()).type())
          .map(Event::new)
          .ifPresent(visitor);
    }
  }

  private boolean fetch() {
    consumer.resume(lanes.keySet());
    consumer.pause(
        lanes.values().stream()
            .filter(lane -> lane.fetched.size() >= LANE_BUFFER)
            .map(lane -> lane.partition)
            .toList());
    ConsumerRecords<String, byte[]> records;
    try {
      records = consumer.poll(fetchWait);
    } catch (WakeupException e) {
      return true;
    }
    for (Lane lane : lanes.values()) {
      lane.fetched.addAll(records.records(lane.partition));
    }
    records
        .nextOffsets()
        .forEach(
            (partition, next) -> requireNonNull(lanes.get(partition)).position = next.offset());
    return !records.nextOffsets().isEmpty();
  }

  private void takeBounds() {
    list(OffsetSpec.latest(), IsolationLevel.READ_COMMITTED)
        .forEach((partition, end) -> requireNonNull(lanes.get(partition)).committedEnd = end);
    list(OffsetSpec.latest(), IsolationLevel.READ_UNCOMMITTED)
        .forEach((partition, end) -> requireNonNull(lanes.get(partition)).writtenEnd = end);
  }

  private Map<TopicPartition, Long> offsetsAt(Instant time) {
    return list(
        OffsetSpec.forTimestamp(Math.max(0, time.toEpochMilli())), IsolationLevel.READ_COMMITTED);
  }

  private Map<TopicPartition, Long> list(OffsetSpec spec, IsolationLevel isolation) {
    Map<TopicPartition, OffsetSpec> request = new HashMap<>();
    lanes.keySet().forEach(partition -> request.put(partition, spec));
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

  @Override
  public void close() {
    admin.close(Duration.ZERO);
    consumer.close(CloseOptions.timeout(Duration.ZERO));
  }
}
