package dev.belfry.scheduler.streams;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.OptionalLong;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.apache.kafka.common.utils.Time;

/**
 * Time that only ever goes on, from the wall clock's time at the start, and how far the wall clock
 * has jumped away from it.
 */
final class SteadyTime implements Time {
  static final SteadyTime PROCESS =
      new SteadyTime(
          System::currentTimeMillis, () -> System.nanoTime() / 1_000_000, SteadyTime::uptime);

  /** A smaller step is left to the DAGs, whose time stands still or passes quickly for a moment. */
  static final long MIN_JUMP_MILLIS = 1000;

  /**
   * @param jumpedMillis the sum of all jumps so far, negative for those that went back
   */
  record Reading(Instant wall, long steadyMillis, long jumpedMillis) {}

  private final LongSupplier wall;
  private final LongSupplier monotonic;
  private final Supplier<OptionalLong> uptime;
  private final long sleptAtStart;
  private long origin;
  private long offset;
  private long slept;
  private long jumped;

  /**
   * @param uptime goes on while the machine sleeps, which {@code monotonic} does not
   */
  SteadyTime(LongSupplier wall, LongSupplier monotonic, Supplier<OptionalLong> uptime) {
    this.wall = wall;
    this.monotonic = monotonic;
    this.uptime = uptime;
    this.offset = wall.getAsLong() - monotonic.getAsLong();
    this.origin = offset;
    this.sleptAtStart = uptime.get().orElse(0) - monotonic.getAsLong();
  }

  synchronized Reading read() {
    long before;
    long now;
    long after;
    do {
      // A pause between the readings would look like a jump.
      before = monotonic.getAsLong();
      now = wall.getAsLong();
      after = monotonic.getAsLong();
    } while (after - before > 10);
    long step = now - after - offset;
    offset += step;
    if (Math.abs(step) >= MIN_JUMP_MILLIS) {
      long sleep = sleepWithin(step, after);
      origin += sleep;
      jumped += Math.abs(step - sleep) < MIN_JUMP_MILLIS ? 0 : step - sleep;
    }
    return new Reading(Instant.ofEpochMilli(now), origin + after, jumped);
  }

  /**
   * Time has really passed for a laptop that was shut. Where that cannot be told from a jump, a
   * miss too many is better than one too few.
   */
  private long sleepWithin(long step, long monotonicNow) {
    OptionalLong up = uptime.get();
    long sleep = up.isEmpty() ? step : up.getAsLong() - monotonicNow - sleptAtStart - slept;
    sleep = sleep < MIN_JUMP_MILLIS ? 0 : sleep;
    slept += sleep;
    return sleep;
  }

  private static OptionalLong uptime() {
    try {
      return OptionalLong.of(
          (long)
              (1000
                  * Double.parseDouble(
                      Files.readString(Path.of("/proc/uptime")).split(" ", 2)[0])));
    } catch (IOException e) {
      return OptionalLong.empty();
    }
  }

  @Override
  public long milliseconds() {
    return read().steadyMillis();
  }

  @Override
  public long nanoseconds() {
    return System.nanoTime();
  }

  @Override
  public void sleep(long millis) {
    Time.SYSTEM.sleep(millis);
  }
}
