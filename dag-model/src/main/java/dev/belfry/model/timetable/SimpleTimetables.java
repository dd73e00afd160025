package dev.belfry.model.timetable;

import dev.belfry.model.calendar.BusinessDays;
import dev.belfry.model.text.Durations;
import dev.belfry.plugin.Timetable;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.YearMonth;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeSet;

/** The bases that need a few lines each. */
final class SimpleTimetables {
  private SimpleTimetables() {}

  /** Counts from the anchor in both directions. Whole days keep the wall-clock time. */
  static Timetable every(Duration interval, OffsetDateTime anchor) {
    if (Durations.isWholeDays(interval)) {
      LocalDateTime local = anchor.toLocalDateTime();
      return new WallClock(
          after -> Optional.of(local.plus(untilNext(Duration.between(local, after), interval))));
    }
    return after ->
        Optional.of(
            anchor
                .plus(untilNext(Duration.between(anchor.toInstant(), after.toInstant()), interval))
                .atZoneSameInstant(after.getZone()));
  }

  private static Duration untilNext(Duration elapsed, Duration interval) {
    long millis = elapsed.toSeconds() * 1000 + elapsed.toMillisPart();
    long length = interval.toMillis();
    return Duration.ofMillis(Math.multiplyExact(length, Math.floorDiv(millis, length) + 1));
  }

  static Timetable at(List<Instant> times) {
    NavigableSet<Instant> sorted = new TreeSet<>(times);
    return after ->
        Optional.ofNullable(sorted.higher(after.toInstant()))
            .map(time -> time.atZone(after.getZone()));
  }

  /** The nth business days of each month. A month that has too few gets no slot for that number. */
  static Timetable businessDays(
      List<Integer> numbers, List<LocalTime> times, BusinessDays calendar) {
    return new WallClock(
        after -> {
          for (YearMonth month = YearMonth.from(after);
              month.getYear() <= after.getYear() + LocalTimes.SEARCH_YEARS;
              month = month.plusMonths(1)) {
            List<LocalDate> days =
                month
                    .atDay(1)
                    .datesUntil(month.plusMonths(1).atDay(1))
                    .filter(calendar::isBusinessDay)
                    .toList();
            Optional<LocalDateTime> first =
                numbers.stream()
                    .filter(number -> Math.abs(number) <= days.size())
                    .map(number -> days.get(number > 0 ? number - 1 : days.size() + number))
                    .flatMap(day -> times.stream().map(day::atTime))
                    .filter(after::isBefore)
                    .min(Comparator.naturalOrder());
            if (first.isPresent()) {
              return first;
            }
          }
          return Optional.empty();
        });
  }
}
