package dev.belfry.scheduler.engine;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.belfry.events.Callback;
import dev.belfry.events.CallbackFinished;
import dev.belfry.events.CallbackOutcome;
import dev.belfry.model.RetryPolicy;
import dev.belfry.protocol.DeadLetter;
import dev.belfry.protocol.Delivery;
import dev.belfry.protocol.DeliveryOutcome;
import dev.belfry.protocol.DeliveryReport;
import dev.belfry.schemas.BelfryException;
import dev.belfry.schemas.CommandClient;
import dev.belfry.schemas.Json;
import dev.belfry.schemas.Wrappers;
import dev.belfry.state.CallbackRow;
import dev.belfry.state.PointerRow;
import dev.belfry.state.TimerKind;
import dev.belfry.text.Spelling;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What becomes of a callback after an attempt: one event for it, and a retry or a dead letter if it
 * failed.
 */
final class CallbackRetries {

  private static final int MAX_DROPPED = 200;

  private final Step step;

  CallbackRetries(Step step) {
    this.step = step;
  }

  void report(DeliveryReport report) {
    Delivery delivery = report.getDelivery();
    if (step.dag.getSequence() == 0) {
      return;
    }
    if (report.getOutcome() == DeliveryOutcome.LISTENER_FAILED) {
      finished(report, CallbackOutcome.RETRYING, step.now.plusMillis(report.getWaitMs()));
      return;
    }
    String id = delivery.getCallbackId();
    CallbackRow row =
        step.table.getOrAdd(
            Keys.callback(id),
            CallbackRow.class,
            () -> new CallbackRow(0, 0, false, delivery, new HashMap<>()));
    // A repeat of an attempt that failed can still succeed, and then there is no need for another.
    boolean isNews =
        delivery.getAttempt() > row.getFinishedAttempts()
            || report.getOutcome() == DeliveryOutcome.SUCCESS;
    if (row.getDelivery() == null || !isNews) {
      return;
    }
    switch (report.getOutcome()) {
      case SUCCESS -> {
        settle(id, row);
        finished(report, CallbackOutcome.SUCCESS, null);
      }
      case HANDED_OVER -> {
        revive(id, row);
        step.timers.set(
            timersOf(id, row), TimerKind.CALLBACK, step.now.plusMillis(report.getWaitMs()));
      }
      default -> failed(id, row, report);
    }
  }

  private void failed(String id, CallbackRow row, DeliveryReport report) {
    Callback callback = report.getDelivery().getCallback();
    revive(id, row);
    row.setDelivery(report.getDelivery());
    row.setFinishedAttempts(report.getDelivery().getAttempt());
    int retry = row.getFinishedAttempts() - row.getForgivenAttempts();
    if (retry <= callback.getRetries() && !report.getPermanent()) {
      var policy =
          new RetryPolicy(
              callback.getRetries(),
              Duration.ofMillis(callback.getRetryDelayMs()),
              callback.getRetryBackoff(),
              Duration.ofMillis(callback.getMaxRetryDelayMs()));
      Instant due = step.now.plus(policy.delayBefore(retry, Duration.ofMillis(report.getWaitMs())));
      step.timers.set(timersOf(id, row), TimerKind.CALLBACK, due);
      finished(report, CallbackOutcome.RETRYING, due);
    } else {
      expire(id, row);
      row.setDead(true);
      step.table.put(Keys.DEAD_LETTERS + id, new PointerRow(id));
      step.emit(
          Wrappers.status(
              step.dagId,
              Keys.DEAD_LETTERS + id,
              new DeadLetter(
                  report.getDelivery(), requireNonNullElse(report.getError(), ""), step.now)));
      finished(report, CallbackOutcome.DEAD, null);
    }
  }

  /** Dead letters of format 0 have no timers of their own, so they get one for all. */
  void expireOldLetters() {
    if (!step.table.under(Keys.DEAD_LETTERS, 1, PointerRow.class).isEmpty()) {
      step.timers.once(
          TimerKind.OLD_LETTERS,
          step.now.plus(step.engine.settings.runRetention()),
          Keys.DEAD_LETTERS);
    }
  }

  void dropOldLetters(String fromKey) {
    NavigableMap<String, PointerRow> letters =
        step.table.range(
            fromKey, Keys.endOf(Keys.DEAD_LETTERS), false, MAX_DROPPED, PointerRow.class);
    letters.values().stream()
        .map(PointerRow::getTo)
        .filter(
            id ->
                requireNonNull(step.table.get(Keys.callback(id), CallbackRow.class))
                    .getTimers()
                    .isEmpty())
        .forEach(this::due);
    if (letters.size() == MAX_DROPPED) {
      step.timers.once(TimerKind.OLD_LETTERS, step.now, letters.lastKey() + " ");
    }
  }

  static boolean isGarbage(DeliveryReport report) {
    try {
      return Json.readObject(report.getDelivery().getEvent()).isEmpty();
    } catch (BelfryException e) {
      return true;
    }
  }

  private void expire(String id, CallbackRow row) {
    step.timers.set(
        timersOf(id, row), TimerKind.CALLBACK, step.now.plus(step.engine.settings.runRetention()));
  }

  void due(String id) {
    CallbackRow row = requireNonNull(step.table.get(Keys.callback(id), CallbackRow.class));
    if (row.getDelivery() == null || row.getDead()) {
      revive(id, row);
      step.table.delete(Keys.callback(id));
    } else {
      sendAgain(row);
    }
  }

  /** Retries one dead letter, or the DAG's first thousand, each with all its retries anew. */
  Answer retryDead(@Nullable String only) {
    return takeDead(
        only,
        (id, row) -> {
          revive(id, row);
          row.setForgivenAttempts(row.getFinishedAttempts());
          sendAgain(row);
        },
        letters -> Answer.applied("sent", "send", letters + " again"));
  }

  /** Its row stays for a while, so that a repeated report does not bring it back. */
  Answer discardDead(@Nullable String only) {
    return takeDead(only, this::settle, letters -> Answer.applied("discarded", "discard", letters));
  }

  private void settle(String id, CallbackRow row) {
    revive(id, row);
    row.setDelivery(null);
    step.timers.set(timersOf(id, row), TimerKind.CALLBACK, step.now.plus(Memories.SPAN));
  }

  private Answer takeDead(
      @Nullable String only,
      BiConsumer<String, CallbackRow> action,
      Function<String, Answer> wording) {
    List<String> ids =
        only != null
            ? Stream.ofNullable(step.table.get(Keys.DEAD_LETTERS + only, PointerRow.class))
                .map(PointerRow::getTo)
                .toList()
            : step
                .table
                .under(Keys.DEAD_LETTERS, CommandClient.MAX_DETAILS, PointerRow.class)
                .values()
                .stream()
                .map(PointerRow::getTo)
                .toList();
    String which = ids.size() == CommandClient.MAX_DETAILS ? "the first " : "";
    List<Integer> attempts = new ArrayList<>();
    for (String id : ids) {
      CallbackRow row = requireNonNull(step.table.get(Keys.callback(id), CallbackRow.class));
      attempts.add(row.getFinishedAttempts());
      action.accept(id, row);
    }
    return ids.isEmpty()
        ? Answer.unchanged(
            step.dagId + " has no " + (only == null ? "dead letters" : "dead letter " + only))
        : wording
            .apply(which + Spelling.count(ids.size(), "dead letter") + " of " + step.dagId)
            .with(ids)
            .restingOn(ids, attempts);
  }

  private void sendAgain(CallbackRow row) {
    Delivery last = requireNonNull(row.getDelivery());
    step.emit(
        new Delivery(
            last.getCallbackId(),
            last.getEvent(),
            last.getCallback(),
            row.getFinishedAttempts() + 1,
            last.getProgress()));
  }

  private void revive(String id, CallbackRow row) {
    if (row.getDead()) {
      row.setDead(false);
      step.timers.cancel(timersOf(id, row), TimerKind.CALLBACK);
      step.table.delete(Keys.DEAD_LETTERS + id);
      step.emit(Wrappers.status(step.dagId, Keys.DEAD_LETTERS + id, null));
    }
  }

  private void finished(DeliveryReport report, CallbackOutcome outcome, @Nullable Instant retryAt) {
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
    step.events.emit(event, List.of());
  }

  private static Timers.Owner timersOf(String id, CallbackRow row) {
    return new Timers.Owner(row.getTimers(), "", id);
  }
}
