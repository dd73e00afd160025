package dev.belfry.schemas;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.lang.reflect.Constructor;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;
import org.apache.avro.io.BinaryEncoder;
import org.apache.avro.io.Decoder;
import org.apache.avro.specific.SpecificData;
import org.apache.avro.specific.SpecificRecordBase;
import org.jspecify.annotations.Nullable;

/**
 * One of today's schemas, worked out once for walking its generated records. Avro's own reader and
 * writer look up conversions and branches for every field, and take several times as long.
 */
final class DirectAvroCodec {
  private enum Kind {
    STRING,
    LONG,
    INT,
    BOOLEAN,
    DOUBLE,
    BYTES,
    TIME,
    ENUM,
    OPTIONAL,
    ARRAY,
    MAP,
    RECORD
  }

  private final Kind kind;

  /** A record's fields, or the one kind of value that a container holds. */
  private final DirectAvroCodec[] parts;

  private final Object[] symbols;
  private final @Nullable Constructor<?> constructor;

  DirectAvroCodec(Schema schema, SpecificData model) {
    kind = kindOf(schema);
    parts =
        partsOf(schema).stream()
            .map(part -> new DirectAvroCodec(part, model))
            .toArray(DirectAvroCodec[]::new);
    symbols = kind == Kind.ENUM ? model.getClass(schema).getEnumConstants() : new Object[0];
    constructor = kind == Kind.RECORD ? constructorOf(model.getClass(schema)) : null;
  }

  @SuppressWarnings("EnumOrdinal") // A generated enum has its schema's order.
  void write(Object value, BinaryEncoder out) throws IOException {
    switch (kind) {
      case STRING -> out.writeString((String) value);
      case LONG -> out.writeLong((Long) value);
      case INT -> out.writeInt((Integer) value);
      case BOOLEAN -> out.writeBoolean((Boolean) value);
      case DOUBLE -> out.writeDouble((Double) value);
      case BYTES -> out.writeBytes((ByteBuffer) value);
      case TIME -> out.writeLong(((Instant) value).toEpochMilli());
      case ENUM -> out.writeEnum(((Enum<?>) value).ordinal());
      case OPTIONAL -> {
        out.writeIndex(value == null ? 0 : 1);
        if (value != null) {
          parts[0].write(value, out);
        }
      }
      case ARRAY -> writeArray((List<?>) value, out);
      case MAP -> writeMap((Map<?, ?>) value, out);
      case RECORD -> {
        var record = (SpecificRecordBase) value;
        for (int field = 0; field < parts.length; field++) {
          parts[field].write(record.get(field), out);
        }
      }
    }
  }

  private void writeArray(List<?> items, BinaryEncoder out) throws IOException {
    out.writeArrayStart();
    if (!items.isEmpty()) {
      out.setItemCount(items.size());
      for (Object item : items) {
        parts[0].write(item, out);
      }
    }
    out.writeArrayEnd();
  }

  private void writeMap(Map<?, ?> entries, BinaryEncoder out) throws IOException {
    out.writeMapStart();
    if (!entries.isEmpty()) {
      out.setItemCount(entries.size());
      for (Map.Entry<?, ?> entry : entries.entrySet()) {
        out.writeString((String) entry.getKey());
        parts[0].write(entry.getValue(), out);
      }
    }
    out.writeMapEnd();
  }

  @Nullable Object read(Decoder in) throws IOException, ReflectiveOperationException {
    return switch (kind) {
      case STRING -> in.readString();
      case LONG -> in.readLong();
      case INT -> in.readInt();
      case BOOLEAN -> in.readBoolean();
      case DOUBLE -> in.readDouble();
      case BYTES -> in.readBytes(null);
      case TIME -> Instant.ofEpochMilli(in.readLong());
      case ENUM -> symbols[in.readEnum()];
      case OPTIONAL -> Objects.checkIndex(in.readIndex(), 2) == 0 ? null : parts[0].read(in);
      case ARRAY -> readArray(in);
      case MAP -> readMap(in);
      case RECORD -> readRecord(in);
    };
  }

  private List<?> readArray(Decoder in) throws IOException, ReflectiveOperationException {
    List<@Nullable Object> items = new ArrayList<>();
    for (long left = in.readArrayStart(); left > 0; left = left > 1 ? left - 1 : in.arrayNext()) {
      items.add(parts[0].read(in));
    }
    return items;
  }

  private Map<String, ?> readMap(Decoder in) throws IOException, ReflectiveOperationException {
    Map<String, @Nullable Object> entries = new HashMap<>();
    for (long left = in.readMapStart(); left > 0; left = left > 1 ? left - 1 : in.mapNext()) {
      entries.put(in.readString(), parts[0].read(in));
    }
    return entries;
  }

  private SpecificRecordBase readRecord(Decoder in)
      throws IOException, ReflectiveOperationException {
    var record = (SpecificRecordBase) requireNonNull(constructor).newInstance();
    for (int field = 0; field < parts.length; field++) {
      record.put(field, parts[field].read(in));
    }
    return record;
  }

  private static Kind kindOf(Schema schema) {
    if (schema.getLogicalType() instanceof LogicalTypes.TimestampMillis) {
      return Kind.TIME;
    }
    if (schema.isUnion()
        && schema.getTypes().size() == 2
        && schema.getTypes().get(0).isNullable()) {
      return Kind.OPTIONAL;
    }
    return Kind.valueOf(schema.getType().name());
  }

  private static List<Schema> partsOf(Schema schema) {
    return switch (schema.getType()) {
      case RECORD -> schema.getFields().stream().map(Schema.Field::schema).toList();
      case UNION -> List.of(schema.getTypes().get(1));
      case ARRAY -> List.of(schema.getElementType());
      case MAP -> List.of(schema.getValueType());
      default -> List.of();
    };
  }

  private static Constructor<?> constructorOf(Class<?> type) {
    try {
      Constructor<?> constructor = type.getConstructor();
      // This spares each call a look at its caller.
      constructor.setAccessible(true);
      return constructor;
    } catch (NoSuchMethodException e) {
      throw new IllegalArgumentException(e);
    }
  }
}
