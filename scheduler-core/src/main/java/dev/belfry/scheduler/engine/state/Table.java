package dev.belfry.scheduler.engine.state;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeMap;
import java.util.TreeSet;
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
  private final Map<String, Entry> entries = new LinkedHashMap<>();

  /** Most steps ask for no range, so keys are sorted only when one does. */
  private final NavigableSet<String> sortedKeys = new TreeSet<>();

  private final List<String> unsortedKeys = new ArrayList<>();

  /**
   * A step may take the first row of a range and delete it, hundreds of times. By the start of such
   * a range, this has the key before which the store has nothing more to tell.
   */
  private final Map<String, String> drainedUpTo = new HashMap<>();

  Table(Rows rows, RowCodec codec, String owner) {
    this.rows = rows;
    this.codec = codec;
    this.prefix = owner + "\0";
  }

  <T extends SpecificRecord> @Nullable T get(String key, Class<T> type) {
    Entry entry = entries.get(key);
    return type.cast((entry != null ? entry : load(key, rows.get(prefix + key), type)).row);
  }

  <T extends SpecificRecord> Optional<T> ifReadable(String key, Class<T> type) {
    try {
      return Optional.ofNullable(get(key, type));
    } catch (Unreadable e) {
      return Optional.empty();
    }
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
    entry(key, false).row = row;
  }

  void delete(String key) {
    entry(key, false).row = null;
  }

  /**
   * Adds a row under a key that is known to be free, so that deleting it within the step costs no
   * write.
   */
  void insert(String key, SpecificRecord row) {
    entry(key, true).row = row;
  }

  /** Says that the store has nothing under this key, which saves asking it. */
  void noteFree(String key) {
    entry(key, true);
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
    loadRange(from, to, backwards, limit, type);
    sortedKeys.addAll(unsortedKeys);
    unsortedKeys.clear();
    NavigableSet<String> known = sortedKeys.subSet(from, true, to, false);
    for (String key : backwards ? known.descendingSet() : known) {
      if (found.size() == limit) {
        break;
      }
      T row = get(key, type);
      if (row != null) {
        found.put(key, row);
      }
    }
    return found;
  }

  /** Reads a range until it has met so many rows that this step has not deleted. */
  private void loadRange(
      String from, String to, boolean backwards, int limit, Class<? extends SpecificRecord> type) {
    String start = backwards ? from : drainedUpTo.getOrDefault(from, from);
    if (start.compareTo(to) >= 0) {
      return;
    }
    int[] live = {0};
    rows.scan(
        prefix + start,
        prefix + to,
        backwards,
        (fullKey, bytes) -> {
          String key = fullKey.substring(prefix.length());
          Entry entry = entries.get(key);
          if ((entry != null ? entry : load(key, bytes, type)).row != null) {
            return ++live[0] < limit;
          }
          if (!backwards && live[0] == 0) {
            drainedUpTo.put(from, key);
          }
          return true;
        });
  }

  /** The stored keys that this step has not deleted. It decodes no row. */
  List<String> keysUnder(String keyPrefix) {
    List<String> keys = new ArrayList<>();
    rows.scan(
        prefix + keyPrefix,
        Keys.endOf(prefix + keyPrefix),
        false,
        (fullKey, bytes) -> keys.add(fullKey.substring(prefix.length())));
    keys.removeIf(key -> entries.containsKey(key) && entries.get(key).row == null);
    return keys;
  }

  /** How many rows this step has read or changed so far. */
  int touched() {
    return entries.size();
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

  private Entry entry(String key, boolean isFree) {
    Entry entry = entries.get(key);
    return entry != null ? entry : add(key, new Entry(null, null, isFree));
  }

  private Entry load(String key, byte @Nullable [] bytes, Class<? extends SpecificRecord> type) {
    try {
      return add(key, new Entry(bytes, bytes == null ? null : codec.decode(type, bytes), true));
    } catch (RuntimeException e) {
      Failures.rethrowIfTransient(e);
      throw Unreadable.row(key, e);
    }
  }

  private Entry add(String key, Entry entry) {
    unsortedKeys.add(key);
    entries.put(key, entry);
    return entry;
  }
}
