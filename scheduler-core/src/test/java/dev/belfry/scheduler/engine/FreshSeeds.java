package dev.belfry.scheduler.engine;

import java.time.Duration;
import java.util.Random;
import org.junit.jupiter.api.Test;

/**
 * Tries scenarios that nobody has tried, for as long as it is told. {@code
 * scheduler-core/fresh-seeds} runs it.
 */
class FreshSeeds {
  /** A night takes many times as long as a storm. */
  private static final int STORMS_PER_NIGHT = 9;

  @Test
  void noScenarioBreaksAnInvariant() {
    long first = Long.getLong("seed", new Random().nextLong(1L << 50));
    long end = System.nanoTime() + Duration.ofMinutes(Long.getLong("minutes", 1)).toNanos();
    var properties = new EnginePropertiesTest();
    long seed = first;
    do {
      try {
        if (seed % (STORMS_PER_NIGHT + 1) == 0) {
          properties.onceNothingIsLeftFailedEveryRunEndsAndNoLimitWasBroken(seed);
        } else {
          properties.whateverOperatorsDoAsWorkersDieEveryRunEndsAndLeavesNothing(seed);
        }
      } catch (AssertionError | RuntimeException e) {
        throw new AssertionError(
            "seed " + seed + " fails, after " + (seed - first) + " that passed", e);
      }
      seed++;
    } while (System.nanoTime() - end < 0);
    System.out.println((seed - first) + " scenarios passed, from seed " + first);
  }
}
