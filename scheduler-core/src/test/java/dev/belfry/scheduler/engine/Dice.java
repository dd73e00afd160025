package dev.belfry.scheduler.engine;

import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;

/** Seeded choices for random scenarios. */
final class Dice {
  private final Random random;

  Dice(long seed) {
    // Neighbouring seeds would give the same first numbers.
    random = new Random(new SplittableRandom(seed).nextLong());
  }

  int below(int bound) {
    return random.nextInt(bound);
  }

  boolean oneIn(int count) {
    return below(count) == 0;
  }

  String maybe(int oneIn, String text) {
    return oneIn(oneIn) ? text : "";
  }

  <T> T pick(List<T> choices) {
    return choices.get(below(choices.size()));
  }

  /** The key of a DAG or a task, or nothing. */
  String priority() {
    return maybe(3, ", priority: " + (below(5) - 2));
  }

  /** The keys of a rule that say how an attempt goes. */
  String attempt(int mostMinutes) {
    return oneIn(5)
        ? "outcome: lost"
        : "takes: %dm, outcome: %s%s%s"
            .formatted(
                below(mostMinutes),
                pick(List.of("failed", "failed", "skipped", "success", "success")),
                maybe(2, ", stops_in: " + below(12) + "m"),
                maybe(5, ", silent_after: " + below(mostMinutes) + "m"));
  }
}
