package dev.belfry.client.history;

import static java.util.Objects.requireNonNull;

import dev.belfry.client.Cluster;
import dev.belfry.client.Topic;
import dev.belfry.client.TopicReader;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * Reads the ends of a topic's partitions, from further back each time. A tail is read afresh and
 * oldest first, so its reader need not remember which runs it has seen, and all the shorter tails
 * together cost less than a third of the whole partition.
 */
final class Tails implements AutoCloseable {
  private static final long FIRST_LENGTH = 1000;
  private static final int GROWTH = 8;

  private final KafkaConsumer<String, byte[]> consumer;
  private final List<TopicPartition> partitions;
  private final Map<TopicPartition, Long> beginnings;
  private final Map<TopicPartition, Long> ends;

  /** The offset from which each partition was last read. */
  private final Map<TopicPartition, Long> starts;

  /** Of the partition that holds one DAG, or of all for null. */
  Tails(Cluster cluster, Topic topic, @Nullable String dagId) {
    this.consumer = cluster.reader();
    try {
      this.partitions = cluster.partitions(consumer, topic, dagId);
      consumer.assign(partitions);
      this.beginnings = consumer.beginningOffsets(partitions);
      this.ends = consumer.endOffsets(partitions);
    } catch (RuntimeException e) {
      consumer.close(CloseOptions.timeout(Duration.ZERO));
      throw e;
    }
    this.starts = new HashMap<>(ends);
  }

  List<TopicPartition> partitions() {
    return partitions;
  }

  /** Passes on a longer tail of each of these than the last time, with every DAG's records. */
  void readLonger(
      Collection<TopicPartition> wanted, Consumer<ConsumerRecord<String, byte[]>> visitor) {
    consumer.assign(wanted);
    for (TopicPartition partition : wanted) {
      long start = nextStart(partition);
      starts.put(partition, start);
      consumer.seek(partition, start);
    }
    TopicReader.readToEnd(consumer, visitor);
  }

  /** Whether its last tail was all that the partition holds. */
  boolean isWhole(TopicPartition partition) {
    return requireNonNull(starts.get(partition)) <= requireNonNull(beginnings.get(partition));
  }

  private long nextStart(TopicPartition partition) {
    long beginning = requireNonNull(beginnings.get(partition));
    long end = requireNonNull(ends.get(partition));
    long length = Math.max(FIRST_LENGTH, GROWTH * (end - requireNonNull(starts.get(partition))));
    // If most of a partition were read in vain, and then all of it, that would take twice as long.
    return length > (end - beginning) / 4 ? beginning : end - length;
  }

  @Override
  public void close() {
    // There is nothing to commit, and a fetch may be in flight.
    consumer.close(CloseOptions.timeout(Duration.ZERO));
  }
}
