package dev.belfry.callbacks;

import dev.belfry.callbacks.Backlog.Item;
import dev.belfry.callbacks.Backlog.Turn;
import dev.belfry.client.Cluster;
import dev.belfry.client.Threads;
import dev.belfry.events.CallbackFinished;
import dev.belfry.model.text.Durations;
import dev.belfry.protocol.DeliveryOutcome;
import dev.belfry.protocol.DeliveryReport;
import dev.belfry.schemas.Event;
import dev.belfry.worker.Reporter;
import java.time.Duration;
import java.util.Collection;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Gives a listener the events of its {@link Backlog}, on one thread. */
final class ListenerFeed implements RecordHandler {
  private static final Logger LOG = LoggerFactory.getLogger(ListenerFeed.class);
  private static final Duration CALL_TIMEOUT = Duration.ofSeconds(30);
  private static final Duration IDLE = Duration.ofSeconds(5);

  private final Cluster cluster;
  private final Subscription listener;
  private final Reporter reporter;
  private final Backlog backlog = new Backlog(System.nanoTime());
  private final CompletableFuture<Void> ended;
  private @Nullable Turn current;
  private boolean warnedOfCurrent;
  private boolean currentReleased;
  private boolean closing;
  private long ownedUntil = System.nanoTime();

  ListenerFeed(Cluster cluster, Subscription listener, Reporter reporter) {
    this.cluster = cluster;
    this.listener = listener;
    this.reporter = reporter;
    this.ended = Threads.start("listener-" + listener.name(), this::run);
  }

  @Override
  public void accept(ConsumerRecord<String, byte[]> record, Runnable done) {
    cluster
        .decodeOrSkip(record, cluster.topicNamed(record.topic()).type())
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

  @Override
  public boolean needsSequence() {
    return true;
  }

  private synchronized void add(Item item) {
    backlog.add(item);
    notifyAll();
  }

  private void run() {
    try (Subscription.Receiver receiver = listener.receiver()) {
      for (Turn turn = next(); turn != null; turn = next()) {
        Optional<Subscription.Failure> failure = receiver.receive(turn.item().event(), turn.last());
        // A plugin may leave the flag set, and nothing else interrupts this thread.
        Thread.interrupted();
        finished(turn, failure.orElse(null));
      }
    }
  }

  @Override
  public synchronized void ownsUntil(long time) {
    ownedUntil = time;
    notifyAll();
  }

  private boolean isOwner() {
    return ownedUntil - System.nanoTime() > 0;
  }

  /** Null once the feed is closing. */
  private synchronized @Nullable Turn next() {
    while (!closing && current == null) {
      if (!isOwner()) {
        // A worker that was frozen or cut off would repeat an old event after its successor had
        // delivered later ones.
        Threads.waitUntil(this, () -> closing || isOwner(), IDLE);
        continue;
      }
      current = backlog.next(System.nanoTime()).orElse(null);
      if (current == null) {
        Threads.waitUntil(
            this,
            () -> closing || backlog.hasFresh(),
            backlog.untilRetry(System.nanoTime()).orElse(IDLE));
      }
    }
    currentReleased = false;
    warnedOfCurrent = false;
    return current;
  }

  private synchronized void finished(Turn turn, Subscription.@Nullable Failure failure) {
    if (failure == null) {
      turn.item().done().run();
    } else {
      report(turn.item(), failure);
    }
    if (!currentReleased) {
      if (failure == null || failure.retryIn() == null) {
        backlog.finish(turn, System.nanoTime());
      } else {
        backlog.retry(turn, failure, System.nanoTime());
      }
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
            retryIn == null ? 0 : retryIn.toMillis(),
            false);
    CompletableFuture<Void> written =
        wouldLoop ? CompletableFuture.completedFuture(null) : Deliverer.send(report, reporter);
    if (retryIn == null) {
      var unused = written.thenRun(item.done());
    }
  }

  @Override
  public synchronized boolean isFull() {
    return backlog.isFull();
  }

  @Override
  public synchronized void lookAfter() {
    // Throws if the feed's thread has failed, which ends the worker where it would otherwise stall.
    ended.getNow(null);
    if (current != null
        && !warnedOfCurrent
        && System.nanoTime() - current.since() > CALL_TIMEOUT.toNanos()) {
      warnedOfCurrent = true;
      LOG.warn(
          "The listener {} has been in event {} of {} for over {}, and gets no other until it returns",
          listener.name(),
          current.item().event().sequence(),
          current.item().event().dagId(),
          Durations.format(CALL_TIMEOUT));
    }
  }

  /** What has not been passed on is dropped, and read again by the next owner. */
  @Override
  public synchronized void release(Collection<TopicPartition> partitions) {
    backlog.drop(partitions);
    BooleanSupplier isBusyThere =
        () -> current != null && partitions.contains(current.item().partition());
    currentReleased |= isBusyThere.getAsBoolean();
    Threads.waitUntil(this, () -> !isBusyThere.getAsBoolean(), CALL_TIMEOUT);
  }

  @Override
  public void drain() {
    synchronized (this) {
      closing = true;
      notifyAll();
    }
    Threads.awaitEnd(ended, CALL_TIMEOUT);
  }
}
