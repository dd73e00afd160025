package dev.belfry.scheduler.streams;

import dev.belfry.scheduler.engine.state.Rows;
import java.nio.ByteBuffer;
import java.util.Optional;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * A partition's rows. The engine's keys begin with an owner's, and the partition's own with {@link
 * #OWN}.
 */
interface PartitionRows extends Rows {
  String OWN = "\0";

  /** Null deletes the row. */
  void put(String key, byte @Nullable [] bytes);

  /**
   * Visits the partition's own rows in a folder such as {@code worker/}, with the rest of each key.
   */
  default void forEachOwn(String folder, BiConsumer<String, byte[]> visitor) {
    String prefix = OWN + folder;
    // The store orders keys by their UTF-8 bytes, where no char is the greatest. But '0' follows
    // '/'.
    String end = prefix.substring(0, prefix.length() - 1) + '0';
    Rows.Failure.unwrap(
        () -> {
          scan(
              prefix,
              end,
              false,
              (key, bytes) -> {
                visitor.accept(key.substring(prefix.length()), bytes);
                return true;
              });
          return prefix;
        });
  }

  /**
   * Whether an input record is new, which is then noted. Kafka forgets the offsets of a group that
   * has been away for a week, and hands it everything again. A topic that was created anew also
   * begins at low offsets, but with later times.
   */
  default boolean advance(String topic, long offset, long timestamp) {
    String key = OWN + "applied/" + topic;
    ByteBuffer applied =
        Rows.Failure.unwrap(() -> Optional.ofNullable(get(key))).map(ByteBuffer::wrap).orElse(null);
    if (applied != null
        && offset <= applied.getLong(0)
        && timestamp <= applied.getLong(Long.BYTES)) {
      return false;
    }
    long latest = applied == null ? timestamp : Math.max(timestamp, applied.getLong(Long.BYTES));
    put(key, ByteBuffer.allocate(2 * Long.BYTES).putLong(offset).putLong(latest).array());
    return true;
  }
}
