package dev.belfry.scheduler.streams;

import java.time.Instant;
import java.util.Optional;
import java.util.Set;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.common.serialization.Serializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.kafka.streams.Topology;
import org.apache.kafka.streams.processor.StreamPartitioner;
import org.apache.kafka.streams.processor.TopicNameExtractor;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.jspecify.annotations.Nullable;

/** A record that is ready to be written: nothing about it can fail any more. */
final class Outbound {
  private final String topic;
  private final int partition;
  private final String key;
  private final byte @Nullable [] value;
  private final @Nullable Instant occurredAt;
  private final boolean isAwaited;

  /**
   * @param occurredAt set for an event
   * @param isAwaited whether a worker, another DAG or whoever is to be alerted needs it at once
   */
  Outbound(
      String topic,
      int partition,
      String key,
      byte @Nullable [] value,
      @Nullable Instant occurredAt,
      boolean isAwaited) {
    this.isAwaited = isAwaited;
    this.topic = topic;
    this.partition = partition;
    this.key = key;
    this.value = value;
    this.occurredAt = occurredAt;
  }

  /** One sink serves all topics, since each record knows its own. */
  @SuppressWarnings(
      "removal") // The method that replaces the partitioner's is not yet its abstract one.
  static void addSink(Topology topology, String parent) {
    TopicNameExtractor<String, Outbound> topic = (key, record, context) -> record.topic;
    Serializer<Outbound> value = (name, record) -> record.value;
    StreamPartitioner<String, Outbound> partition =
        (name, key, record, count) -> Optional.of(Set.of(record.partition));
    topology.addSink(parent + "-out", topic, new StringSerializer(), value, partition, parent);
  }

  ProducerRecord<String, byte[]> toProducerRecord() {
    return new ProducerRecord<>(topic, partition, key, value);
  }

  boolean isAwaited() {
    return isAwaited;
  }

  boolean isEvent() {
    return occurredAt != null;
  }

  void forward(ProcessorContext<String, Outbound> context) {
    forward(context, new RecordHeaders());
  }

  void forward(ProcessorContext<String, Outbound> context, Headers headers) {
    context.forward(
        new org.apache.kafka.streams.processor.api.Record<>(
            key,
            this,
            occurredAt == null ? System.currentTimeMillis() : occurredAt.toEpochMilli(),
            headers));
  }
}
