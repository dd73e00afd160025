package dev.belfry.model.timetable;

import dev.belfry.model.ScheduleSpec;
import dev.belfry.model.calendar.BusinessDays;
import dev.belfry.plugin.Timetable;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.Comparator;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Drops or moves the slots that fall on days off. */
final class HolidayRules {
  /**
   * A moved slot goes no further than this, so that a calendar with no business days cannot hang a
   * search.
   */
  private static final int LONGEST_BREAK = 366;

  private HolidayRules() {}

  static Timetable apply(
      Timetable slots, BusinessDays calendar, ScheduleSpec.OnHoliday rule, ZoneId zone) {
    if (rule == ScheduleSpec.OnHoliday.SKIP) {
      return dropping(slots, calendar::isHoliday);
    }
    Timetable staying = dropping(slots, day -> !calendar.isBusinessDay(day));
    Timetable moved =
        new WallClock(
            moved(
                localTimesOf(slots, zone),
                calendar,
                rule == ScheduleSpec.OnHoliday.NEXT_BUSINESS_DAY ? 1 : -1));
    return after ->
        Stream.concat(staying.nextSlot(after).stream(), moved.nextSlot(after).stream())
            .min(Comparator.naturalOrder());
  }

  private static Timetable dropping(Timetable slots, Predicate<LocalDate> dropped) {
    return after -> {
      Optional<ZonedDateTime> slot = slots.nextSlot(after);
      int lastYear = slot.orElse(after).getYear() + LocalTimes.SEARCH_YEARS;
      while (slot.isPresent() && dropped.test(slot.get().toLocalDate())) {
        ZonedDateTime nextDay = slot.get().toLocalDate().plusDays(1).atStartOfDay(after.getZone());
        slot =
            nextDay.getYear() > lastYear
                ? Optional.empty()
                : slots.nextSlot(nextDay.isAfter(slot.get()) ? nextDay.minusNanos(1) : slot.get());
      }
      return slot;
    };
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

  /** Only the times that move, at the places that they move to. */
  private static LocalTimes moved(LocalTimes times, BusinessDays calendar, int direction) {
    return after -> {
      // Times from the break before this day can land on it, and those from earlier cannot.
      LocalDate from = businessDayFrom(after.toLocalDate().minusDays(1), -1, calendar);
      LocalDateTime best = null;
      Optional<LocalDateTime> source = firstFrom(times, from);
      int lastYear = source.orElse(after).getYear() + LocalTimes.SEARCH_YEARS;
      while (source.isPresent() && source.get().getYear() <= lastYear) {
        LocalDate day = source.get().toLocalDate();
        LocalDate target = businessDayFrom(day, direction, calendar);
        if (best != null && target.isAfter(best.toLocalDate())) {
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
    for (int moves = 0; moves < LONGEST_BREAK && !calendar.isBusinessDay(found); moves++) {
      found = found.plusDays(direction);
    }
    return found;
  }
}
