package dev.belfry.scheduler.engine.alerts;

import static java.util.Objects.requireNonNullElse;

import dev.belfry.events.Callback;
import dev.belfry.events.CallbackFinished;
import dev.belfry.events.CallbackOutcome;
import dev.belfry.model.RetryPolicy;
import dev.belfry.protocol.DeadLetter;
import dev.belfry.protocol.Delivery;
import dev.belfry.protocol.DeliveryOutcome;
import dev.belfry.protocol.DeliveryReport;
import dev.belfry.scheduler.engine.output.EventWriter;
import dev.belfry.scheduler.engine.state.CallbackLedger;
import dev.belfry.scheduler.engine.state.DagState;
import dev.belfry.scheduler.engine.state.EntryTimer;
import dev.belfry.scheduler.engine.state.Outbox;
import dev.belfry.scheduler.engine.state.StoredCallback;
import dev.belfry.schemas.BelfryException;
import dev.belfry.schemas.Json;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What follows an attempt at a callback: one event, and a retry or a dead letter if it failed. */
public final class CallbackRetries {
  private final Instant now;
  private final Instant expiry;
  private final DagState dag;
  private final CallbackLedger ledger;
  private final Outbox outbox;
  private final EventWriter events;

  public CallbackRetries(
      Instant now,
      Instant expiry,
      DagState dag,
      CallbackLedger ledger,
      Outbox outbox,
      EventWriter events) {
    this.now = now;
    this.expiry = expiry;
    this.dag = dag;
    this.ledger = ledger;
    this.outbox = outbox;
    this.events = events;
  }

  /** Whether its event is no JSON object, so that no step could ever apply it. */
  public static boolean isGarbage(DeliveryReport report) {
    try {
      return Json.readObject(report.getDelivery().getEvent()).isEmpty();
    } catch (BelfryException e) {
      return true;
    }
  }

  public void receive(DeliveryReport report) {
    if (!dag.hasEvents()) {
      return;
    }
    Instant asked = now.plusMillis(report.getWaitMs());
    switch (report.getOutcome()) {
      // A listener's worker does its own retries, to keep the order.
      case LISTENER_FAILED -> announce(report, CallbackOutcome.RETRYING, asked);
      case SUCCESS ->
          ifNews(
              report,
              callback -> {
                callback.settle(now);
                announce(report, CallbackOutcome.SUCCESS, null);
              });
      case HANDED_OVER ->
          ifNews(
              report,
              callback -> {
                callback.revive();
                callback.timers().set(EntryTimer.CALLBACK, asked);
              });
      case FAILED, UNKNOWN -> ifNews(report, callback -> failed(callback, report));
    }
  }

  /**
   * Delivery is at least once, so an attempt may be reported twice. A repeat is news only if it has
   * succeeded where the first failed.
   */
  private void ifNews(DeliveryReport report, Consumer<StoredCallback> action) {
    StoredCallback callback = ledger.getOrAdd(report.getDelivery());
    if (!callback.isSettled()
        && (report.getDelivery().getAttempt() > callback.finishedAttempts()
            || report.getOutcome() == DeliveryOutcome.SUCCESS)) {
      action.accept(callback);
    }
  }

  private void failed(StoredCallback callback, DeliveryReport report) {
    Callback spec = report.getDelivery().getCallback();
    callback.noteFailure(report.getDelivery());
    int retry = callback.countedAttempts();
    if (retry <= spec.getRetries() && !report.getPermanent()) {
      var policy =
          new RetryPolicy(
              spec.getRetries(),
              Duration.ofMillis(spec.getRetryDelayMs()),
              spec.getRetryBackoff(),
              Duration.ofMillis(spec.getMaxRetryDelayMs()));
      Instant due = now.plus(policy.delayBefore(retry, Duration.ofMillis(report.getWaitMs())));
      callback.timers().set(EntryTimer.CALLBACK, due);
      announce(report, CallbackOutcome.RETRYING, due);
    } else {
      callback.makeDead(
          new DeadLetter(report.getDelivery(), requireNonNullElse(report.getError(), ""), now),
          expiry);
      announce(report, CallbackOutcome.DEAD, null);
    }
  }

  /** Its timer has fired. */
  public void due(String id) {
    StoredCallback callback = ledger.get(id);
    if (callback.isSettled() || callback.isDead()) {
      callback.delete();
    } else {
      sendAgain(callback);
    }
  }

  /** Sends a dead letter again, with all its retries anew. */
  public void retry(StoredCallback letter) {
    letter.revive();
    letter.renewRetries();
    sendAgain(letter);
  }

  /** A report of it may yet be repeated, so its row stays for a while. */
  public void discard(StoredCallback letter) {
    letter.settle(now);
  }

  private void sendAgain(StoredCallback callback) {
    Delivery last = callback.lastDelivery();
    outbox.emit(
        new Delivery(
            last.getCallbackId(),
            last.getEvent(),
            last.getCallback(),
            callback.finishedAttempts() + 1,
            last.getProgress()));
  }

  private void announce(DeliveryReport report, CallbackOutcome outcome, @Nullable Instant retryAt) {
    Delivery delivery = report.getDelivery();
    Map<String, @Nullable Object> source = Json.readObject(delivery.getEvent());
    var event = new CallbackFinished();
    event.setCallbackId(delivery.getCallbackId());
    event.setCallback(delivery.getCallback().getName());
    event.setIndex(delivery.getCallback().getIndex());
    event.setSourceEventId(String.valueOf(source.get("event_id")));
    event.setSourceEventType(String.valueOf(source.get("type")));
    event.setRunId(source.get("run_id") instanceof String runId ? runId : null);
    event.setTaskId(source.get("task_id") instanceof String taskId ? taskId : null);
    event.setAttempt(delivery.getAttempt());
    event.setOutcome(outcome);
    event.setError(report.getError());
    event.setRetryAt(retryAt);
    events.emit(event);
  }
}
