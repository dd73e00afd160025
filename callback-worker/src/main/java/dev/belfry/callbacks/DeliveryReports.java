package dev.belfry.callbacks;

import static java.util.Objects.requireNonNullElse;

import dev.belfry.events.Callback;
import dev.belfry.protocol.Delivery;
import dev.belfry.protocol.DeliveryOutcome;
import dev.belfry.protocol.DeliveryReport;
import dev.belfry.schemas.Json;
import dev.belfry.worker.ActionResult;
import dev.belfry.worker.ReportSender;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Tells the scheduler how an attempt at a callback or a listener ended. */
final class DeliveryReports {
  private DeliveryReports() {}

  static DeliveryReport of(String dagId, Delivery delivery, ActionResult result) {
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
  static CompletableFuture<Void> send(DeliveryReport report, ReportSender reporter) {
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
}
