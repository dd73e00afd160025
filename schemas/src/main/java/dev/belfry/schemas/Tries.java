package dev.belfry.schemas;

import java.time.Duration;
import java.util.function.IntFunction;
import org.apache.kafka.common.errors.InterruptException;

/** Counts the tries of a loop and pauses between them, as in {@code while (tries.next())}. */
public final class Tries {
  private final int limit;
  private final IntFunction<Duration> pauseAfter;
  private int made;

  public Tries(int limit, IntFunction<Duration> pauseAfter) {
    this.limit = limit;
    this.pauseAfter = pauseAfter;
  }

  public static Tries upTo(int limit, Duration pause) {
    return new Tries(limit, made -> pause);
  }

  /**
   * Whether there is another try. If the thread is interrupted it throws, and leaves the flag set.
   */
  public boolean next() {
    if (isLast()) {
      return false;
    }
    if (made > 0) {
      try {
        Thread.sleep(pauseAfter.apply(made).toMillis());
      } catch (InterruptedException e) {
        throw new InterruptException(e);
      }
    }
    made++;
    return true;
  }

  public boolean isLast() {
    return made == limit;
  }
}
