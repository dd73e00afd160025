package dev.belfry.schemas.registry;

import dev.belfry.schemas.AvroBinary;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.apache.avro.Schema;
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

  private record Registration(String subject, Class<? extends SpecificRecord> type) {}

  private final RegistryClient registry;
  private final Function<Registration, Integer> register;
  private final Map<Registration, Integer> ids = new ConcurrentHashMap<>();
  private final Map<UUID, Schema> schemasByGuid = new ConcurrentHashMap<>();

  public WireFormat(RegistryClient registry) {
    this.registry = registry;
    this.register = key -> registry.idOf(key.subject(), AvroBinary.schemaOf(key.type()));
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
    if (bytes == null) {
      throw new SerializationException("the record has no value");
    }
    Header header = headers == null ? null : headers.lastHeader(SCHEMA_HEADER);
    if (header != null && header.value() != null) {
      return AvroBinary.decode(type, schemaAt(ByteBuffer.wrap(header.value())), bytes, 0);
    }
    ByteBuffer prefix = ByteBuffer.wrap(bytes);
    Schema writer = schemaAt(prefix);
    return AvroBinary.decode(type, writer, bytes, prefix.position());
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
