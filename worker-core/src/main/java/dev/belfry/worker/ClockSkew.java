package dev.belfry.worker;

import dev.belfry.model.text.Durations;
import java.time.Duration;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Compares this worker's clock with Kafka's, which stamps each report between its sending and its
 * confirmation.
 */
final class ClockSkew {
  private static final Logger LOG = LoggerFactory.getLogger(ClockSkew.class);
  private static final long WORTH_A_WARNING_MILLIS = 5000;

  private volatile long millis;

  void note(long sentAt, long stampedAt, long confirmedAt) {
    long ahead = sentAt > stampedAt ? sentAt - stampedAt : Math.min(0, confirmedAt - stampedAt);
    long found = Math.abs(ahead) < WORTH_A_WARNING_MILLIS ? 0 : ahead;
    if (found != 0 && millis == 0) {
      LOG.warn(
          "This machine's clock is {} {} Kafka's. Durations are right all the same, but set the clock",
          Durations.format(Duration.ofSeconds(Math.round(Math.abs(found) / 1000.0))),
          found > 0 ? "ahead of" : "behind");
    }
    millis = found;
  }

  long millis() {
    return millis;
  }
}
