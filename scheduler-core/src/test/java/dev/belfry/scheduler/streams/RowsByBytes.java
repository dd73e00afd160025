package dev.belfry.scheduler.streams;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.BiPredicate;

/** Rows in memory that are ordered as the real store orders them, by their keys' bytes. */
final class RowsByBytes implements PartitionRows {
  private final NavigableMap<byte[], byte[]> rows = new TreeMap<>(Arrays::compareUnsigned);

  @Override
  public byte[] get(String key) {
    return rows.get(key.getBytes(UTF_8));
  }

  @Override
  public void scan(String from, String to, boolean backwards, BiPredicate<String, byte[]> visitor) {
    NavigableMap<byte[], byte[]> range =
        rows.subMap(from.getBytes(UTF_8), true, to.getBytes(UTF_8), false);
    for (Map.Entry<byte[], byte[]> row : (backwards ? range.descendingMap() : range).entrySet()) {
      if (!visitor.test(new String(row.getKey(), UTF_8), row.getValue())) {
        return;
      }
    }
  }

  @Override
  public void put(String key, byte[] bytes) {
    rows.compute(key.getBytes(UTF_8), (same, old) -> bytes);
  }
}
