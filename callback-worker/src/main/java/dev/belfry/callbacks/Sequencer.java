package dev.belfry.callbacks;

import dev.belfry.client.history.EventBuffers;
import java.util.Collection;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;

/**
 * Stands between a group's consumer and its handler, and restores the order in which events of
 * different topics were written.
 */
final class Sequencer {
  private final EventBuffers buffers;
  private final RecordHandler handler;

  /** A record that an earlier owner finished is missing here. It still counts for the order. */
  private final IdentityHashMap<ConsumerRecord<String, byte[]>, Runnable> held =
      new IdentityHashMap<>();

  Sequencer(EventBuffers buffers, RecordHandler handler) {
    this.buffers = buffers;
    this.handler = handler;
  }

  void start(TopicPartition partition, long offset) {
    buffers.add(Map.of(partition, offset));
  }

  void forget(Collection<TopicPartition> partitions) {
    buffers.remove(partitions);
    held.keySet()
        .removeIf(
            record -> partitions.contains(new TopicPartition(record.topic(), record.partition())));
  }

  List<TopicPartition> full() {
    return buffers.full();
  }

  void hold(ConsumerRecord<String, byte[]> record, Runnable done) {
    held.put(record, done);
  }

  /** Takes a poll's records, after each that is unfinished has been held. */
  void passOn(ConsumerRecords<String, byte[]> records, KafkaConsumer<?, ?> consumer) {
    buffers.fill(records);
    if (!held.isEmpty()) {
      buffers.takePositions(consumer);
    }
    while (!buffers.passOn(
        record ->
            Optional.ofNullable(held.remove(record))
                .ifPresent(done -> handler.accept(record, done)))) {
      buffers.takeBounds();
    }
  }
}
