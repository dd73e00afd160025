package dev.belfry.schemas.registry;

import static java.util.Objects.requireNonNull;

import dev.belfry.schemas.AvroBinary;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.io.DecoderFactory;
import org.apache.avro.specific.SpecificRecord;
import org.apache.kafka.common.errors.SerializationException;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.Headers;
import org.jspecify.annotations.Nullable;

/**
 * Confluent's wire format: a zero, a schema's id, and Avro. It also reads the newer form, where a
 * header names the schema. A bad record is a {@link SerializationException}, and an outage a {@link
 * RegistryUnavailableException}.
 */
public final class WireFormat {
  private static final String SCHEMA_HEADER = "__value_schema_id";
  private static final byte BY_ID = 0;
  private static final byte BY_GUID = 1;

  /** Knows which ids are an installation's own. */
  public interface Witness {
    /**
     * Asked about a record that cannot be read. It throws {@link RegistryUnavailableException} if
     * the registry is to blame.
     */
    boolean isOwn(int id);

    /**
     * Asked about an id that the registry refuses to show. True only if it is certainly someone
     * else's, so that no right is missing.
     */
    default boolean isForeign(int id) {
      return false;
    }

    /** Throws if the registry is another installation's. */
    default void requireOwnRegistry() {}
  }

  private record Registration(String subject, Class<? extends SpecificRecord> type) {}

  private final RegistryClient registry;
  private final Witness witness;
  private final Function<Registration, Integer> register;
  private final Map<Registration, Integer> ids = new ConcurrentHashMap<>();
  private final Map<UUID, Schema> schemasByGuid = new ConcurrentHashMap<>();

  public WireFormat(RegistryClient registry) {
    this(registry, id -> false);
  }

  public WireFormat(RegistryClient registry, Witness witness) {
    this.witness = witness;
    this.registry = registry;
    this.register =
        key ->
            registry.idOf(
                key.subject(), AvroBinary.schemaOf(key.type()), witness::requireOwnRegistry);
  }

  public int idOf(String subject, Class<? extends SpecificRecord> type) {
    return ids.computeIfAbsent(new Registration(subject, type), register);
  }

  public byte[] encode(String subject, SpecificRecord record) {
    return AvroBinary.encode(
        ByteBuffer.allocate(5).put(BY_ID).putInt(idOf(subject, record.getClass())).array(), record);
  }

  public <T extends SpecificRecord> T decode(
      Class<T> type, @Nullable Headers headers, byte @Nullable [] bytes) {
    try {
      return read(
          headers,
          bytes,
          (writer, offset) -> AvroBinary.decode(type, writer, requireNonNull(bytes), offset));
    } catch (RegistryRefusalException e) {
      if (beginsWithId(bytes) && witness.isForeign(idIn(bytes))) {
        throw new SerializationException("the value names a schema of someone else's");
      }
      throw e;
    } catch (SerializationException e) {
      if (!beginsWithId(bytes) || !witness.isOwn(idIn(bytes))) {
        throw e;
      }
      // The registry may have come right in between.
      return read(
          headers,
          bytes,
          (writer, offset) -> AvroBinary.decode(type, writer, requireNonNull(bytes), offset));
    }
  }

  private static boolean beginsWithId(byte @Nullable [] bytes) {
    return bytes != null && bytes.length >= 5 && bytes[0] == BY_ID;
  }

  private static int idIn(byte @Nullable [] bytes) {
    return ByteBuffer.wrap(requireNonNull(bytes)).getInt(1);
  }

  /**
   * The fields that a record sets to other than their default, and that {@code type} lacks. The
   * record must be readable.
   */
  public List<String> unknownFields(
      Class<? extends SpecificRecord> type, Headers headers, byte[] bytes) {
    return read(
        headers,
        bytes,
        (writer, offset) -> {
          List<Schema.Field> unknown =
              writer.getFields().stream()
                  .filter(field -> AvroBinary.schemaOf(type).getField(field.name()) == null)
                  .toList();
          if (unknown.isEmpty()) {
            return List.of();
          }
          GenericRecord whole = readWhole(writer, bytes, offset);
          return unknown.stream()
              .filter(
                  field ->
                      !field.hasDefaultValue()
                          || !Objects.equals(
                              whole.get(field.pos()), GenericData.get().getDefaultValue(field)))
              .map(Schema.Field::name)
              .toList();
        });
  }

  private static GenericRecord readWhole(Schema writer, byte[] bytes, int offset) {
    try {
      return new GenericDatumReader<GenericRecord>(writer)
          .read(
              null, DecoderFactory.get().binaryDecoder(bytes, offset, bytes.length - offset, null));
    } catch (IOException | RuntimeException e) {
      throw new SerializationException("the value does not fit its schema", e);
    }
  }

  private <T> T read(
      @Nullable Headers headers, byte @Nullable [] bytes, BiFunction<Schema, Integer, T> reader) {
    if (bytes == null) {
      throw new SerializationException("the record has no value");
    }
    Header header = headers == null ? null : headers.lastHeader(SCHEMA_HEADER);
    if (header != null && header.value() != null) {
      return reader.apply(schemaAt(ByteBuffer.wrap(header.value())), 0);
    }
    ByteBuffer prefix = ByteBuffer.wrap(bytes);
    Schema writer = schemaAt(prefix);
    return reader.apply(writer, prefix.position());
  }

  private Schema schemaAt(ByteBuffer bytes) {
    int magic = bytes.hasRemaining() ? bytes.get() : -1;
    if (magic == BY_ID && bytes.remaining() >= 4) {
      return registry.schemaOf(bytes.getInt());
    }
    if (magic == BY_GUID && bytes.remaining() >= 16) {
      return schemasByGuid.computeIfAbsent(
          new UUID(bytes.getLong(), bytes.getLong()), registry::schemaOf);
    }
    throw new SerializationException("the value is not Avro in the Confluent wire format");
  }
}
