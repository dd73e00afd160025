package dev.belfry.callbacks;

import static java.util.Objects.requireNonNullElse;

import dev.belfry.events.Callback;
import dev.belfry.model.template.ContextNames;
import dev.belfry.model.text.EventWords;
import dev.belfry.protocol.Delivery;
import dev.belfry.protocol.DeliveryOutcome;
import dev.belfry.protocol.DeliveryReport;
import dev.belfry.schemas.Json;
import dev.belfry.worker.ActionResult;
import dev.belfry.worker.ActionRunner;
import dev.belfry.worker.Execution;
import dev.belfry.worker.Reporter;
import dev.belfry.worker.Work;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Runs one attempt at a callback, with the same context for every kind of event. */
public record Deliverer(ActionRunner runner, Consumer<String> output) {
  private static final int MAX_LINE_CHARS = 4000;

  /**
   * @param started is given the handle by which the attempt can be stopped
   */
  ActionResult deliver(Delivery delivery, Consumer<Execution> started) {
    Callback callback = delivery.getCallback();
    var line = new StringBuilder();
    var execution =
        new Execution(
            Duration.ofMillis(callback.getTimeoutMs()),
            null,
            Duration.ofSeconds(2),
            text -> print(line, text));
    started.accept(execution);
    ActionResult result =
        runner.run(
            new Work(
                callback.getAction(),
                () -> valuesOf(delivery),
                delivery.getCallbackId(),
                delivery.getProgress()),
            execution);
    print(line, "\n");
    return result;
  }

  static DeliveryReport reportOf(String dagId, Delivery delivery, ActionResult result) {
    return new DeliveryReport(
        dagId,
        result.isFailure() ? after(delivery, result) : withoutPayload(delivery),
        result.isFailure() ? DeliveryOutcome.FAILED : DeliveryOutcome.SUCCESS,
        result.error(),
        result.retry().after().toMillis(),
        result.retry().isFutile());
  }

  /**
   * Completes once Kafka has the report. One that is too large for it becomes a dead letter, which
   * says so.
   */
  static CompletableFuture<Void> send(DeliveryReport report, Reporter reporter) {
    return reporter
        .send(report.getDagId(), report)
        .exceptionallyComposeAsync(
            failure -> {
              Delivery bare = withoutPayload(report.getDelivery());
              bare.setCallback(
                  Callback.newBuilder(bare.getCallback()).setAction("").setContext("{}").build());
              boolean succeeded = report.getOutcome() == DeliveryOutcome.SUCCESS;
              return reporter.send(
                  report.getDagId(),
                  new DeliveryReport(
                      report.getDagId(),
                      bare,
                      succeeded ? DeliveryOutcome.SUCCESS : DeliveryOutcome.FAILED,
                      succeeded
                          ? null
                          : requireNonNullElse(report.getError(), "it had to be put off")
                              + "; it is too large to be tried again",
                      0L,
                      true));
            });
  }

  /**
   * For reporting a success. Nothing will be sent again, so the scheduler needs only to know which
   * event it was.
   */
  private static Delivery withoutPayload(Delivery delivery) {
    Map<String, @Nullable Object> event = Json.readObject(delivery.getEvent());
    event.keySet().retainAll(Set.of("event_id", "type", "run_id", "task_id"));
    return new Delivery(
        delivery.getCallbackId(),
        Json.write(event),
        delivery.getCallback(),
        delivery.getAttempt(),
        List.of());
  }

  /** For reporting a failure, so that the next attempt goes on from where this one stopped. */
  static Delivery after(Delivery delivery, ActionResult result) {
    return new Delivery(
        delivery.getCallbackId(),
        delivery.getEvent(),
        delivery.getCallback(),
        delivery.getAttempt(),
        result.retry().progress());
  }

  private void print(StringBuilder line, String text) {
    for (int at = 0; at < text.length(); at++) {
      char letter = text.charAt(at);
      if (letter != '\n') {
        line.append(letter);
      }
      if ((letter == '\n' && !line.isEmpty()) || line.length() == MAX_LINE_CHARS) {
        output.accept(line.toString());
        line.setLength(0);
      }
    }
  }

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
