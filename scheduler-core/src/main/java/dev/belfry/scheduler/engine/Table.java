package dev.belfry.scheduler.engine;

import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.apache.avro.specific.SpecificRecord;
import org.jspecify.annotations.Nullable;

/**
 * The rows of one DAG or pool during a step. Rows are changed in place, and only those whose bytes
 * differ at the end are written.
 */
final class Table {
  private static final class Entry {
    final byte @Nullable [] stored;
    @Nullable SpecificRecord row;

    /** Whether the store was asked. If not, the row is written or deleted whatever was there. */
    final boolean read;

    Entry(byte @Nullable [] stored, @Nullable SpecificRecord row, boolean read) {
      this.stored = stored;
      this.row = row;
      this.read = read;
    }
  }

  private final Rows rows;
  private final RowCodec codec;
  private final String prefix;
  private final NavigableMap<String, Entry> entries = new TreeMap<>();

  Table(Rows rows, RowCodec codec, String owner) {
    this.rows = rows;
    this.codec = codec;
    this.prefix = owner + "\0";
  }

  <T extends SpecificRecord> @Nullable T get(String key, Class<T> type) {
    Entry entry = entries.get(key);
    return type.cast((entry != null ? entry : load(key, rows.get(prefix + key), type)).row);
  }

  <T extends SpecificRecord> T getOrAdd(String key, Class<T> type, Supplier<T> fresh) {
    T row = get(key, type);
    if (row == null) {
      row = fresh.get();
      put(key, row);
    }
    return row;
  }

  void put(String key, SpecificRecord row) {
    entry(key).row = row;
  }

  void delete(String key) {
    entry(key).row = null;
  }

  /**
   * Adds a row under a key that is known to be free, so that deleting it within the step costs no
   * write.
   */
  void insert(String key, SpecificRecord row) {
    entries.computeIfAbsent(key, free -> new Entry(null, null, true)).row = row;
  }

  <T extends SpecificRecord> Optional<T> first(String from, String to, Class<T> type) {
    return range(from, to, false, 1, type).values().stream().findFirst();
  }

  <T extends SpecificRecord> Optional<T> last(String from, String to, Class<T> type) {
    return range(from, to, true, 1, type).values().stream().findFirst();
  }

  <T extends SpecificRecord> NavigableMap<String, T> under(
      String keyPrefix, int limit, Class<T> type) {
    return range(keyPrefix, Keys.endOf(keyPrefix), false, limit, type);
  }

  /** Up to {@code limit} rows in [from, to), taken from either end, with this step's changes. */
  <T extends SpecificRecord> NavigableMap<String, T> range(
      String from, String to, boolean backwards, int limit, Class<T> type) {
    NavigableMap<String, T> found = new TreeMap<>();
    if (from.compareTo(to) >= 0) {
      return found;
    }
    int[] live = {0};
    rows.scan(
        prefix + from,
        prefix + to,
        backwards,
        (fullKey, bytes) -> {
          String key = fullKey.substring(prefix.length());
          Entry entry = entries.get(key);
          return (entry != null ? entry : load(key, bytes, type)).row == null || ++live[0] < limit;
        });
    NavigableMap<String, Entry> known = entries.subMap(from, true, to, false);
    for (Map.Entry<String, Entry> entry : (backwards ? known.descendingMap() : known).entrySet()) {
      if (found.size() == limit) {
        break;
      }
      if (entry.getValue().row != null) {
        found.put(entry.getKey(), type.cast(entry.getValue().row));
      }
    }
    return found;
  }

  Map<String, byte @Nullable []> changes() {
    Map<String, byte @Nullable []> changes = new LinkedHashMap<>();
    entries.forEach(
        (key, entry) -> {
          byte[] bytes = entry.row == null ? null : codec.encode(entry.row);
          if (!entry.read || !Arrays.equals(bytes, entry.stored)) {
            changes.put(prefix + key, bytes);
          }
        });
    return changes;
  }

  private Entry entry(String key) {
    return entries.computeIfAbsent(key, unread -> new Entry(null, null, false));
  }

  private Entry load(String key, byte @Nullable [] bytes, Class<? extends SpecificRecord> type) {
    var entry = new Entry(bytes, bytes == null ? null : codec.decode(type, bytes), true);
    entries.put(key, entry);
    return entry;
  }
}
