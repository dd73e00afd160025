package dev.belfry.model.calendar;

import dev.belfry.model.ScheduleSpec;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;

/** Tells holidays, weekends and business days apart. */
public final class BusinessDays {
  private final List<Predicate<LocalDate>> holidays;
  private final Set<DayOfWeek> weekend;

  private BusinessDays(List<Predicate<LocalDate>> holidays, Set<DayOfWeek> weekend) {
    this.holidays = holidays;
    this.weekend = weekend;
  }

  /** The holidays of all, and the weekend of the first that names one. */
  public static BusinessDays of(List<ScheduleSpec.Days> levels) {
    return new BusinessDays(
        levels.stream()
            .flatMap(days -> days.holidays().stream())
            .map(BusinessDays::testOf)
            .toList(),
        Set.copyOf(weekendOf(levels)));
  }

  public static List<DayOfWeek> weekendOf(List<ScheduleSpec.Days> levels) {
    return levels.stream()
        .map(ScheduleSpec.Days::weekend)
        .filter(Objects::nonNull)
        .findFirst()
        .orElse(List.of(DayOfWeek.SATURDAY, DayOfWeek.SUNDAY));
  }

  private static Predicate<LocalDate> testOf(ScheduleSpec.Holidays source) {
    return source.calendar() == null
        ? Set.copyOf(source.dates())::contains
        : PublicHolidays.of(source.calendar(), source.region());
  }

  public boolean isHoliday(LocalDate day) {
    for (Predicate<LocalDate> source : holidays) {
      if (source.test(day)) {
        return true;
      }
    }
    return false;
  }

  public boolean isBusinessDay(LocalDate day) {
    return !weekend.contains(day.getDayOfWeek()) && !isHoliday(day);
  }
}
