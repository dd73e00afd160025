package dev.belfry.scheduler.streams;

import java.time.Instant;
import java.util.function.LongSupplier;

/**
 * Notices that a stream thread has been away: frozen, paused by the collector, or blocked on Kafka.
 *
 * <p>Workers go on meanwhile, and their reports wait unread. A timer that fired straight after a
 * stall could call a task late or lost that had ended in time. So {@link TimerWatermark} treats a
 * stall like a restart.
 */
final class StallDetector {
  /** A thread that is well never waits for longer than one poll of half a second. */
  private static final long STALL_MILLIS = 3000;

  private final LongSupplier clock;
  private long lastSeen;
  private Instant lastStall = Instant.EPOCH;

  /**
   * @param clock in milliseconds, which only ever go on
   */
  StallDetector(LongSupplier clock) {
    this.clock = clock;
    this.lastSeen = clock.getAsLong();
  }

  /** To be called before each poll and with each piece of work. */
  void noteAlive() {
    long now = clock.getAsLong();
    lastStall = now - lastSeen > STALL_MILLIS ? Instant.ofEpochMilli(now) : lastStall;
    lastSeen = now;
  }

  /** When the thread last came back from being away, which may be just now. */
  Instant lastStall() {
    noteAlive();
    return lastStall;
  }
}
