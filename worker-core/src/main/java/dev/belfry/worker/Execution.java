package dev.belfry.worker;

import dev.belfry.client.Threads;
import dev.belfry.protocol.AttemptOutcome;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The handle on one attempt at an action, by which other threads stop it or vouch for it. */
public final class Execution {
  /** The time between TERM and KILL. */
  public static final Duration DEFAULT_PAUSE = Duration.ofSeconds(10);

  /** Takes what an attempt has to tell, with its secrets masked. */
  public interface Log {
    /** The action's output, in pieces of any length. */
    void append(String text);

    /** The action with its templates filled in. It comes before any output. */
    default void action(Supplier<Map<String, Object>> rendered) {}
  }

  final @Nullable Duration timeout;
  private final @Nullable Duration lease;
  final Duration pause;
  final Log log;

  private final CompletableFuture<ActionResult> stopped = new CompletableFuture<>();
  private final WorkerClock clock;
  private volatile long renewedAt;

  /**
   * @param lease a shell's processes stop by themselves after this long without {@link #renew},
   *     even if the worker is frozen
   */
  public Execution(
      @Nullable Duration timeout,
      @Nullable Duration lease,
      Duration pause,
      Log log,
      WorkerClock clock) {
    this.timeout = timeout;
    this.lease = lease;
    this.pause = pause;
    this.log = log;
    this.clock = clock;
    this.renewedAt = clock.nanoTime();
  }

  public Execution(@Nullable Duration timeout, @Nullable Duration lease, Duration pause, Log log) {
    this(timeout, lease, pause, log, WorkerClock.SYSTEM);
  }

  /** The first reason given becomes the result. */
  public void stop(AttemptOutcome outcome, String reason) {
    stopped.complete(ActionResult.of(outcome, reason));
  }

  /** Its lease counts from this time, by {@link WorkerClock#nanoTime}. */
  public void renew(long from) {
    renewedAt = from;
  }

  /** Whether its lease has passed since it was last renewed. */
  public boolean hasLapsed() {
    return lease != null && clock.nanoTime() - renewedAt > lease.toNanos();
  }

  /**
   * A supervisor waits a second longer than it is told. So this is what is left of the lease less a
   * second, and at least 1. With no lease, it is a month.
   */
  long secondsOfLease() {
    return lease == null
        ? Duration.ofDays(30).toSeconds()
        : Math.max(1, lease.minusNanos(clock.nanoTime() - renewedAt).toSeconds() - 1);
  }

  void awaitStopOr(CompletableFuture<?> other, Duration timeout) {
    CompletableFuture<?> either = CompletableFuture.anyOf(other, stopped);
    Threads.awaitEnd(either, timeout);
    // Each wait adds to a future that lasts as long as the attempt. Cancelling takes it off again.
    either.cancel(false);
  }

  /** Empty unless it has been told to stop. */
  public Optional<ActionResult> stopReason() {
    return stopped.isDone() ? Optional.of(stopped.join()) : Optional.empty();
  }

  /**
   * Waits for work on another thread. If the attempt is stopped first, it cancels the work and says
   * so.
   */
  ActionResult await(CompletableFuture<ActionResult> work, Runnable cancel) {
    CompletableFuture.anyOf(work, stopped).handle((value, failure) -> true).join();
    if (work.isDone()) {
      return work.join();
    }
    cancel.run();
    Threads.awaitEnd(work, pause);
    return stopped.join();
  }
}
