package dev.belfry.model;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.datatype.jsr310.JavaTimeModule;
import dev.belfry.schemas.BelfryException;
import dev.belfry.text.InvalidValue;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.zip.Deflater;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.InflaterInputStream;
import org.apache.commons.io.output.ThresholdingOutputStream;

/**
 * The model as versioned JSON, which is how DAGs are stored and actions travel. Reading it checks
 * nothing, so a stricter parser cannot reject what was once accepted. The names of the model's
 * record components are this format.
 */
public final class StoredForm {
  private static final int VERSION = 1;

  private static final ObjectMapper MAPPER =
      JsonMapper.builder()
          .addModule(new JavaTimeModule())
          .propertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
          .defaultPropertyInclusion(
              JsonInclude.Value.construct(JsonInclude.Include.NON_NULL, JsonInclude.Include.ALWAYS))
          .disable(
              SerializationFeature.WRITE_DATES_AS_TIMESTAMPS,
              SerializationFeature.WRITE_DURATIONS_AS_TIMESTAMPS,
              SerializationFeature.FAIL_ON_EMPTY_BEANS)
          .disable(
              DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES,
              DeserializationFeature.ADJUST_DATES_TO_CONTEXT_TIME_ZONE)
          .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
          .build();

  record VersionedDag(int version, Dag dag) {}

  record VersionedAction(int version, ActionSpec action) {}

  private StoredForm() {}

  /** Compressed, since tasks repeat their defaults. */
  public static byte[] write(Dag dag) {
    var bytes = new ByteArrayOutputStream();
    var deflater = new Deflater(Deflater.BEST_SPEED);
    try (var out = new DeflaterOutputStream(bytes, deflater)) {
      MAPPER.writeValue(
          new ThresholdingOutputStream(
              Limits.NORMALIZED_BYTES,
              full -> {
                throw new IOException("too large");
              },
              stream -> out),
          new VersionedDag(VERSION, dag));
    } catch (IOException e) {
      throw new InvalidValue(
          "with default_args applied to every task, the DAG is over the limit of "
              + (Limits.NORMALIZED_BYTES >> 20)
              + " MB");
    } finally {
      deflater.end();
    }
    return bytes.toByteArray();
  }

  public static Dag readDag(byte[] stored) {
    try (var in = new InflaterInputStream(new ByteArrayInputStream(stored))) {
      VersionedDag read = MAPPER.readValue(in, VersionedDag.class);
      requireKnown(read.version());
      return read.dag();
    } catch (IOException e) {
      throw new BelfryException("cannot read a stored DAG; a newer Belfry may have written it", e);
    }
  }

  public static String write(ActionSpec action) {
    try {
      return MAPPER.writeValueAsString(new VersionedAction(VERSION, action));
    } catch (JsonProcessingException e) {
      throw new IllegalStateException(e);
    }
  }

  public static ActionSpec readAction(String json) {
    try {
      VersionedAction read = MAPPER.readValue(json, VersionedAction.class);
      requireKnown(read.version());
      return read.action();
    } catch (JsonProcessingException e) {
      throw new BelfryException(
          "cannot read the action; this worker may be older than the scheduler", e);
    }
  }

  private static void requireKnown(int version) {
    if (version != VERSION) {
      throw new BelfryException(
          "expected format version "
              + VERSION
              + ", but found "
              + version
              + "; upgrade this process");
    }
  }
}
