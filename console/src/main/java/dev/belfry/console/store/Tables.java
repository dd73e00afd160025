package dev.belfry.console.store;

import dev.belfry.client.Cluster;
import dev.belfry.client.Topic;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;

/**
 * Keeps the copies of the compacted topics whole. Those keep a tombstone for an hour, so a console
 * that has been away for longer would go on showing what has gone. It reads them afresh instead.
 */
final class Tables {
  private static final List<Topic> TOPICS = List.of(Topic.STATUS, Topic.DEFINITIONS);
  private static final Duration MAX_ABSENCE = Duration.ofMinutes(30);
  private static final Duration LOOK_EVERY = Duration.ofMinutes(5);

  private final List<String> names;
  private final Writer writer;
  private Instant readAt;
  private Instant lookedAt;

  /** Where the topics ended at that look, until they have been read that far. */
  private Map<TopicPartition, Long> ends = Map.of();

  Tables(Cluster cluster, Database database, Writer writer) throws SQLException {
    this.names = TOPICS.stream().map(cluster::name).toList();
    this.writer = writer;
    this.readAt = database.first(Instant.class, "select at from tables_read").orElse(Instant.EPOCH);
    if (isStale()) {
      writer.run("delete from statuses");
      writer.run("update dags set published = 0");
      for (String name : names) {
        writer.run("delete from offsets where topic = ?", name);
      }
      note(Instant.now());
      writer.commit();
    }
    lookedAt = readAt;
  }

  /** False if they must be read afresh. To be called between polls. */
  boolean areCurrent(KafkaConsumer<String, byte[]> consumer) throws SQLException {
    if (isStale()) {
      return false;
    }
    if (ends.isEmpty()
        && Duration.between(lookedAt, Instant.now()).abs().compareTo(LOOK_EVERY) > 0) {
      lookedAt = Instant.now();
      ends =
          consumer.endOffsets(
              consumer.assignment().stream()
                  .filter(partition -> names.contains(partition.topic()))
                  .toList());
    }
    if (!ends.isEmpty()
        && ends.entrySet().stream()
            .allMatch(end -> consumer.position(end.getKey()) >= end.getValue())) {
      ends = Map.of();
      note(lookedAt);
    }
    return true;
  }

  private boolean isStale() {
    return Duration.between(readAt, Instant.now()).abs().compareTo(MAX_ABSENCE) > 0;
  }

  private void note(Instant time) throws SQLException {
    readAt = time;
    writer.run("replace into tables_read values (0, ?)", time);
  }
}
