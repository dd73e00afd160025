package dev.belfry.model.timetable;

import java.time.LocalDateTime;
import java.util.Optional;

/** A series of wall-clock times, which knows nothing of zones. */
@FunctionalInterface
interface LocalTimes {
  /** A search that finds nothing within this many years ends. The rarest cron fires every 40. */
  int SEARCH_YEARS = 100;

  /** The first one strictly after this time. */
  Optional<LocalDateTime> next(LocalDateTime after);

  static LocalDateTime justBefore(LocalDateTime time) {
    return time.minusNanos(1);
  }
}
