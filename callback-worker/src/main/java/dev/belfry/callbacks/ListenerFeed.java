package dev.belfry.callbacks;

import dev.belfry.events.CallbackFinished;
import dev.belfry.model.text.Durations;
import dev.belfry.protocol.DeliveryOutcome;
import dev.belfry.protocol.DeliveryReport;
import dev.belfry.schemas.Cluster;
import dev.belfry.schemas.Event;
import dev.belfry.schemas.Threads;
import dev.belfry.worker.Reporter;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Gives a listener its events on one thread, in order. An event that fails holds back only its own
 * DAG's events of that topic.
 */
final class ListenerFeed implements RecordHandler {
  private static final Logger LOG = LoggerFactory.getLogger(ListenerFeed.class);
  private static final int MOST_BUFFERED = 10_000;
  private static final Duration CALL_PATIENCE = Duration.ofSeconds(30);
  private static final Duration IDLE = Duration.ofSeconds(5);

  private record Item(Event event, TopicPartition partition, int weight, Runnable done) {
    List<Object> lane() {
      return List.of(partition, event.dagId());
    }
  }

  /** A DAG's events behind one that has failed. */
  private static final class Blocked {
    final Deque<Item> items = new ArrayDeque<>();
    int failures;
    long retryAt;
  }

  private final Cluster cluster;
  private final Subscription listener;
  private final Reporter reporter;
  private final Deque<Item> fresh = new ArrayDeque<>();
  private final Map<List<Object>, Blocked> blocked = new HashMap<>();
  private final CompletableFuture<Void> ended;
  private @Nullable Item current;
  private long currentSince;
  private boolean warnedOfCurrent;

  /**
   * After a retry, other events go first for as long as it took, so that slow failures starve none.
   */
  private long freshFirstUntil = System.nanoTime();

  private int buffered;
  private boolean currentReleased;
  private boolean closing;

  ListenerFeed(Cluster cluster, Subscription listener, Reporter reporter) {
    this.cluster = cluster;
    this.listener = listener;
    this.reporter = reporter;
    this.ended = Threads.start("listener-" + listener.name(), this::run);
  }

  @Override
  public void accept(ConsumerRecord<String, byte[]> record, Runnable done) {
    cluster
        .decodePatiently(record, cluster.topicNamed(record.topic()).type())
        .map(Event::new)
        .filter(listener::wants)
        .ifPresentOrElse(
            event ->
                add(
                    new Item(
                        event,
                        new TopicPartition(record.topic(), record.partition()),
                        RecordHandler.weightOf(record),
                        done)),
            done);
  }

  private synchronized void add(Item item) {
    fresh.add(item);
    buffered += item.weight();
    notifyAll();
  }

  private void run() {
    try (Subscription.Receiver receiver = listener.receiver()) {
      for (Item item = next(); item != null; item = next()) {
        int attempt = failuresOf(item) + 1;
        Optional<Subscription.Failure> failure = receiver.receive(item.event(), attempt);
        // A plugin may leave the flag set, and nothing else interrupts this thread.
        Thread.interrupted();
        finished(item, attempt, failure.orElse(null));
      }
    }
  }

  /** Null once the feed is closing. */
  private synchronized @Nullable Item next() {
    while (!closing && current == null) {
      Blocked soonest =
          blocked.values().stream()
              .min(Comparator.comparingLong(lane -> lane.retryAt))
              .orElse(null);
      Duration untilRetry =
          soonest == null ? IDLE : Duration.ofNanos(soonest.retryAt - System.nanoTime());
      if (soonest != null
          && untilRetry.isNegative()
          && (fresh.isEmpty() || System.nanoTime() - freshFirstUntil > 0)) {
        current = soonest.items.getFirst();
      } else if (Threads.waitUntil(this, () -> closing || !fresh.isEmpty(), untilRetry)
          && !closing) {
        Item item = fresh.remove();
        Blocked lane = blocked.get(item.lane());
        if (lane == null) {
          current = item;
        } else {
          lane.items.add(item);
        }
      }
    }
    currentReleased = false;
    currentSince = System.nanoTime();
    warnedOfCurrent = false;
    return current;
  }

  private synchronized int failuresOf(Item item) {
    return Optional.ofNullable(blocked.get(item.lane())).map(lane -> lane.failures).orElse(0);
  }

  private synchronized void finished(
      Item item, int attempt, Subscription.@Nullable Failure failure) {
    Duration retryIn = failure == null ? null : failure.retryIn();
    if (failure == null) {
      item.done().run();
    } else {
      report(item, failure);
    }
    if (attempt > 1) {
      freshFirstUntil = 2 * System.nanoTime() - currentSince;
    }
    if (retryIn == null && !currentReleased) {
      buffered -= item.weight();
    }
    Blocked lane = blocked.get(item.lane());
    if (retryIn != null && !currentReleased) {
      lane = blocked.computeIfAbsent(item.lane(), key -> new Blocked());
      if (lane.items.isEmpty()) {
        lane.items.add(item);
      }
      lane.failures = attempt;
      lane.retryAt = System.nanoTime() + retryIn.toNanos();
    } else if (lane != null) {
      lane.items.removeFirst();
      blocked.remove(item.lane());
      lane.items.descendingIterator().forEachRemaining(fresh::addFirst);
    }
    current = null;
    notifyAll();
  }

  private void report(Item item, Subscription.Failure failure) {
    Duration retryIn = failure.retryIn();
    // The report becomes a CallbackFinished, on which the same listener would fail again.
    boolean wouldLoop =
        item.event().record() instanceof CallbackFinished finished
            && finished.getCallback().startsWith("listener:");
    var report =
        new DeliveryReport(
            item.event().dagId(),
            failure.delivery(),
            retryIn == null ? DeliveryOutcome.FAILED : DeliveryOutcome.LISTENER_FAILED,
            failure.error(),
            retryIn == null ? 0 : retryIn.toMillis());
    CompletableFuture<Void> written =
        wouldLoop
            ? CompletableFuture.completedFuture(null)
            : reporter.send(report.getDagId(), report);
    if (retryIn == null) {
      var unused = written.thenRun(item.done());
    }
  }

  @Override
  public synchronized boolean isFull() {
    // Throws if the feed's thread has failed, which ends the worker where it would otherwise stall.
    ended.getNow(null);
    if (current != null
        && !warnedOfCurrent
        && System.nanoTime() - currentSince > CALL_PATIENCE.toNanos()) {
      warnedOfCurrent = true;
      LOG.warn(
          "The listener {} has been in event {} of {} for over {}, and gets no other until it returns",
          listener.name(),
          current.event().sequence(),
          current.event().dagId(),
          Durations.format(CALL_PATIENCE));
    }
    return buffered >= MOST_BUFFERED;
  }

  /** What has not been passed on is dropped, and read again by the next owner. */
  @Override
  public synchronized void release(Collection<TopicPartition> partitions) {
    fresh.removeIf(item -> partitions.contains(item.partition()));
    blocked.values().removeIf(lane -> partitions.contains(lane.items.getFirst().partition()));
    BooleanSupplier isBusyThere = () -> current != null && partitions.contains(current.partition());
    currentReleased |= isBusyThere.getAsBoolean();
    buffered =
        Stream.of(
                fresh.stream(),
                blocked.values().stream().flatMap(lane -> lane.items.stream()),
                Stream.ofNullable(currentReleased ? null : current))
            .flatMap(Function.identity())
            .distinct()
            .mapToInt(Item::weight)
            .sum();
    Threads.waitUntil(this, () -> !isBusyThere.getAsBoolean(), CALL_PATIENCE);
  }

  @Override
  public void drain() {
    synchronized (this) {
      closing = true;
      notifyAll();
    }
    Threads.awaitEnd(ended, CALL_PATIENCE);
  }
}
