package org.apache.kafka.common.utils;

import java.util.function.LongSupplier;

/**
 * Takes the place of Kafka's class of this name, whose time is the wall clock's. Kafka's clients
 * and broker measure their waits with it, so each would stand still for as long as that clock was
 * set back. This one never goes back: it runs at half speed until the wall clock has caught up.
 */
final class SystemTime implements Time {

  private record Mark(long millis, long nanos) {}

  private final LongSupplier wall;
  private final LongSupplier monotonic;

  /** The highest time that the wall clock has shown while it was ahead of this one. */
  private volatile Mark highest;

  SystemTime(LongSupplier wall, LongSupplier monotonic) {
    this.wall = wall;
    this.monotonic = monotonic;
    this.highest = new Mark(wall.getAsLong(), monotonic.getAsLong());
  }

  /** Kafka calls this once. */
  public static SystemTime getSystemTime() {
    return new SystemTime(System::currentTimeMillis, System::nanoTime);
  }

  @Override
  public long milliseconds() {
    Mark mark = highest;
    long nanos = monotonic.getAsLong();
    long now = wall.getAsLong();
    long least = mark.millis() + (nanos - mark.nanos()) / 2_000_000;
    if (now > least) {
      highest = new Mark(now, nanos);
    }
    return Math.max(now, least);
  }

  @Override
  public long nanoseconds() {
    return monotonic.getAsLong();
  }

  @Override
  public void sleep(long millis) {
    Utils.sleep(millis);
  }
}
