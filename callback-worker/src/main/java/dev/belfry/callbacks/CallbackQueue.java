package dev.belfry.callbacks;

import static java.util.Objects.requireNonNullElse;

import dev.belfry.protocol.AttemptOutcome;
import dev.belfry.protocol.Delivery;
import dev.belfry.protocol.DeliveryOutcome;
import dev.belfry.protocol.DeliveryReport;
import dev.belfry.schemas.BelfryException;
import dev.belfry.schemas.Event;
import dev.belfry.text.Spelling;
import dev.belfry.worker.ActionResult;
import dev.belfry.worker.Execution;
import dev.belfry.worker.ReportSender;
import dev.belfry.worker.WorkerClock;
import io.micrometer.core.instrument.Metrics;
import io.micrometer.core.instrument.Timer;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import org.apache.avro.specific.SpecificRecordBase;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs the callbacks of one queue, many at once. Each outcome is reported before its record is
 * done. Work that it cannot keep is handed to the scheduler, which brings it back on the retry
 * topic.
 */
final class CallbackQueue implements RecordHandler {
  private static final Logger LOG = LoggerFactory.getLogger(CallbackQueue.class);

  /** An action may hang. So each can take only its share of the threads. */
  private static final int MAX_PER_ACTION = 64;

  private static final int MAX_RUNNING = 512;
  private static final int MAX_WAITING = 4000;

  /**
   * Work that has kept the queue full for this long is put off, so that other callbacks get
   * through.
   */
  private static final Duration STALE = Duration.ofSeconds(1);

  private static final Duration PUT_OFF = Duration.ofSeconds(30);
  private static final Duration REPORT_TIMEOUT = Duration.ofSeconds(10);

  private static final class Work {
    final String dagId;
    final Delivery delivery;
    final TopicPartition partition;
    final int weight;
    final CompletableFuture<Void> reported = new CompletableFuture<>();
    final long since;
    volatile @Nullable Execution execution;

    Work(ConsumerRecord<String, byte[]> record, Delivery delivery, long since) {
      this.since = since;
      this.dagId = requireNonNullElse(record.key(), "");
      this.delivery = delivery;
      this.weight = RecordHandler.weightOf(record);
      this.partition = new TopicPartition(record.topic(), record.partition());
    }
  }

  /** The callbacks that have the same action. */
  private record ActionQueue(Deque<Work> waiting, Set<Work> running) {}

  private final RecordDecoder decoder;
  private final String queue;
  private final ReportSender reporter;
  private final Deliverer deliverer;
  private final Duration drain;
  private final Timer successes;
  private final Timer failures;
  private final Executor threads;
  private final WorkerClock clock;
  private final Map<String, ActionQueue> byAction = new LinkedHashMap<>();
  private int unconfirmed;
  private int waiting;
  private int running;

  CallbackQueue(
      RecordDecoder decoder,
      String queue,
      ReportSender reporter,
      Deliverer deliverer,
      Duration drain,
      Executor threads,
      WorkerClock clock) {
    this.decoder = decoder;
    this.queue = queue;
    this.reporter = reporter;
    this.deliverer = deliverer;
    this.drain = drain;
    this.threads = threads;
    this.clock = clock;
    this.successes = Metrics.timer("belfry.callback.attempts", "queue", queue, "result", "success");
    this.failures = Metrics.timer("belfry.callback.attempts", "queue", queue, "result", "failure");
  }

  @Override
  public void accept(ConsumerRecord<String, byte[]> record, Runnable done) {
    List<Delivery> deliveries = deliveriesIn(record);
    if (deliveries.isEmpty()) {
      done.run();
      return;
    }
    List<Work> works =
        deliveries.stream()
            .filter(delivery -> delivery.getCallback().getQueue().equals(queue))
            .map(delivery -> new Work(record, delivery, clock.nanoTime()))
            .toList();
    var unused =
        CompletableFuture.allOf(
                works.stream().map(work -> work.reported).toArray(CompletableFuture[]::new))
            .thenRun(done);
    works.forEach(this::add);
  }

  @Override
  public boolean needsSequence() {
    return false;
  }

  private List<Delivery> deliveriesIn(ConsumerRecord<String, byte[]> record) {
    SpecificRecordBase value = decoder.decode(record).orElse(null);
    if (value instanceof Delivery retry) {
      return List.of(retry);
    }
    Event event = value == null ? null : new Event(value);
    if (event == null || event.callbacks().isEmpty()) {
      return List.of();
    }
    String json = event.toJson();
    return event.callbacks().stream()
        .map(
            callback ->
                new Delivery(event.id() + "-" + callback.getIndex(), json, callback, 1, List.of()))
        .toList();
  }

  private synchronized void add(Work work) {
    ActionQueue action =
        byAction.computeIfAbsent(
            work.delivery.getCallback().getAction(),
            key -> new ActionQueue(new ArrayDeque<>(), new HashSet<>()));
    action.waiting().add(work);
    waiting += work.weight;
    startFrom(action);
  }

  private void startFrom(ActionQueue action) {
    while (running < MAX_RUNNING
        && action.running().size() < MAX_PER_ACTION
        && !action.waiting().isEmpty()) {
      Work work = action.waiting().remove();
      action.running().add(work);
      waiting -= work.weight;
      running++;
      threads.execute(() -> run(work, action));
    }
  }

  private void run(Work work, ActionQueue action) {
    try {
      long start = clock.nanoTime();
      ActionResult result =
          deliverer.deliver(work.delivery, execution -> work.execution = execution);
      (result.isFailure() ? failures : successes)
          .record(clock.nanoTime() - start, TimeUnit.NANOSECONDS);
      if (result.outcome() == AttemptOutcome.LOST) {
        handOver(work, Duration.ZERO);
      } else {
        report(work, DeliveryReports.of(work.dagId, work.delivery, result));
      }
    } catch (RuntimeException e) {
      // Without a report, the record would hold its partition's offset for ever.
      LOG.error("A callback of {} broke off", work.dagId, e);
      report(
          work,
          new DeliveryReport(
              work.dagId,
              work.delivery,
              DeliveryOutcome.FAILED,
              "the worker failed: " + BelfryException.describe(e),
              0L,
              false));
    } finally {
      finished(work, action);
    }
  }

  private synchronized void finished(Work work, ActionQueue action) {
    action.running().remove(work);
    // To the back, so that a freed thread goes to the action that has waited longest.
    String key = work.delivery.getCallback().getAction();
    byAction.remove(key);
    if (!action.running().isEmpty() || !action.waiting().isEmpty()) {
      byAction.put(key, action);
    }
    if (running-- == MAX_RUNNING) {
      byAction.values().forEach(this::startFrom);
    } else {
      startFrom(action);
    }
    notifyAll();
  }

  @Override
  public synchronized boolean isFull() {
    return waiting >= MAX_WAITING;
  }

  @Override
  public synchronized void lookAfter() {
    if (isFull()) {
      long now = clock.nanoTime();
      List<ActionQueue> slow =
          byAction.values().stream()
              .filter(
                  action ->
                      !action.waiting().isEmpty()
                          && action.running().stream()
                              .allMatch(work -> now - work.since > STALE.toNanos())
                          && now - action.waiting().getLast().since > STALE.toNanos())
              .toList();
      slow.forEach(action -> handOverWaiting(action, any -> true, PUT_OFF));
    }
  }

  /** Running callbacks go on. The scheduler repeats one only if its outcome never arrives. */
  @Override
  public synchronized void release(Collection<TopicPartition> partitions) {
    for (ActionQueue action : byAction.values()) {
      handOverWaiting(action, work -> partitions.contains(work.partition), Duration.ZERO);
      action.running().stream()
          .filter(work -> partitions.contains(work.partition))
          .forEach(
              work ->
                  handOver(work, PUT_OFF.plusMillis(work.delivery.getCallback().getTimeoutMs())));
    }
    clock.waitUntil(this, () -> unconfirmed == 0, REPORT_TIMEOUT);
  }

  @Override
  public synchronized void drain() {
    byAction.values().forEach(action -> handOverWaiting(action, any -> true, Duration.ZERO));
    if (!clock.waitUntil(this, () -> running == 0, drain)) {
      LOG.warn("Stopping {} that will be run again", Spelling.count(running, "callback"));
      byAction.values().stream()
          .flatMap(action -> action.running().stream())
          .map(work -> work.execution)
          .filter(Objects::nonNull)
          .forEach(execution -> execution.stop(AttemptOutcome.LOST, "the worker stopped"));
      clock.waitUntil(this, () -> running == 0, REPORT_TIMEOUT);
    }
  }

  private void handOverWaiting(ActionQueue action, Predicate<Work> which, Duration wait) {
    List<Work> leaving = action.waiting().stream().filter(which).toList();
    action.waiting().removeIf(which);
    waiting -= leaving.stream().mapToInt(work -> work.weight).sum();
    leaving.forEach(work -> handOver(work, wait));
  }

  private void handOver(Work work, Duration wait) {
    report(
        work,
        new DeliveryReport(
            work.dagId, work.delivery, DeliveryOutcome.HANDED_OVER, null, wait.toMillis(), false));
  }

  private void report(Work work, DeliveryReport report) {
    countUnconfirmed(1);
    var unused =
        DeliveryReports.send(report, reporter)
            .thenRun(() -> work.reported.complete(null))
            .whenCompleteAsync((done, failure) -> countUnconfirmed(-1), threads);
  }

  private synchronized void countUnconfirmed(int change) {
    unconfirmed += change;
    notifyAll();
  }
}
