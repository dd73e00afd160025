package dev.belfry.callbacks;

import dev.belfry.schemas.history.Lanes;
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
  private final Lanes lanes;
  private final RecordHandler handler;

  /** A record that an earlier owner finished is missing here. It still counts for the order. */
  private final IdentityHashMap<ConsumerRecord<String, byte[]>, Runnable> held =
      new IdentityHashMap<>();

  Sequencer(Lanes lanes, RecordHandler handler) {
    this.lanes = lanes;
    this.handler = handler;
  }

  void start(TopicPartition partition, long offset) {
    lanes.add(Map.of(partition, offset));
  }

  void forget(Collection<TopicPartition> partitions) {
    lanes.remove(partitions);
    held.keySet()
        .removeIf(
            record -> partitions.contains(new TopicPartition(record.topic(), record.partition())));
  }

  List<TopicPartition> full() {
    return lanes.full();
  }

  void hold(ConsumerRecord<String, byte[]> record, Runnable done) {
    held.put(record, done);
  }

  /** Takes a poll's records, after each that is unfinished has been held. */
  void passOn(ConsumerRecords<String, byte[]> records, KafkaConsumer<?, ?> consumer) {
    lanes.fill(records);
    if (!held.isEmpty()) {
      lanes.takePositions(consumer);
    }
    while (!lanes.passOn(
        record ->
            Optional.ofNullable(held.remove(record))
                .ifPresent(done -> handler.accept(record, done)))) {
      lanes.takeBounds();
    }
  }
}
