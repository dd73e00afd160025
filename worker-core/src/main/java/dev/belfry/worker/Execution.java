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
  private volatile long renewedAt = System.nanoTime();

  /**
   * @param lease a shell's processes stop by themselves after this long without {@link #renew},
   *     even if the worker is frozen
   */
  public Execution(@Nullable Duration timeout, @Nullable Duration lease, Duration pause, Log log) {
    this.timeout = timeout;
    this.lease = lease;
    this.pause = pause;
    this.log = log;
  }

  /** The first reason given becomes the result. */
  public void stop(AttemptOutcome outcome, String reason) {
    stopped.complete(ActionResult.of(outcome, reason));
  }

  public void renew() {
    renewedAt = System.nanoTime();
  }

  boolean hasLapsed() {
    return lease != null && System.nanoTime() - renewedAt > lease.toNanos();
  }

  /**
   * What is left of it but for the second that a supervisor adds, and at least 1. With no lease, a
   * month.
   */
  long secondsOfLease() {
    return lease == null
        ? Duration.ofDays(30).toSeconds()
        : Math.max(1, lease.minusNanos(System.nanoTime() - renewedAt).toSeconds() - 1);
  }

  void awaitStopOr(CompletableFuture<?> other, Duration timeout) {

    CompletableFuture<?> either = CompletableFuture.anyOf(other, stopped);
    Threads.awaitEnd(either, timeout);
    // Or each wait would leave a little behind, on a future that lasts as long as the attempt.
    either.cancel(false);
  }

  Optional<ActionResult> stopReason() {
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
