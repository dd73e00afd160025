package dev.belfry.scheduler;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.belfry.client.Topic;
import dev.belfry.schemas.AvroBinary;
import dev.belfry.schemas.Event;
import dev.belfry.schemas.Json;
import dev.belfry.state.ForecastRow;
import dev.belfry.state.PointerRow;
import dev.belfry.state.VersionRow;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.io.DecoderFactory;
import org.apache.avro.io.EncoderFactory;
import org.apache.avro.specific.SpecificRecord;
import org.apache.avro.util.RandomData;
import org.apache.kafka.common.errors.SerializationException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Avro's own reader and writer are the oracle. */
class AvroBinaryTest {
  private static final String TYPES = "dev.belfry.scheduler.FrozenSchemasTest#types";

  private static List<byte[]> samplesOf(Schema schema) throws IOException {
    List<byte[]> samples = new ArrayList<>();
    for (Object datum : new RandomData(schema, 20, 1L)) {
      var bytes = new ByteArrayOutputStream();
      new GenericDatumWriter<>(schema)
          .write(datum, EncoderFactory.get().directBinaryEncoder(bytes, null));
      samples.add(bytes.toByteArray());
    }
    return samples;
  }

  private static Object readByAvro(Schema schema, byte[] bytes) throws IOException {
    return new GenericDatumReader<>(schema)
        .read(null, DecoderFactory.get().binaryDecoder(bytes, null));
  }

  @ParameterizedTest
  @MethodSource(TYPES)
  void whatAvroWritesComesBackTheSameAndACutRecordIsRefused(Class<? extends SpecificRecord> type)
      throws IOException {
    Schema schema = AvroBinary.schemaOf(type);
    for (byte[] sample : samplesOf(schema)) {
      byte[] again = AvroBinary.encode(AvroBinary.decode(type, schema, sample, 0));
      assertThat(readByAvro(schema, again)).isEqualTo(readByAvro(schema, sample));
      assertThatThrownBy(
              () -> AvroBinary.decode(type, schema, Arrays.copyOf(sample, sample.length - 1), 0))
          .isInstanceOf(SerializationException.class);
    }
  }

  @Test
  void anArrayMayComeInBlocksThatStateTheirSize() {
    byte[] twoBlocks = {3, 4, 2, 4, 2, 6, 0};
    assertThat(
            AvroBinary.decode(ForecastRow.class, ForecastRow.getClassSchema(), twoBlocks, 0)
                .getMeansMs())
        .containsExactly(1L, 2L, 3L);
  }

  @Test
  void anEventsJsonIsItsMap() throws IOException {
    for (Topic topic : Topic.events()) {
      Schema schema = AvroBinary.schemaOf(topic.type());
      for (byte[] sample : samplesOf(schema)) {
        var event = new Event(AvroBinary.decode(topic.type(), schema, sample, 0));
        event.record().put("callbacks", List.of());
        if (event.record().hasField("params")) {
          event.record().put("params", "{\"é\": [1.50, null]}");
        }
        assertThat(event.toJson()).isEqualTo(Json.write(event.toMap()));
      }
    }
  }

  @Test
  void aLengthThatClaimsGigabytesIsABadRecordAndNotAnAllocation() {
    byte[] huge = {(byte) 0xfe, (byte) 0xff, (byte) 0xff, (byte) 0xff, 0x0e};
    for (Class<? extends SpecificRecord> type :
        List.of(PointerRow.class, VersionRow.class, ForecastRow.class)) {
      assertThatThrownBy(() -> AvroBinary.decode(type, AvroBinary.schemaOf(type), huge, 0))
          .isInstanceOf(SerializationException.class);
    }
  }
}
