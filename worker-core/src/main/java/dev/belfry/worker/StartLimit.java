package dev.belfry.worker;

import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/**
 * Lets only a few scripts be starting at once. Dozens that start together share the CPU and end
 * together, and the machine then idles until their successors are granted. In turn, the first are
 * reported while the last still run.
 */
final class StartLimit {
  /** A script that is still running after this long has started, and makes way for the next. */
  static final Duration START = Duration.ofMillis(10);

  /** It only orders starts. So a script that has waited this long starts anyway. */
  private static final Duration MAX_WAIT = Duration.ofMillis(250);

  interface Start {
    /** Returns whether it has started a script. */
    boolean run() throws IOException;
  }

  private final Semaphore turns =
      new Semaphore(Runtime.getRuntime().availableProcessors() + 1, true);

  boolean inTurn(Start start) throws IOException {
    boolean hasTurn = false;
    try {
      hasTurn = turns.tryAcquire(MAX_WAIT.toMillis(), TimeUnit.MILLISECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    try {
      return start.run();
    } finally {
      turns.release(hasTurn ? 1 : 0);
    }
  }
}
