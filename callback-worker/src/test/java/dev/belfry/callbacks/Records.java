package dev.belfry.callbacks;

import dev.belfry.events.Callback;
import dev.belfry.events.DagChange;
import dev.belfry.events.DagChanged;
import dev.belfry.schemas.Json;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.avro.specific.SpecificRecordBase;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;

/** Gives a handler records that need no decoding, and notes which it calls done. */
final class Records implements RecordDecoder {
  static final TopicPartition FIRST = new TopicPartition("events", 0);
  static final TopicPartition SECOND = new TopicPartition("events", 1);

  final List<String> done = new CopyOnWriteArrayList<>();
  private final List<SpecificRecordBase> values = new ArrayList<>();

  /** Its DAG is the first letter of its id. */
  static DagChanged event(String id, Callback... callbacks) {
    return new DagChanged(
        id,
        id.substring(0, 1),
        1L,
        Instant.EPOCH,
        null,
        List.of(),
        "UTC",
        List.of(callbacks),
        DagChange.UNKNOWN,
        1,
        false,
        null,
        List.of(),
        null);
  }

  static Callback callback(int index, String action, String queue) {
    return new Callback("on_change", index, Json.write(action), "{}", queue, 0, 0L, 1.0, 0L, 5000L);
  }

  /** A null value stands for a record that cannot be decoded. */
  void give(RecordHandler handler, TopicPartition partition, String id, SpecificRecordBase value) {
    values.add(value);
    handler.accept(
        new ConsumerRecord<>(
            partition.topic(),
            partition.partition(),
            values.size() - 1,
            id.substring(0, 1),
            new byte[0]),
        () -> done.add(id));
  }

  @Override
  public Optional<SpecificRecordBase> decode(ConsumerRecord<String, byte[]> record) {
    return Optional.ofNullable(values.get((int) record.offset()));
  }
}
