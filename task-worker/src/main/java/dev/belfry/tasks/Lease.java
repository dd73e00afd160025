package dev.belfry.tasks;

import dev.belfry.model.text.Durations;
import dev.belfry.worker.Execution;
import dev.belfry.worker.WorkerClock;
import java.time.Duration;

/**
 * How long an attempt may go on without the scheduler hearing of it. It ends in time to be stopped
 * before it is declared lost.
 */
final class Lease {
  private static final Duration DEFAULT_BEAT = Duration.ofSeconds(15);

  private final Duration granted;
  private final WorkerClock clock;
  private volatile long heardAt;

  /**
   * @param creditedAt by {@link WorkerClock#nanoTime}; the scheduler's own count cannot have begun
   *     earlier
   */
  Lease(Duration granted, long creditedAt, WorkerClock clock) {
    this.clock = clock;
    this.granted = granted;
    this.heardAt = creditedAt;
  }

  static Duration defaultBeat() {
    return DEFAULT_BEAT;
  }

  /** The time between TERM and KILL. */
  Duration pause() {
    return Durations.shorter(Execution.DEFAULT_PAUSE, granted.dividedBy(5));
  }

  Duration length() {
    return granted.minus(pause()).minus(granted.dividedBy(30));
  }

  Duration beat() {
    return Durations.shorter(DEFAULT_BEAT, granted.dividedBy(8));
  }

  void heard(long sentAt) {
    heardAt = Math.max(heardAt, sentAt);
  }

  long heardAt() {
    return heardAt;
  }

  boolean hasRunOut() {
    return clock.nanoTime() - heardAt > length().toNanos();
  }

  /** A grant may arrive late. If over half its lease has gone by then, it is given back. */
  boolean isHalfGone() {
    return clock.nanoTime() - heardAt > length().toNanos() / 2;
  }
}
