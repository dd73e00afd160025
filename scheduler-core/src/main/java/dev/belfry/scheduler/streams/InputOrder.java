package dev.belfry.scheduler.streams;

import dev.belfry.client.Cluster;
import dev.belfry.client.Topic;
import java.time.Duration;
import java.time.Instant;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.streams.processor.TimestampExtractor;

/**
 * Puts a partition's reports ahead of its inbox. Streams merges the two by their timestamps, so a
 * timer's marker would otherwise wait behind a flood of commands or messages, and so would every
 * result and credit. Reports cannot hold up the inbox for long, since few come without a grant.
 */
record InputOrder(Cluster cluster) implements TimestampExtractor {
  /** A changelog's record carries its input's timestamp, so that stays near the present. */
  private static final long LEAD_MILLIS = Duration.ofMinutes(10).toMillis();

  @Override
  public long extract(ConsumerRecord<Object, Object> record, long partitionTime) {
    return record.timestamp() - leadOf(cluster.topicNamed(record.topic()));
  }

  /** When Kafka took the record that has this place in the order. */
  static Instant writtenAt(Topic topic, long place) {
    return Instant.ofEpochMilli(place + leadOf(topic));
  }

  private static long leadOf(Topic topic) {
    return topic == Topic.REPORTS ? LEAD_MILLIS : 0;
  }
}
