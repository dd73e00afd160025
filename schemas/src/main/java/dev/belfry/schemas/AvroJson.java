package dev.belfry.schemas;

import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import org.apache.avro.Schema;
import org.apache.avro.specific.SpecificRecord;
import org.jspecify.annotations.Nullable;

/** A record as users see it in JSON: lower-case enumerations, plain nulls and ISO 8601 times. */
public final class AvroJson {
  private record Spelt(Instant time, String text) {}

  /**
   * Neighbouring events share most of their times, and spelling those was a third of the cost of a
   * replay. A race only loses an entry.
   */
  private static final @Nullable Spelt[] RECENT_TIMES = new Spelt[1021];

  private AvroJson() {}

  /** The record's name as {@code type}, then its fields. */
  public static Map<String, @Nullable Object> typed(SpecificRecord record) {
    return fields("type", record.getSchema().getName(), record);
  }

  public static Map<String, @Nullable Object> fields(SpecificRecord record) {
    return addTo(new LinkedHashMap<>(), record);
  }

  private static Map<String, @Nullable Object> addTo(
      Map<String, @Nullable Object> object, SpecificRecord record) {
    for (Schema.Field field : record.getSchema().getFields()) {
      object.put(field.name(), valueOf(record, field));
    }
    return object;
  }

  static @Nullable Object valueOf(SpecificRecord record, Schema.Field field) {
    Object value = record.get(field.pos());
    return value instanceof String text && field.hasProps() && "json".equals(field.getProp("holds"))
        ? Json.read(text)
        : plain(value);
  }

  /** One more field, and then the record's. */
  public static Map<String, @Nullable Object> fields(
      String name, Object value, SpecificRecord record) {
    Map<String, @Nullable Object> object = new LinkedHashMap<>(64);
    object.put(name, value);
    return addTo(object, record);
  }

  public static String word(Enum<?> symbol) {
    return symbol.name().toLowerCase(Locale.ROOT);
  }

  private static @Nullable Object plain(@Nullable Object value) {
    if (value == null || value instanceof String) {
      return value;
    }
    if (value instanceof Enum<?> symbol) {
      return word(symbol);
    }
    if (value instanceof Instant time) {
      int place = Math.floorMod(time.hashCode(), RECENT_TIMES.length);
      Spelt recent = RECENT_TIMES[place];
      if (recent == null || !recent.time().equals(time)) {
        recent = new Spelt(time, time.toString());
        RECENT_TIMES[place] = recent;
      }
      return recent.text();
    }
    if (value instanceof SpecificRecord record) {
      return fields(record);
    }
    if (value instanceof List<?> items) {
      return items.isEmpty() ? List.of() : items.stream().map(AvroJson::plain).toList();
    }
    if (value instanceof Map<?, ?> map) {
      return map.isEmpty() ? Map.of() : new TreeMap<>(map);
    }
    return value;
  }
}
