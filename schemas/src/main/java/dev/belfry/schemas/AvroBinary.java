package dev.belfry.schemas;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.avro.Schema;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.DatumReader;
import org.apache.avro.io.DatumWriter;
import org.apache.avro.io.DecoderFactory;
import org.apache.avro.io.EncoderFactory;
import org.apache.avro.io.FastReaderBuilder;
import org.apache.avro.specific.SpecificData;
import org.apache.avro.specific.SpecificDatumReader;
import org.apache.avro.specific.SpecificDatumWriter;
import org.apache.avro.specific.SpecificRecord;
import org.apache.avro.util.ClassSecurityValidator;
import org.apache.kafka.common.errors.SerializationException;
import org.jspecify.annotations.Nullable;

/** Generated records to and from Avro's plain binary encoding. */
public final class AvroBinary {
  private static final Set<String> GENERATED_PACKAGES =
      Set.of("dev.belfry.events", "dev.belfry.commands", "dev.belfry.protocol", "dev.belfry.state");

  private static final ClassValue<Codec> CODECS =
      new ClassValue<>() {
        @Override
        protected Codec computeValue(Class<?> type) {
          return new Codec(type);
        }
      };

  /** Gives ordinary lists, since Avro's own cannot remove an item while iterating. */
  private static final SpecificData MODEL =
      new SpecificData(AvroBinary.class.getClassLoader()) {
        @Override
        public Object newArray(@Nullable Object old, int size, Schema schema) {
          return new ArrayList<>();
        }
      };

  static {
    MODEL.addLogicalTypeConversion(
        new org.apache.avro.data.TimeConversions.TimestampMillisConversion());
    // Avro refuses to load a generated class unless it is told to trust it.
    ClassSecurityValidator.setGlobal(
        ClassSecurityValidator.composite(
            ClassSecurityValidator.getGlobal(),
            type -> GENERATED_PACKAGES.contains(type.getPackageName())));
  }

  private AvroBinary() {}

  public static Schema schemaOf(Class<? extends SpecificRecord> type) {
    return CODECS.get(type).schema;
  }

  public static byte[] encode(SpecificRecord record) {
    var bytes = new ByteArrayOutputStream(256);
    encode(record, bytes);
    return bytes.toByteArray();
  }

  public static void encode(SpecificRecord record, ByteArrayOutputStream into) {
    try {
      CODECS
          .get(record.getClass())
          .writer
          .write(record, EncoderFactory.get().directBinaryEncoder(into, null));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /**
   * Reads what {@code writer} describes, from {@code offset} to the end, as today's {@code type}.
   */
  public static <T extends SpecificRecord> T decode(
      Class<T> type, Schema writer, byte[] bytes, int offset) {
    try {
      BinaryDecoder decoder =
          DecoderFactory.get().binaryDecoder(bytes, offset, bytes.length - offset, null);
      return type.cast(CODECS.get(type).readerOf(writer).read(null, decoder));
    } catch (IOException | RuntimeException e) {
      throw new SerializationException(
          "the bytes are no " + type.getSimpleName() + ": " + BelfryException.describe(e));
    }
  }

  private static final class Codec {

    final Schema schema;
    final DatumWriter<Object> writer;
    final Map<Schema, DatumReader<Object>> readers = new ConcurrentHashMap<>();

    Codec(Class<?> type) {
      schema = MODEL.getSchema(type);
      writer = new SpecificDatumWriter<>(schema, MODEL);
    }

    DatumReader<Object> readerOf(Schema written) {
      return readers.computeIfAbsent(
          written,
          key ->
              schema.getNamespace().equals("dev.belfry.state")
                  ? new SpecificDatumReader<>(key, schema, MODEL)
                  : fastReaderOf(key));
    }

    /**
     * Several times as fast, but with Avro's own lists, so not for the rows that the engine
     * changes.
     */
    private DatumReader<Object> fastReaderOf(Schema written) {
      try {
        return new FastReaderBuilder(MODEL).createDatumReader(written, schema);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }
}
