package dev.belfry.scheduler.streams;

import static java.util.Objects.requireNonNull;

import dev.belfry.scheduler.engine.state.Rows;
import java.nio.ByteBuffer;
import java.util.function.BiConsumer;
import java.util.function.BiPredicate;
import java.util.function.Supplier;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.kafka.streams.KeyValue;
import org.apache.kafka.streams.processor.api.RecordMetadata;
import org.apache.kafka.streams.state.KeyValueIterator;
import org.apache.kafka.streams.state.KeyValueStore;
import org.jspecify.annotations.Nullable;

/**
 * A partition's state store. The engine's keys begin with an id, and the partition's own with
 * {@link #OWN}.
 */
final class StoredRows implements Rows {
  static final String OWN = "\0";

  private final KeyValueStore<String, byte[]> store;

  StoredRows(KeyValueStore<String, byte[]> store) {
    this.store = store;
  }

  @Override
  public byte @Nullable [] get(String key) {
    return guarded(() -> store.get(key));
  }

  @Override
  public void scan(String from, String to, boolean backwards, BiPredicate<String, byte[]> visitor) {
    try (KeyValueIterator<String, byte[]> rows =
        requireNonNull(
            guarded(() -> backwards ? store.reverseRange(from, to) : store.range(from, to)))) {
      Supplier<@Nullable KeyValue<String, byte[]>> next = () -> rows.hasNext() ? rows.next() : null;
      for (KeyValue<String, byte[]> row = guarded(next); row != null; row = guarded(next)) {
        if (!row.key.equals(to) && !visitor.test(row.key, row.value)) {
          return;
        }
      }
    }
  }

  /** Visits the partition's own rows under a prefix, with the rest of each key. */
  void forEachOwn(String prefix, BiConsumer<String, byte[]> visitor) {
    try (KeyValueIterator<String, byte[]> rows =
        store.prefixScan(OWN + prefix, new StringSerializer())) {
      rows.forEachRemaining(
          row -> visitor.accept(row.key.substring(OWN.length() + prefix.length()), row.value));
    }
  }

  void put(String key, byte @Nullable [] bytes) {
    store.put(key, bytes);
  }

  /**
   * Whether an input record is new, which is then noted. Kafka forgets the offsets of a group that
   * has been away for a week. The time tells a topic that was created anew from one that is read
   * again.
   */
  boolean advance(RecordMetadata record, long timestamp) {
    String key = OWN + "applied/" + record.topic();
    byte[] applied = store.get(key);
    if (applied != null
        && record.offset() <= ByteBuffer.wrap(applied).getLong(0)
        && timestamp <= ByteBuffer.wrap(applied).getLong(Long.BYTES)) {
      return false;
    }
    long latest =
        applied == null
            ? timestamp
            : Math.max(timestamp, ByteBuffer.wrap(applied).getLong(Long.BYTES));
    store.put(
        key, ByteBuffer.allocate(2 * Long.BYTES).putLong(record.offset()).putLong(latest).array());
    return true;
  }

  private static <T> @Nullable T guarded(Supplier<@Nullable T> access) {
    try {
      return access.get();
    } catch (RuntimeException e) {
      throw new Rows.Failure(e);
    }
  }
}
