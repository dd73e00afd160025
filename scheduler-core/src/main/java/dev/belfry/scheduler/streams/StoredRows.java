package dev.belfry.scheduler.streams;

import static java.util.Objects.requireNonNull;

import dev.belfry.scheduler.engine.state.Rows;
import java.util.function.BiPredicate;
import java.util.function.Supplier;
import org.apache.kafka.streams.KeyValue;
import org.apache.kafka.streams.state.KeyValueIterator;
import org.apache.kafka.streams.state.KeyValueStore;
import org.jspecify.annotations.Nullable;

/** A partition's rows in its state store. */
final class StoredRows implements PartitionRows {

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

  @Override
  public void put(String key, byte @Nullable [] bytes) {
    store.put(key, bytes);
  }

  private static <T> @Nullable T guarded(Supplier<@Nullable T> access) {
    try {
      return access.get();
    } catch (RuntimeException e) {
      throw new Rows.Failure(e);
    }
  }
}
