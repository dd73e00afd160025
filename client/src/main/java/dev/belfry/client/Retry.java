package dev.belfry.client;

import dev.belfry.schemas.BelfryException;
import dev.belfry.schemas.registry.RegistryUnavailableException;
import java.time.Duration;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Repeats work until something that it needs is there. Meanwhile the process says why it is not
 * ready.
 */
public final class Retry {
  private Retry() {}

  public static <T> T untilRegistryAnswers(Supplier<T> work) {
    return untilAvailable(
        work,
        Duration.ofSeconds(1),
        failure ->
            failure instanceof RegistryUnavailableException
                ? BelfryException.describe(failure)
                : null);
  }

  /**
   * An interruption of the thread ends it too.
   *
   * @param waitsFor puts into words a failure that will pass, and gives null for one that will not
   */
  public static <T> T untilAvailable(
      Supplier<T> work, Duration pause, Function<RuntimeException, @Nullable String> waitsFor) {
    try (var obstacle = new Obstacle()) {
      while (true) {
        try {
          return work.get();
        } catch (RuntimeException failure) {
          String reason = waitsFor.apply(failure);
          if (reason == null) {
            throw failure;
          }
          obstacle.raise(reason);
          Threads.pause(pause);
        }
      }
    }
  }
}
