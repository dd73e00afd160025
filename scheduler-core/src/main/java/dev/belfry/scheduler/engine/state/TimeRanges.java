package dev.belfry.scheduler.engine.state;

import dev.belfry.events.TimeRange;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** A range includes both its ends. */
final class TimeRanges {
  private TimeRanges() {}

  static boolean contains(TimeRange range, Instant time) {
    return !time.isBefore(range.getStart()) && !time.isAfter(range.getEnd());
  }

  static Optional<TimeRange> containing(List<TimeRange> ranges, Instant time) {
    return ranges.stream().filter(range -> contains(range, time)).findFirst();
  }
}
