package dev.belfry.worker;

import java.time.Duration;
import java.time.Instant;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;

/** A clock for tests on one thread. A wait takes no real time, and moves the clock instead. */
public final class VirtualClock implements WorkerClock {
  private final NavigableMap<Long, Runnable> planned = new TreeMap<>();
  private long nanos;
  private Instant origin = Instant.parse("2026-01-31T00:00:00Z");

  public void advance(Duration time) {
    waitUntil(this, () -> false, time);
  }

  /** Runs the action when the clock gets there, as another thread would during a wait. */
  public void after(Duration time, Runnable action) {
    planned.put(nanos + time.toNanos(), action);
  }

  /** Changes the time of day alone. */
  public void jump(Duration by) {
    origin = origin.plus(by);
  }

  public Duration elapsed() {
    return Duration.ofNanos(nanos);
  }

  @Override
  public long nanoTime() {
    return nanos;
  }

  @Override
  public Instant now() {
    return origin.plusNanos(nanos);
  }

  @Override
  public boolean waitUntil(Object monitor, BooleanSupplier condition, Duration timeout) {
    long end = nanos + timeout.toNanos();
    while (!condition.getAsBoolean()) {
      if (planned.isEmpty() || planned.firstKey() > end) {
        nanos = Math.max(nanos, end);
        return condition.getAsBoolean();
      }
      nanos = planned.firstKey();
      planned.pollFirstEntry().getValue().run();
    }
    return true;
  }
}
