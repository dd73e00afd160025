package dev.belfry.client.history;

import static java.util.Objects.requireNonNull;

import dev.belfry.client.Cluster;
import dev.belfry.client.Topic;
import dev.belfry.schemas.Event;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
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
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.WakeupException;

/**
 * Past and future events in order, in constant memory. It belongs to no group, so it moves nobody's
 * position.
 */
public final class EventHistory implements AutoCloseable {
  private static final Duration LONG_FETCH = Duration.ofSeconds(2);
  private static final Duration TIMEOUT = Duration.ofSeconds(60);

  /** The event that comes next in one partition. */
  private record Head(PartitionMerge merge, EventBuffer buffer, long timestamp)
      implements Comparable<Head> {
    @Override
    public int compareTo(Head other) {
      return timestamp != other.timestamp
          ? Long.compare(timestamp, other.timestamp)
          : Integer.compare(buffer.partition.partition(), other.buffer.partition.partition());
    }
  }

  private final Cluster cluster;
  private final EventQuery query;
  private final Duration fetchWait;
  private final KafkaConsumer<String, byte[]> consumer;
  private final Admin admin;
  private final EventBuffers buffers;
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
    this.buffers = new EventBuffers(cluster, admin);
    try {
      open();
    } catch (RuntimeException e) {
      close();
      throw e;
    }
  }

  private void open() {
    buffers.add(
        query.topics().stream()
            .flatMap(topic -> cluster.partitions(consumer, topic, query.dagId()).stream())
            .collect(Collectors.toMap(partition -> partition, partition -> 0L)));
    consumer.assign(buffers.partitions());
    buffers.takeBounds();
    Map<TopicPartition, Long> beginnings = consumer.beginningOffsets(buffers.partitions());
    Map<TopicPartition, Long> starts =
        query.since() == null ? beginnings : buffers.offsetsAt(query.since());
    for (EventBuffer buffer : buffers.all()) {
      long beginning = requireNonNull(beginnings.get(buffer.partition));
      buffer.position = starts.getOrDefault(buffer.partition, buffer.committedEnd);
      consumer.seek(buffer.partition, buffer.position);
      if (beginning > 0 && buffer.position <= beginning) {
        truncated.add(buffer.partition.topic());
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
    return buffers.all().stream()
        .mapToLong(buffer -> Math.max(0, buffer.committedEnd - buffer.nextOffset()))
        .sum();
  }

  /**
   * Passes on what has happened so far, and runs {@code afterBatch} whenever it must wait for more.
   */
  public void read(Consumer<Event> visitor, Runnable afterBatch) {
    List<PartitionMerge> unfinished = new ArrayList<>(buffers.merges());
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
        } else if (System.nanoTime() - lastHeard > TIMEOUT.toNanos()) {
          throw cluster.explain(new org.apache.kafka.common.errors.TimeoutException());
        }
      }
    }
  }

  /** Goes on from where {@link #read} ended, until {@link #stop} is called. */
  public void follow(Consumer<Event> visitor, Runnable afterBatch) {
    while (!stopped) {
      boolean needsRecords = buffers.passOn(record -> passOn(record, visitor));
      afterBatch.run();
      if (!needsRecords) {
        buffers.takeBounds();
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
      passOn(oldest.merge().take(oldest.buffer()), visitor);
      if (stopped || oldest.merge().isPastBounds()) {
        return true;
      }
      if (!offerNext(oldest.merge(), heads)) {
        return false;
      }
    }
  }

  private static boolean offerNext(PartitionMerge merge, Queue<Head> heads) {
    EventBuffer buffer = merge.next();
    return buffer != null
        && heads.add(new Head(merge, buffer, buffer.fetched.getFirst().timestamp()));
  }

  private void passOn(ConsumerRecord<String, byte[]> record, Consumer<Event> visitor) {
    if (!stopped && query.matches(record)) {
      cluster
          .decodeOrSkip(record, cluster.topicNamed(record.topic()).type())
          .map(Event::new)
          .ifPresent(visitor);
    }
  }

  private boolean fetch() {
    consumer.resume(buffers.partitions());
    consumer.pause(buffers.full());
    ConsumerRecords<String, byte[]> records;
    try {
      records = consumer.poll(fetchWait);
    } catch (WakeupException e) {
      return true;
    }
    buffers.fill(records);
    return !records.nextOffsets().isEmpty();
  }

  @Override
  public void close() {
    admin.close(Duration.ZERO);
    consumer.close(CloseOptions.timeout(Duration.ZERO));
  }
}
