package dev.belfry.client;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Something that keeps this process from its work for now. While one stands, the log says why, and
 * the process is not ready.
 */
public final class Obstacle implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Obstacle.class);
  private static final Duration REMINDER = Duration.ofSeconds(30);
  private static final Map<Obstacle, String> STANDING = new ConcurrentHashMap<>();

  private long loggedAt;

  /** Why the process cannot work. Empty if it can. */
  public static List<String> reasons() {
    return STANDING.values().stream().distinct().sorted().toList();
  }

  public synchronized void raise(String reason) {
    // Many threads may meet the same thing, and one line is enough.
    boolean isNew = !STANDING.containsKey(this) && !STANDING.containsValue(reason);
    boolean wasStanding = STANDING.put(this, reason) != null;
    if (isNew || (wasStanding && System.nanoTime() - loggedAt > REMINDER.toNanos())) {
      LOG.warn("Waiting, because {}", reason);
      loggedAt = System.nanoTime();
    } else if (!wasStanding) {
      loggedAt = System.nanoTime();
    }
  }

  /** It can be raised again. */
  @Override
  public void close() {

    String reason = STANDING.remove(this);
    if (reason != null
        && !STANDING.containsValue(reason)
        && !Thread.currentThread().isInterrupted()) {
      LOG.info("No longer waiting");
    }
  }
}
