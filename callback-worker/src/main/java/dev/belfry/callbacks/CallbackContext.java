package dev.belfry.callbacks;

import static java.util.Objects.requireNonNullElse;

import dev.belfry.model.template.ContextNames;
import dev.belfry.model.text.EventWords;
import dev.belfry.protocol.Delivery;
import dev.belfry.schemas.Json;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The values that a callback's templates see, the same for every kind of event. */
final class CallbackContext {
  private CallbackContext() {}

  /** Every name is there for every event, as null where it does not apply. */
  static Map<String, @Nullable Object> valuesOf(Delivery delivery) {
    Map<String, @Nullable Object> event = Json.readObject(delivery.getEvent());
    var words = new EventWords(event);
    Map<String, @Nullable Object> values = new HashMap<>();
    ContextNames.FOR_CALLBACKS.forEach(name -> values.put(name, event.get(name)));
    values.keySet().removeAll(ContextNames.OF_THE_WORKER);
    values.put("params", requireNonNullElse(event.get("params"), Map.of()));
    values.put("outputs", Map.of());
    Json.readObject(delivery.getCallback().getContext())
        .forEach(
            (name, value) -> {
              if (name.equals("params") || name.equals("outputs") || !values.containsKey(name)) {
                values.put(name, value);
              }
            });
    if (event.get("skipped_range") instanceof Map<?, ?> range) {
      values.put("data_interval_start", range.get("start"));
      values.put("data_interval_end", range.get("end"));
    }
    Stream.of("logical_date", "last_skipped")
        .filter(words::has)
        .findFirst()
        .ifPresent(
            date ->
                values.putAll(ContextNames.dates(Instant.parse(words.text(date)), words.zone())));
    if (!event.containsKey("dagrun_state")) {
      values.put("dagrun_state", runStateOf(words));
    }
    values.put("reason", reasonOf(words));
    values.put("event", event);
    return values;
  }

  private static @Nullable String runStateOf(EventWords event) {
    return switch (event.text("type")) {
      case "DagRunStateChanged" -> event.text("state");
      case "OverrunWarning" -> "running";
      default -> null;
    };
  }

  /** For a callback, its key without {@code on_} and {@code _callback}. */
  private static String reasonOf(EventWords event) {
    return switch (event.text("type")) {
      case "SlaMissed" -> "sla_miss";
      case "IntervalsSkipped" -> "skipped_intervals";
      case "OverrunWarning" -> event.text("kind");
      case "DagChanged" -> event.text("change");
      case "CallbackFinished" -> event.text("outcome");
      default ->
          switch (event.text("state")) {
            case "failed" -> "failure";
            case "up_for_retry" -> "retry";
            case "running" -> event.has("task_id") ? "execute" : "running";
            default -> event.text("state");
          };
    };
  }
}
