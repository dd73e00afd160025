package dev.belfry.worker;

import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/**
 * Lets only a few scripts be starting at once. Dozens that start together crowd out a scheduler on
 * the same machine. They also end together, and the machine then idles until their successors are
 * granted. In turn, the first are reported while the last still run.
 */
final class StartLimit {
  /** A script that is still running after this long has started, and makes way for the next. */
  static final Duration START = Duration.ofMillis(10);

  /** It only orders starts. So a script that has waited this much too long starts anyway. */
  private static final Duration PATIENCE = Duration.ofMillis(250);

  /** One thread's. Closing it again does nothing. */
  final class Turn implements AutoCloseable {
    private boolean isHeld;

    private Turn(boolean isHeld) {
      this.isHeld = isHeld;
    }

    @Override
    public void close() {
      turns.release(isHeld ? 1 : 0);
      isHeld = false;
    }
  }

  private final Semaphore turns =
      new Semaphore(Runtime.getRuntime().availableProcessors() + 1, true);

  Turn await() {
    Duration longest = PATIENCE.plus(START.multipliedBy(turns.getQueueLength()));
    try {
      return new Turn(turns.tryAcquire(longest.toMillis(), TimeUnit.MILLISECONDS));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return new Turn(false);
    }
  }
}
