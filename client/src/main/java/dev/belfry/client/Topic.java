package dev.belfry.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.belfry.commands.Command;
import dev.belfry.commands.CommandResult;
import dev.belfry.events.CallbackFinished;
import dev.belfry.events.DagChanged;
import dev.belfry.events.DagRunStateChanged;
import dev.belfry.events.IntervalsSkipped;
import dev.belfry.events.OverrunWarning;
import dev.belfry.events.SlaMissed;
import dev.belfry.events.TaskStateChanged;
import dev.belfry.protocol.DagDefinition;
import dev.belfry.protocol.Delivery;
import dev.belfry.protocol.Dispatch;
import dev.belfry.protocol.Envelope;
import dev.belfry.protocol.LogChunk;
import dev.belfry.protocol.Marker;
import dev.belfry.protocol.Position;
import dev.belfry.protocol.Report;
import dev.belfry.protocol.Status;
import dev.belfry.schemas.BelfryException;
import dev.belfry.schemas.TopicNames;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.avro.specific.SpecificRecord;
import org.apache.avro.specific.SpecificRecordBase;
import org.apache.kafka.common.utils.Utils;
import org.jspecify.annotations.Nullable;

/** Belfry's topics. */
public enum Topic {
  DAGS(TopicNames.DAGS, null, Kind.INPUT),
  COMMANDS(TopicNames.COMMANDS, Command.class, Kind.INPUT),
  COMMAND_RESULTS(TopicNames.COMMAND_RESULTS, CommandResult.class, Kind.TRANSIENT),
  DAG_RUN_EVENTS(TopicNames.DAG_RUN_EVENTS, DagRunStateChanged.class, Kind.EVENTS),
  SLA_EVENTS(TopicNames.SLA_EVENTS, SlaMissed.class, Kind.EVENTS),
  SKIPPED_INTERVALS(TopicNames.SKIPPED_INTERVALS, IntervalsSkipped.class, Kind.EVENTS),
  OVERRUN_EVENTS(TopicNames.OVERRUN_EVENTS, OverrunWarning.class, Kind.EVENTS),
  TASK_EVENTS(TopicNames.TASK_EVENTS, TaskStateChanged.class, Kind.EVENTS),
  DAG_EVENTS(TopicNames.DAG_EVENTS, DagChanged.class, Kind.EVENTS),
  CALLBACK_EVENTS(TopicNames.CALLBACK_EVENTS, CallbackFinished.class, Kind.EVENTS),
  PROBES("probes", Marker.class, Kind.INPUT),
  INBOX("inbox", Envelope.class, Kind.WORK),
  REPORTS("reports", Report.class, Kind.WORK),
  DISPATCH("dispatch", Dispatch.class, Kind.TRANSIENT),
  CALLBACK_RETRIES("callback-retries", Delivery.class, Kind.RETRIES),
  LOGS("logs", LogChunk.class, Kind.LOGS),
  STATUS("status", Status.class, Kind.TABLE),
  DEFINITIONS("definitions", DagDefinition.class, Kind.TABLE),
  POSITIONS("positions", Position.class, Kind.SMALL_TABLE),
  /** Text, since it is what a registry is checked against. */
  SCHEMA_IDS("schema-ids", null, Kind.SMALL_TABLE);

  /** Topics of one kind are set up alike. */
  enum Kind {
    INPUT,
    WORK,
    EVENTS,
    RETRIES,
    LOGS,
    TRANSIENT,
    TABLE,
    SMALL_TABLE
  }

  /** Counts a partition's events across all event topics, so that they can be merged in order. */
  public static final String ORDER_HEADER = "belfry-order";

  /** On a DAG document, asks for a {@link CommandResult} with this id. */
  public static final String COMMAND_ID_HEADER = "command_id";

  /** On a DAG document, names the source that owns the DAG. */
  public static final String SOURCE_HEADER = "source";

  /** On a DAG document, {@code true} takes the DAG from whichever source has it. */
  public static final String TAKE_OVER_HEADER = "take-over";

  /** On a DAG document, has it rejected for this reason, which only its publisher can know. */
  public static final String FAULT_HEADER = "fault";

  /** The largest record on any topic. */
  public static final int MAX_RECORD_BYTES = 8_000_000;

  private static final Map<Class<?>, Topic> BY_TYPE =
      Arrays.stream(values())
          .filter(Topic::holdsAvro)
          .collect(Collectors.toMap(Topic::type, topic -> topic));

  private final String suffix;
  private final @Nullable Class<? extends SpecificRecordBase> type;
  private final Kind kind;

  Topic(String suffix, @Nullable Class<? extends SpecificRecordBase> type, Kind kind) {
    this.suffix = suffix;
    this.type = type;
    this.kind = kind;
  }

  public static List<Topic> events() {
    return Arrays.stream(values()).filter(Topic::holdsEvents).toList();
  }

  public static Topic of(SpecificRecord record) {
    Topic topic = BY_TYPE.get(record.getClass());
    if (topic == null) {
      throw new IllegalArgumentException("no topic holds " + record.getSchema().getName());
    }
    return topic;
  }

  /**
   * Takes an event's type in any letter case, with or without {@code _} and {@code -}, or its
   * topic.
   */
  public static Topic ofEventType(String name) {
    String bare = name.replaceAll("[-_]", "");
    return events().stream()
        .filter(
            topic ->
                topic.type().getSimpleName().equalsIgnoreCase(bare)
                    || topic.suffix.equalsIgnoreCase(name))
        .findFirst()
        .orElseThrow(
            () ->
                new BelfryException(
                    "there is no event type '"
                        + name
                        + "'; the types are "
                        + events().stream()
                            .map(topic -> topic.type().getSimpleName())
                            .collect(joining(", "))));
  }

  /** The partition that Kafka's Java producer would choose for this key. */
  public static int partitionOf(String key, int partitions) {
    return Utils.toPositive(Utils.murmur2(key.getBytes(UTF_8))) % partitions;
  }

  public boolean holdsEvents() {
    return kind == Kind.EVENTS;
  }

  public boolean holdsAvro() {
    return type != null;
  }

  public Class<? extends SpecificRecordBase> type() {
    return requireNonNull(type, suffix + " holds text");
  }

  String suffix() {
    return suffix;
  }

  Kind kind() {
    return kind;
  }
}
