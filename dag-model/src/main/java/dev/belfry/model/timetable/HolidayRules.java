package dev.belfry.model.timetable;

import dev.belfry.model.ScheduleSpec;
import dev.belfry.model.calendar.BusinessDays;
import dev.belfry.plugin.Timetable;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Drops or moves the slots that fall on days off. */
final class HolidayRules {
  /**
   * A moved slot goes no further than this, so that a calendar with no business days cannot hang a
   * search.
   */
  private static final int MAX_BREAK = 366;

  /**
   * How many days ahead to look, in turn. Often all slots stay or all move, and the other search
   * would never end early.
   */
  private static final List<Integer> HORIZONS = List.of(7, 70, 800, 366 * LocalTimes.SEARCH_YEARS);

  private HolidayRules() {}

  static Timetable apply(
      Timetable slots, BusinessDays calendar, ScheduleSpec.OnHoliday rule, ZoneId zone) {
    if (rule == ScheduleSpec.OnHoliday.SKIP) {
      return after ->
          slots
              .nextSlot(after)
              .flatMap(
                  first ->
                      firstKept(
                          slots,
                          first,
                          calendar::isHoliday,
                          first.toLocalDate().plusYears(LocalTimes.SEARCH_YEARS)));
    }
    LocalTimes times = localTimesOf(slots, zone);
    int direction = rule == ScheduleSpec.OnHoliday.NEXT_BUSINESS_DAY ? 1 : -1;
    return after -> {
      Optional<ZonedDateTime> first = slots.nextSlot(after);
      for (int days : HORIZONS) {
        LocalDate last = first.orElse(after).toLocalDate().plusDays(days);
        Optional<ZonedDateTime> staying =
            first.flatMap(
                slot -> firstKept(slots, slot, day -> !calendar.isBusinessDay(day), last));
        Optional<ZonedDateTime> moved =
            new WallClock(
                    moved(
                        times,
                        calendar,
                        direction,
                        staying.map(ZonedDateTime::toLocalDate).orElse(last)))
                .nextSlot(after);
        if (staying.isPresent() || moved.isPresent()) {
          return Stream.concat(staying.stream(), moved.stream()).min(Comparator.naturalOrder());
        }
      }
      return Optional.empty();
    };
  }

  private static Optional<ZonedDateTime> firstKept(
      Timetable slots, ZonedDateTime first, Predicate<LocalDate> dropped, LocalDate last) {
    Optional<ZonedDateTime> slot = Optional.of(first);
    while (slot.isPresent() && dropped.test(slot.get().toLocalDate())) {
      ZonedDateTime nextDay = slot.get().toLocalDate().plusDays(1).atStartOfDay(first.getZone());
      slot =
          slots
              .nextSlot(nextDay.isAfter(slot.get()) ? nextDay.minusNanos(1) : slot.get())
              .filter(next -> !next.toLocalDate().isAfter(last));
    }
    return slot;
  }

  /**
   * A slot keeps the time of day that its schedule names, not the one that a clock change gave it.
   */
  private static LocalTimes localTimesOf(Timetable slots, ZoneId zone) {
    if (slots instanceof WallClock wallClock) {
      return wallClock.times();
    }
    return after -> {
      Optional<ZonedDateTime> slot = slots.nextSlot(after.atZone(zone));
      while (slot.isPresent() && !slot.get().toLocalDateTime().isAfter(after)) {
        slot = slots.nextSlot(slot.get());
      }
      return slot.map(ZonedDateTime::toLocalDateTime);
    };
  }

  /** Only the times that move, at the places that they move to, up to a last day. */
  private static LocalTimes moved(
      LocalTimes times, BusinessDays calendar, int direction, LocalDate last) {
    return after -> {
      // Times from the break before this day can land on it, and those from earlier cannot.
      LocalDate from = businessDayFrom(after.toLocalDate().minusDays(1), -1, calendar);
      LocalDateTime best = null;
      Optional<LocalDateTime> source = firstFrom(times, from);
      while (source.isPresent()) {
        LocalDate day = source.get().toLocalDate();
        LocalDate target = businessDayFrom(day, direction, calendar);
        if (target.isAfter(best == null ? last : best.toLocalDate())) {
          break;
        }
        if (!target.equals(day) && !target.isBefore(after.toLocalDate())) {
          LocalDateTime time =
              target.equals(after.toLocalDate())
                  ? times.next(day.atTime(after.toLocalTime())).orElse(LocalDateTime.MAX)
                  : source.get();
          LocalDateTime landed = target.atTime(time.toLocalTime());
          if (time.toLocalDate().equals(day) && (best == null || landed.isBefore(best))) {
            best = landed;
          }
        }
        source = firstFrom(times, day.plusDays(1));
      }
      return Optional.ofNullable(best);
    };
  }

  private static Optional<LocalDateTime> firstFrom(LocalTimes times, LocalDate day) {
    return times.next(LocalTimes.justBefore(day.atStartOfDay()));
  }

  private static LocalDate businessDayFrom(LocalDate day, int direction, BusinessDays calendar) {
    LocalDate found = day;
    for (int moves = 0; moves < MAX_BREAK && !calendar.isBusinessDay(found); moves++) {
      found = found.plusDays(direction);
    }
    return found;
  }
}
