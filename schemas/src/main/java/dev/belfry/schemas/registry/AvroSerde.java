package dev.belfry.schemas.registry;

import dev.belfry.schemas.ClientConfig;
import org.apache.avro.specific.SpecificRecord;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.serialization.Deserializer;
import org.apache.kafka.common.serialization.Serde;
import org.apache.kafka.common.serialization.Serializer;
import org.jspecify.annotations.Nullable;

/**
 * Reads and writes one of Belfry's record types, for any Kafka producer, consumer or Streams
 * application.
 */
public final class AvroSerde<T extends SpecificRecord> implements Serde<T> {
  private final Class<T> type;
  private final WireFormat wire;

  public AvroSerde(Class<T> type, ClientConfig config) {
    this.type = type;
    this.wire = new WireFormat(new RegistryClient(config));
  }

  @Override
  public Serializer<T> serializer() {
    return (topic, record) -> record == null ? null : wire.encode(topic + "-value", record);
  }

  @Override
  public Deserializer<T> deserializer() {
    return new Deserializer<>() {
      @Override
      public @Nullable T deserialize(String topic, byte @Nullable [] bytes) {
        return deserialize(topic, null, bytes);
      }

      @Override
      public @Nullable T deserialize(
          String topic, @Nullable Headers headers, byte @Nullable [] bytes) {
        return bytes == null ? null : wire.decode(type, headers, bytes);
      }
    };
  }
}
