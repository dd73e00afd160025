package dev.belfry.schemas.registry;

import dev.belfry.schemas.BelfryException;
import dev.belfry.schemas.Obstacle;
import dev.belfry.schemas.Threads;
import java.time.Duration;
import java.util.function.Supplier;

/**
 * The registry cannot be used just now. This says nothing about the record in hand, so try it
 * again.
 */
public final class RegistryUnavailableException extends BelfryException {
  private static final long serialVersionUID = 1L;

  public RegistryUnavailableException(String message) {
    super(message);
  }

  /** Repeats the work until the registry answers, or the thread is interrupted. */
  public static <T> T retryUntilAvailable(Supplier<T> work) {
    try {
      return work.get();
    } catch (RegistryUnavailableException first) {
      return retryUntilAvailable(work, first);
    }
  }

  private static <T> T retryUntilAvailable(Supplier<T> work, RegistryUnavailableException first) {
    try (var obstacle = new Obstacle()) {
      obstacle.raise(describe(first));
      while (true) {
        Threads.pause(Duration.ofSeconds(1));
        try {
          return work.get();
        } catch (RegistryUnavailableException e) {
          obstacle.raise(describe(e));
        }
      }
    }
  }
}
