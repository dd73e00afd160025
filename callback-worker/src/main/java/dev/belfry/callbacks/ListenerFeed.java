package dev.belfry.callbacks;

import dev.belfry.callbacks.Backlog.Item;
import dev.belfry.callbacks.Backlog.Turn;
import dev.belfry.events.CallbackFinished;
import dev.belfry.model.text.Durations;
import dev.belfry.protocol.DeliveryOutcome;
import dev.belfry.protocol.DeliveryReport;
import dev.belfry.schemas.Event;
import dev.belfry.worker.BackgroundThread;
import dev.belfry.worker.ReportSender;
import dev.belfry.worker.WorkerClock;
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

  private final RecordDecoder decoder;
  private final Subscription listener;
  private final ReportSender reporter;
  private final WorkerClock clock;
  private final Backlog backlog;
  private final BackgroundThread thread;
  private @Nullable Turn current;
  private boolean warnedOfCurrent;
  private boolean currentReleased;
  private boolean closing;
  private long ownedUntil;

  ListenerFeed(
      RecordDecoder decoder, Subscription listener, ReportSender reporter, WorkerClock clock) {
    this.decoder = decoder;
    this.listener = listener;
    this.reporter = reporter;
    this.clock = clock;
    this.backlog = new Backlog(clock.nanoTime());
    this.ownedUntil = clock.nanoTime();
    this.thread = new BackgroundThread("listener-" + listener.name());
  }

  @Override
  public void start() {
    thread.start(this::run);
  }

  @Override
  public void accept(ConsumerRecord<String, byte[]> record, Runnable done) {
    decoder
        .decode(record)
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
      while (!isClosing()) {
        if (!deliverNext(receiver)) {
          awaitWork();
        }
      }
    }
  }

  /** Makes one attempt at the event whose turn it is. Returns false if there is none just now. */
  boolean deliverNext(Subscription.Receiver receiver) {
    Turn turn = takeTurn();
    if (turn == null) {
      return false;
    }
    Optional<Subscription.Failure> failure = receiver.receive(turn.item().event(), turn.last());
    // A plugin may leave the flag set, and nothing else interrupts this thread.
    Thread.interrupted();
    finished(turn, failure.orElse(null));
    return true;
  }

  @Override
  public synchronized void ownsUntil(long time) {
    ownedUntil = time;
    notifyAll();
  }

  private boolean isOwner() {
    return ownedUntil - clock.nanoTime() > 0;
  }

  private synchronized boolean isClosing() {
    return closing;
  }

  private synchronized @Nullable Turn takeTurn() {
    // A worker that was frozen or cut off could repeat an old event after its successor had
    // delivered later ones. So it delivers only while it has proof that it is the owner.
    current = closing || !isOwner() ? null : backlog.next(clock.nanoTime()).orElse(null);
    currentReleased = false;
    warnedOfCurrent = false;
    return current;
  }

  private synchronized void awaitWork() {
    if (isOwner()) {
      clock.waitUntil(
          this,
          () -> closing || backlog.hasFresh(),
          backlog.untilRetry(clock.nanoTime()).orElse(IDLE));
    } else {
      clock.waitUntil(this, () -> closing || isOwner(), IDLE);
    }
  }

  private synchronized void finished(Turn turn, Subscription.@Nullable Failure failure) {
    if (failure == null) {
      turn.item().done().run();
    } else {
      report(turn.item(), failure);
    }
    if (!currentReleased) {
      if (failure == null || failure.retryIn() == null) {
        backlog.finish(turn, clock.nanoTime());
      } else {
        backlog.retry(turn, failure, clock.nanoTime());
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
        wouldLoop
            ? CompletableFuture.completedFuture(null)
            : DeliveryReports.send(report, reporter);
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
    thread.ended().getNow(null);
    if (current != null
        && !warnedOfCurrent
        && clock.nanoTime() - current.since() > CALL_TIMEOUT.toNanos()) {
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
    clock.waitUntil(this, () -> !isBusyThere.getAsBoolean(), CALL_TIMEOUT);
  }

  @Override
  public void drain() {
    synchronized (this) {
      closing = true;
      notifyAll();
    }
    if (!thread.hasStarted()) {
      // The listener was configured all the same. The thread closes it, and does nothing else.
      start();
    }
    thread.awaitEnd(CALL_TIMEOUT);
  }
}
