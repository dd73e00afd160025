package dev.belfry.callbacks;

import static java.util.Objects.requireNonNullElse;

import dev.belfry.client.Cluster;
import dev.belfry.client.Threads;
import dev.belfry.protocol.AttemptOutcome;
import dev.belfry.protocol.Delivery;
import dev.belfry.protocol.DeliveryOutcome;
import dev.belfry.protocol.DeliveryReport;
import dev.belfry.schemas.BelfryException;
import dev.belfry.schemas.Event;
import dev.belfry.text.Spelling;
import dev.belfry.worker.ActionResult;
import dev.belfry.worker.Execution;
import dev.belfry.worker.Reporter;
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
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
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

  /** One action that hangs can take only its share of the threads. */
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
    final long since = System.nanoTime();
    volatile @Nullable Execution execution;

    Work(ConsumerRecord<String, byte[]> record, Delivery delivery) {
      this.dagId = requireNonNullElse(record.key(), "");
      this.delivery = delivery;
      this.weight = RecordHandler.weightOf(record);
      this.partition = new TopicPartition(record.topic(), record.partition());
    }
  }

  /** The work of one action. */
  private record Lane(Deque<Work> waiting, Set<Work> running) {}

  private final Cluster cluster;
  private final String queue;
  private final Reporter reporter;
  private final Deliverer deliverer;
  private final Duration drain;
  private final Timer successes;
  private final Timer failures;
  private final ExecutorService threads = Executors.newCachedThreadPool(Threads.named("callback"));
  private final Map<String, Lane> lanes = new LinkedHashMap<>();
  private int unconfirmed;
  private int waiting;
  private int running;

  CallbackQueue(
      Cluster cluster, String queue, Reporter reporter, Deliverer deliverer, Duration drain) {
    this.cluster = cluster;
    this.queue = queue;
    this.reporter = reporter;
    this.deliverer = deliverer;
    this.drain = drain;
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
            .map(delivery -> new Work(record, delivery))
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
    Class<? extends SpecificRecordBase> type = cluster.topicNamed(record.topic()).type();
    SpecificRecordBase value = cluster.decodeOrSkip(record, type).orElse(null);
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
    Lane lane =
        lanes.computeIfAbsent(
            work.delivery.getCallback().getAction(),
            action -> new Lane(new ArrayDeque<>(), new HashSet<>()));
    lane.waiting().add(work);
    waiting += work.weight;
    startFrom(lane);
  }

  private void startFrom(Lane lane) {
    while (running < MAX_RUNNING
        && lane.running().size() < MAX_PER_ACTION
        && !lane.waiting().isEmpty()) {
      Work work = lane.waiting().remove();
      lane.running().add(work);
      waiting -= work.weight;
      running++;
      threads.execute(() -> run(work, lane));
    }
  }

  private void run(Work work, Lane lane) {
    try {
      long start = System.nanoTime();
      ActionResult result =
          deliverer.deliver(work.delivery, execution -> work.execution = execution);
      (result.isFailure() ? failures : successes)
          .record(System.nanoTime() - start, TimeUnit.NANOSECONDS);
      if (result.outcome() == AttemptOutcome.LOST) {
        handOver(work, Duration.ZERO);
      } else {
        report(work, Deliverer.reportOf(work.dagId, work.delivery, result));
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
      finished(work, lane);
    }
  }

  private synchronized void finished(Work work, Lane lane) {
    lane.running().remove(work);
    // To the back, so that a freed thread goes to the lane that has waited longest.
    String action = work.delivery.getCallback().getAction();
    lanes.remove(action);
    if (!lane.running().isEmpty() || !lane.waiting().isEmpty()) {
      lanes.put(action, lane);
    }
    if (running-- == MAX_RUNNING) {
      lanes.values().forEach(this::startFrom);
    } else {
      startFrom(lane);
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
      long now = System.nanoTime();
      List<Lane> slow =
          lanes.values().stream()
              .filter(
                  lane ->
                      !lane.waiting().isEmpty()
                          && lane.running().stream()
                              .allMatch(work -> now - work.since > STALE.toNanos())
                          && now - lane.waiting().getLast().since > STALE.toNanos())
              .toList();
      slow.forEach(lane -> handOverWaiting(lane, any -> true, PUT_OFF));
    }
  }

  /** Running callbacks go on. The scheduler repeats one only if its outcome never arrives. */
  @Override
  public synchronized void release(Collection<TopicPartition> partitions) {
    for (Lane lane : lanes.values()) {
      handOverWaiting(lane, work -> partitions.contains(work.partition), Duration.ZERO);
      lane.running().stream()
          .filter(work -> partitions.contains(work.partition))
          .forEach(
              work ->
                  handOver(work, PUT_OFF.plusMillis(work.delivery.getCallback().getTimeoutMs())));
    }
    Threads.waitUntil(this, () -> unconfirmed == 0, REPORT_TIMEOUT);
  }

  @Override
  public synchronized void drain() {
    lanes.values().forEach(lane -> handOverWaiting(lane, any -> true, Duration.ZERO));
    if (!Threads.waitUntil(this, () -> running == 0, drain)) {
      LOG.warn("Stopping {} that will be run again", Spelling.count(running, "callback"));
      lanes.values().stream()
          .flatMap(lane -> lane.running().stream())
          .map(work -> work.execution)
          .filter(Objects::nonNull)
          .forEach(execution -> execution.stop(AttemptOutcome.LOST, "the worker stopped"));
      Threads.waitUntil(this, () -> running == 0, REPORT_TIMEOUT);
    }
  }

  private void handOverWaiting(Lane lane, Predicate<Work> which, Duration wait) {
    List<Work> leaving = lane.waiting().stream().filter(which).toList();
    lane.waiting().removeIf(which);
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
        Deliverer.send(report, reporter)
            .thenRun(() -> work.reported.complete(null))
            .whenCompleteAsync((done, failure) -> countUnconfirmed(-1), threads);
  }

  private synchronized void countUnconfirmed(int change) {
    unconfirmed += change;
    notifyAll();
  }
}
