package dev.belfry.schemas.registry;

import dev.belfry.schemas.BelfryException;
import dev.belfry.schemas.Threads;
import java.time.Duration;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The registry cannot be used just now. This says nothing about the record in hand, so try it
 * again.
 */
public final class RegistryUnavailableException extends BelfryException {
  private static final long serialVersionUID = 1L;
  private static final Logger LOG = LoggerFactory.getLogger(RegistryUnavailableException.class);

  RegistryUnavailableException(String message) {
    super(message);
  }

  /** Repeats the work until the registry answers, or the thread is interrupted. */
  public static <T> T outwait(Supplier<T> work) {
    while (true) {
      try {
        return work.get();
      } catch (RegistryUnavailableException e) {
        LOG.warn("Waiting, because {}", e.getMessage());
        Threads.pause(Duration.ofSeconds(1));
      }
    }
  }
}
