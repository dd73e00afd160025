package dev.belfry.schemas;

import static java.util.Objects.requireNonNull;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.avro.Schema;
import org.apache.avro.SchemaNormalization;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.BinaryEncoder;
import org.apache.avro.io.DatumReader;
import org.apache.avro.io.Decoder;
import org.apache.avro.io.DecoderFactory;
import org.apache.avro.io.EncoderFactory;
import org.apache.avro.io.FastReaderBuilder;
import org.apache.avro.specific.SpecificData;
import org.apache.avro.specific.SpecificDatumReader;
import org.apache.avro.specific.SpecificRecord;
import org.apache.kafka.common.errors.SerializationException;
import org.jspecify.annotations.Nullable;

/** Generated records to and from Avro's plain binary encoding. */
public final class AvroBinary {
  private static final Map<Class<?>, Codec> CODECS = new ConcurrentHashMap<>();

  /** Most records fit the buffer whole. */
  private static final EncoderFactory ENCODERS = new EncoderFactory().configureBufferSize(320);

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
    // Avro does not find it by itself if it was loaded first, by a parent class loader.
    TrustedClasses.install();
  }

  private AvroBinary() {}

  public static Schema schemaOf(Class<? extends SpecificRecord> type) {
    return codecOf(type).schema;
  }

  public static byte[] encode(SpecificRecord record) {
    return encode(new byte[0], record);
  }

  public static byte[] encode(byte[] prefix, SpecificRecord record) {
    var bytes = new ByteArrayOutputStream(0);
    try {
      BinaryEncoder encoder = ENCODERS.binaryEncoder(bytes, null);
      encoder.writeFixed(prefix);
      codecOf(record.getClass()).direct.write(record, encoder);
      encoder.flush();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toByteArray();
  }

  /**
   * Reads what {@code writer} describes, from {@code offset} to the end, as today's {@code type}.
   */
  public static <T extends SpecificRecord> T decode(
      Class<T> type, Schema writer, byte[] bytes, int offset) {
    try {
      BinaryDecoder decoder =
          DecoderFactory.get().binaryDecoder(bytes, offset, bytes.length - offset, null);
      return type.cast(requireNonNull(codecOf(type).readerOf(writer).read(decoder)));
    } catch (IOException | ReflectiveOperationException | RuntimeException e) {
      throw new SerializationException(
          "the bytes are no " + type.getSimpleName() + ": " + BelfryException.describe(e));
    }
  }

  private static Codec codecOf(Class<?> type) {
    return CODECS.computeIfAbsent(type, Codec::new);
  }

  private interface Reader {
    @Nullable Object read(Decoder in) throws IOException, ReflectiveOperationException;
  }

  private static final class Codec {
    final Schema schema;
    final DirectAvroCodec direct;
    final Map<Schema, Reader> readers = new ConcurrentHashMap<>();

    Codec(Class<?> type) {
      schema = MODEL.getSchema(type);
      direct = new DirectAvroCodec(schema, MODEL);
    }

    Reader readerOf(Schema written) {
      Reader known = readers.get(written);
      return known != null ? known : readers.computeIfAbsent(written, this::newReader);
    }

    /** What another version wrote needs Avro's rules of resolution. */
    private Reader newReader(Schema written) {
      if (SchemaNormalization.toParsingForm(written)
          .equals(SchemaNormalization.toParsingForm(schema))) {
        return direct::read;
      }
      DatumReader<Object> resolving =
          schema.getNamespace().equals("dev.belfry.state")
              ? new SpecificDatumReader<>(written, schema, MODEL)
              : fastReaderOf(written);
      return in -> resolving.read(null, in);
    }

    /** It gives Avro's own lists, so it is not for the rows that the engine changes. */
    private DatumReader<Object> fastReaderOf(Schema written) {
      try {
        return new FastReaderBuilder(MODEL).createDatumReader(written, schema);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }
}
