package dev.belfry.client;

import dev.belfry.protocol.Status;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.apache.avro.specific.SpecificRecord;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** Reads partitions without joining a group. */
public final class TopicReader {
  private static final Duration POLL = Duration.ofMillis(50);
  private static final Duration TIMEOUT = Duration.ofSeconds(30);

  private TopicReader() {}

  /** Passes on every record from the consumer's present positions to the present end. */
  public static void readToEnd(
      KafkaConsumer<String, byte[]> consumer, Consumer<ConsumerRecord<String, byte[]>> visitor) {
    Map<TopicPartition, Long> ends = consumer.endOffsets(consumer.assignment());
    long lastHeard = System.nanoTime();
    while (ends.entrySet().stream()
        .anyMatch(end -> consumer.position(end.getKey()) < end.getValue())) {
      ConsumerRecords<String, byte[]> records = consumer.poll(POLL);
      records.forEach(visitor);
      if (!records.nextOffsets().isEmpty()) {
        lastHeard = System.nanoTime();
      } else if (System.nanoTime() - lastHeard > TIMEOUT.toNanos()) {
        throw new org.apache.kafka.common.errors.TimeoutException("no records arrive");
      }
    }
  }

  /** Assigns the partitions, and makes sure that all records written from now on will be read. */
  public static Map<TopicPartition, Long> startAtEnd(
      KafkaConsumer<String, byte[]> consumer, Collection<TopicPartition> partitions) {
    consumer.assign(partitions);
    Map<TopicPartition, Long> ends = consumer.endOffsets(partitions);
    ends.forEach(consumer::seek);
    return ends;
  }

  /** The newest value of each key of a compacted topic, for one owner or for all. */
  public static <T extends SpecificRecord> SortedMap<String, T> table(
      Cluster cluster, Topic topic, Class<T> type, @Nullable String owner) {
    SortedMap<String, T> table = new TreeMap<>();
    newest(cluster, topic, owner)
        .forEach((key, record) -> table.put(key, cluster.decode(record, type)));
    return table;
  }

  /** An owner's keys begin with its name and a slash. */
  static Map<String, ConsumerRecord<String, byte[]>> newest(
      Cluster cluster, Topic topic, @Nullable String owner) {
    Map<String, ConsumerRecord<String, byte[]>> newest = new HashMap<>();
    try (KafkaConsumer<String, byte[]> consumer = cluster.reader()) {
      consumer.assign(cluster.partitions(consumer, topic, owner));
      readToEnd(
          consumer,
          record -> {
            if (owner == null || record.key().startsWith(owner + "/")) {
              newest.compute(record.key(), (key, older) -> record.value() == null ? null : record);
            }
          });
    }
    return newest;
  }

  /** How things stand now, for one DAG or pool, or for everything. */
  public static List<Status> statuses(Cluster cluster, @Nullable String owner) {
    return table(cluster, Topic.STATUS, Status.class, owner).values().stream()
        .filter(status -> owner == null || status.getOwner().equals(owner))
        .toList();
  }
}
