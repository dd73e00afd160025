package dev.belfry.worker;

import dev.belfry.client.Threads;
import java.time.Duration;
import java.time.Instant;
import java.util.function.BooleanSupplier;

/** The time by which a worker decides, and its waits for that time to pass. */
public interface WorkerClock {
  WorkerClock SYSTEM =
      new WorkerClock() {
        @Override
        public long nanoTime() {
          return System.nanoTime();
        }

        @Override
        public Instant now() {
          return Instant.now();
        }

        @Override
        public boolean waitUntil(Object monitor, BooleanSupplier condition, Duration timeout) {
          return Threads.waitUntil(monitor, condition, timeout);
        }
      };

  /** For measuring. It never goes back, and only the difference of two readings has a meaning. */
  long nanoTime();

  /** The time of day, which may jump either way. */
  Instant now();

  /** Waits on a monitor that the caller holds. Returns whether the condition came true in time. */
  boolean waitUntil(Object monitor, BooleanSupplier condition, Duration timeout);
}
