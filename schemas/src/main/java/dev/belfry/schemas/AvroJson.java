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
  private AvroJson() {}

  /** The record's name as {@code type}, then its fields. */
  public static Map<String, @Nullable Object> typed(SpecificRecord record) {
    Map<String, @Nullable Object> object = new LinkedHashMap<>();
    object.put("type", record.getSchema().getName());
    object.putAll(fields(record));
    return object;
  }

  public static Map<String, @Nullable Object> fields(SpecificRecord record) {
    Map<String, @Nullable Object> object = new LinkedHashMap<>();
    for (Schema.Field field : record.getSchema().getFields()) {
      Object value = record.get(field.pos());
      boolean holdsJson = "json".equals(field.getProp("holds"));
      object.put(
          field.name(), holdsJson && value instanceof String json ? Json.read(json) : plain(value));
    }
    return object;
  }

  /** One more field, and then the record's. */
  public static Map<String, @Nullable Object> fields(
      String name, Object value, SpecificRecord record) {
    Map<String, @Nullable Object> object = new LinkedHashMap<>(Map.of(name, value));
    object.putAll(fields(record));
    return object;
  }

  public static String word(Enum<?> symbol) {
    return symbol.name().toLowerCase(Locale.ROOT);
  }

  private static @Nullable Object plain(@Nullable Object value) {
    if (value instanceof Enum<?> symbol) {
      return word(symbol);
    }
    if (value instanceof Instant time) {
      return time.toString();
    }
    if (value instanceof SpecificRecord record) {
      return fields(record);
    }
    if (value instanceof List<?> items) {
      return items.stream().map(AvroJson::plain).toList();
    }
    if (value instanceof Map<?, ?> map) {
      return new TreeMap<>(map);
    }
    return value;
  }
}
