package dev.belfry.schemas;

import dev.belfry.events.Callback;
import dev.belfry.events.CallbackFinished;
import dev.belfry.events.DagChanged;
import dev.belfry.events.DagRunStateChanged;
import dev.belfry.events.IntervalsSkipped;
import dev.belfry.events.OverrunWarning;
import dev.belfry.events.SlaMissed;
import dev.belfry.events.TaskStateChanged;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.avro.specific.SpecificRecord;
import org.apache.avro.specific.SpecificRecordBase;
import org.jspecify.annotations.Nullable;

/** Any of Belfry's events, seen through the fields that they all have. */
public record Event(SpecificRecordBase record) {
  /** Every type of event. */
  public static final List<Class<? extends SpecificRecordBase>> TYPES =
      List.of(
          DagRunStateChanged.class,
          SlaMissed.class,
          IntervalsSkipped.class,
          OverrunWarning.class,
          TaskStateChanged.class,
          DagChanged.class,
          CallbackFinished.class);

  /** Empty if the record is no event. */
  public static Optional<Event> from(SpecificRecord record) {
    return record.getSchema().getField("event_id") == null
        ? Optional.empty()
        : Optional.of(new Event((SpecificRecordBase) record));
  }

  public String type() {
    return record.getSchema().getName();
  }

  public String id() {
    return (String) record.get("event_id");
  }

  public String dagId() {
    return (String) record.get("dag_id");
  }

  public long sequence() {
    return (Long) record.get("sequence");
  }

  public Instant occurredAt() {
    return (Instant) record.get("occurred_at");
  }

  public List<Callback> callbacks() {
    return ((List<?>) record.get("callbacks")).stream().map(Callback.class::cast).toList();
  }

  public Map<String, @Nullable Object> toMap() {
    return AvroJson.typed(record);
  }

  public String toJson() {
    return Json.write(this);
  }
}
