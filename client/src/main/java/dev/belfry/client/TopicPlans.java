package dev.belfry.client;

import static dev.belfry.client.TopicSetting.Need.INITIAL;
import static dev.belfry.client.TopicSetting.Need.REQUIRED;
import static dev.belfry.client.TopicSetting.Need.WANTED;
import static dev.belfry.client.TopicSetting.UNLIMITED;
import static dev.belfry.client.TopicSetting.atLeast;
import static dev.belfry.client.TopicSetting.exactly;
import static dev.belfry.client.TopicSetting.tuning;

import dev.belfry.schemas.BelfryException;
import dev.belfry.schemas.ClientConfig;
import dev.belfry.schemas.TopicNames;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The topics that an installation needs, and their settings. It asks nothing of Kafka. */
public final class TopicPlans {
  /** A key under this prefix is a setting for every topic. An empty value leaves it to Kafka. */
  public static final String OVERRIDES = "topic.config.";

  public static final int USUAL_REPLICAS = 3;

  /** One value for all topics would lose records on some. */
  private static final Set<String> NOT_TO_OVERRIDE =
      Set.of(
          "cleanup.policy",
          "retention.ms",
          "retention.bytes",
          "max.message.bytes",
          "message.timestamp.type");

  private static final long HOUR = Duration.ofHours(1).toMillis();
  private static final TopicSetting DELETED = exactly("cleanup.policy", "delete", REQUIRED);
  private static final TopicSetting COMPACTED = exactly("cleanup.policy", "compact", REQUIRED);

  /** A record that a broker refused for its time would fail its transaction on every try. */
  private static final List<TopicSetting> ANY_TIMESTAMP =
      List.of(
          exactly("message.timestamp.before.max.ms", Long.MAX_VALUE, WANTED),
          exactly("message.timestamp.after.max.ms", Long.MAX_VALUE, WANTED));

  /**
   * Unread input must never expire. Streams merges its inputs by timestamp, so they must all be
   * stamped by the broker's clock.
   */
  private static final List<TopicSetting> INPUT =
      List.of(
          DELETED,
          exactly("retention.ms", UNLIMITED, REQUIRED),
          exactly("retention.bytes", UNLIMITED, REQUIRED),
          exactly("message.timestamp.type", "LogAppendTime", REQUIRED));

  private record Shape(int partitions, List<TopicSetting> settings) {}

  private final ClientConfig config;
  private final TopicSetup.Options options;
  private final Map<String, Shape> shapes = new LinkedHashMap<>();

  public TopicPlans(ClientConfig config, TopicSetup.Options options) {
    this.config = config;
    this.options = options;
    checkOverrides();
    String prefix = TopicNames.prefix(config);
    for (Topic topic : Topic.values()) {
      shapes.put(
          prefix + topic.suffix(),
          new Shape(options.partitionsOf(topic), settingsOf(topic.kind())));
    }
    // Streams would create the changelogs of its stores itself, but it gives up on any refusal.
    List<TopicSetting> changelog = written(COMPACTED, tuning("segment.bytes", 32 << 20));
    shapes.put(prefix + "scheduler-intake-changelog", new Shape(1, changelog));
    shapes.put(prefix + "scheduler-state-changelog", new Shape(options.partitions(), changelog));
  }

  public List<String> names() {
    return List.copyOf(shapes.keySet());
  }

  /** Empty if that is left to the number of brokers. */
  public OptionalInt chosenReplicas() {
    if (config.get("topic.replicas").isEmpty()) {
      return OptionalInt.empty();
    }
    int replicas = config.number("topic.replicas", USUAL_REPLICAS);
    if (replicas < 1 || replicas > Short.MAX_VALUE) {
      throw new BelfryException("topic.replicas must be from 1 to the number of brokers");
    }
    return OptionalInt.of(replicas);
  }

  public TopicPlan of(String name, int replicas) {
    Shape shape = shapes.get(name);
    if (shape == null) {
      throw new IllegalArgumentException(name + " is not a topic of this installation");
    }
    // One replica may be away, but a write is never acknowledged by a single one of three.
    int inSync = Math.max(1, replicas - 1);
    List<TopicSetting> settings = new ArrayList<>();
    settings.add(
        atLeast("max.message.bytes", Topic.MAX_RECORD_BYTES, Topic.MAX_RECORD_BYTES, REQUIRED));
    settings.add(atLeast("min.insync.replicas", inSync, Math.min(2, inSync), INITIAL));
    settings.addAll(shape.settings());
    config
        .under(OVERRIDES)
        .forEach(
            (key, value) -> {
              settings.removeIf(own -> own.key().equals(key));
              if (!value.isEmpty()) {
                settings.add(exactly(key, value, REQUIRED));
              }
            });
    return new TopicPlan(name, shape.partitions(), replicas, List.copyOf(settings));
  }

  private List<TopicSetting> settingsOf(Topic.Kind kind) {
    TopicSetting anySize = tuning("retention.bytes", UNLIMITED);
    return switch (kind) {
      case INPUT -> INPUT;
      // Only a whole segment of applied input leaves the disk.
      case WORK ->
          Stream.concat(INPUT.stream(), Stream.of(tuning("segment.bytes", 64 << 20))).toList();
      case EVENTS, RETRIES ->
          written(
              DELETED,
              retention(options.eventRetention()),
              exactly("retention.bytes", UNLIMITED, INITIAL));
      case LOGS -> written(DELETED, retention(options.logRetention()), anySize);
      case TRANSIENT ->
          written(DELETED, atLeast("retention.ms", 24 * HOUR, HOUR, INITIAL), anySize);
      // Only closed segments are compacted, and readers of a table read all of it.
      case TABLE, SMALL_TABLE ->
          written(
              COMPACTED,
              atLeast("delete.retention.ms", HOUR, HOUR, INITIAL),
              tuning("segment.bytes", 8 << 20));
    };
  }

  /** For a topic whose records keep the time that their writer gave them. */
  private static List<TopicSetting> written(TopicSetting... own) {
    return Stream.concat(ANY_TIMESTAMP.stream(), Stream.of(own)).toList();
  }

  private static TopicSetting retention(@Nullable Duration time) {
    return exactly("retention.ms", time == null ? UNLIMITED : time.toMillis(), WANTED);
  }

  private void checkOverrides() {
    for (String key : config.under(OVERRIDES).keySet()) {
      if (NOT_TO_OVERRIDE.contains(key)) {
        throw new BelfryException(
            OVERRIDES
                + key
                + " cannot be set, because Belfry depends on each topic's own value. "
                + (key.startsWith("retention.")
                    ? "Use events.retention and logs.retention"
                    : "Remove it; `belfry topics` shows the values"));
      }
    }
    String segment = OVERRIDES + "segment.bytes";
    if (config
        .get(segment)
        .filter(bytes -> bytes.matches("\\d{1,9}"))
        .filter(bytes -> Integer.parseInt(bytes) < Topic.MAX_RECORD_BYTES)
        .isPresent()) {
      throw new BelfryException(
          segment + " must be at least " + Topic.MAX_RECORD_BYTES + ", to hold the largest record");
    }
  }
}
