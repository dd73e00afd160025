package dev.belfry.model;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.core.JsonParser;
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
import java.nio.ByteBuffer;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.Deflater;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.InflaterInputStream;
import org.apache.commons.io.output.ThresholdingOutputStream;

/**
 * The model as versioned JSON, which is how DAGs are stored and actions travel. Reading it checks
 * no value, so a stricter parser cannot reject what was once accepted, but it ignores no key. The
 * names of the model's record components are this format.
 */
public final class StoredForm {
  /**
   * The highest feature level that this release can run. Each DAG and action is written with the
   * lowest level that it needs, so that an older process refuses only what it would get wrong.
   */
  public static final int LEVEL = 3;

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
          .disable(DeserializationFeature.ADJUST_DATES_TO_CONTEXT_TIME_ZONE)
          .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
          .build();

  /** The level comes first, so that it is checked before anything that it would explain. */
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
          new VersionedDag(levelOf(dag), dag));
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

  public static Dag readDag(ByteBuffer stored) {
    byte[] bytes = new byte[stored.remaining()];
    stored.duplicate().get(bytes);
    return readDag(bytes);
  }

  public static Dag readDag(byte[] stored) {
    try (var in = new InflaterInputStream(new ByteArrayInputStream(stored))) {
      return read(MAPPER.createParser(in), Dag.class);
    } catch (IOException e) {
      throw new BelfryException("it is damaged, or a newer Belfry has written it", e);
    }
  }

  public static String write(ActionSpec action) {
    try {
      return MAPPER.writeValueAsString(new VersionedAction(levelOf(action), action));
    } catch (JsonProcessingException e) {
      throw new IllegalStateException(e);
    }
  }

  public static ActionSpec readAction(String json) {
    try {
      return read(MAPPER.createParser(json), ActionSpec.class);
    } catch (IOException e) {
      throw new BelfryException(
          "cannot read the action; this worker may be older than the scheduler", e);
    }
  }

  private static <T> T read(JsonParser parser, Class<T> type) throws IOException {
    try (parser) {
      parser.nextToken();
      parser.nextValue();
      if (parser.getIntValue() > LEVEL) {
        throw new BelfryException(
            "it needs feature level %d, and this process has only %d; upgrade it"
                .formatted(parser.getIntValue(), LEVEL));
      }
      parser.nextValue();
      return MAPPER.readValue(parser, type);
    }
  }

  private static int levelOf(Dag dag) {
    if (dag.tasks().stream().anyMatch(task -> task.priority() != 0)) {
      return 3;
    }
    Stream<Job> callbacks =
        Stream.concat(Stream.of(dag.callbacks()), dag.tasks().stream().map(Task::callbacks))
            .flatMap(byHook -> byHook.values().stream())
            .flatMap(List::stream);
    return Stream.concat(dag.tasks().stream().map(Task::job), callbacks)
        .mapToInt(job -> levelOf(job.action()))
        .max()
        .orElse(1);
  }

  private static int levelOf(ActionSpec action) {
    boolean needsTwo =
        (action instanceof ActionSpec.Shell shell && !shell.fatalExits().isEmpty())
            || (action instanceof ActionSpec.Http http
                && (http.followRedirects() || !http.outputs().isEmpty()));
    return needsTwo ? 2 : 1;
  }
}
