package dev.belfry.model.timetable;

import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.function.Predicate;

/** Searches backwards in a series that can only be asked what comes next. */
@FunctionalInterface
interface Series {
  Duration LOOK_BACK = Duration.ofDays(366L * LocalTimes.SEARCH_YEARS);

  Optional<Instant> next(Instant after);

  default Optional<Instant> atOrBefore(Instant time) {
    return lastWhere(time, slot -> true);
  }

  /**
   * The last one up to {@code limit} that passes a test which, once it fails, fails for all later
   * ones.
   */
  default Optional<Instant> lastWhere(Instant limit, Predicate<Instant> test) {
    Predicate<Instant> fits = slot -> !slot.isAfter(limit) && test.test(slot);
    Optional<Instant> found = Optional.empty();
    Instant high = limit;
    for (Duration back = Duration.ofMinutes(1); found.isEmpty(); back = back.multipliedBy(8)) {
      boolean isLastTry = back.compareTo(LOOK_BACK) >= 0;
      Instant from = limit.minus(isLastTry ? LOOK_BACK : back);
      found = next(from).filter(fits);
      if (found.isEmpty() && isLastTry) {
        return found;
      }
      high = found.isEmpty() ? from : high;
    }
    // From here on, low fits and nothing after high does.
    Instant low = found.get();
    for (Optional<Instant> step = next(low).filter(fits);
        step.isPresent();
        step = next(low).filter(fits)) {
      low = step.get();
      Instant middle = low.plusMillis(Math.max(0, Duration.between(low, high).toMillis() / 2));
      Optional<Instant> leap = next(middle).filter(fits);
      low = leap.orElse(low);
      high = leap.isPresent() ? high : middle;
    }
    return Optional.of(low);
  }
}
