package dev.belfry.client.history;

import dev.belfry.client.Topic;
import java.time.Instant;
import java.util.Set;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;

/** Which events to read. Null stands for any, and both ends of the time range are included. */
public record EventQuery(
    Set<Topic> topics, @Nullable String dagId, @Nullable Instant since, @Nullable Instant until) {
  public static EventQuery everything() {
    return new EventQuery(Set.copyOf(Topic.events()), null, null, null);
  }

  boolean matches(ConsumerRecord<String, byte[]> record) {
    return (dagId == null || dagId.equals(record.key()))
        && (since == null || record.timestamp() >= since.toEpochMilli())
        && (until == null || record.timestamp() <= until.toEpochMilli());
  }
}
