package dev.belfry.model.timetable;

import dev.belfry.text.InvalidValue;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.time.temporal.TemporalField;
import java.time.temporal.WeekFields;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/**
 * The days that a recurrence rule allows. What the rule leaves open is taken from its first day.
 */
final class RuleDays implements Predicate<LocalDate> {
  private final Set<Integer> months;
  private final Set<Integer> monthDays;
  private final Set<Integer> yearDays;
  private final Set<Integer> weekNumbers;
  private final List<RuleParts.Weekday> weekdays;
  private final WeekFields weeks;
  private final boolean nthOfMonth;

  RuleDays(RuleParts rule, ChronoUnit period, LocalDate start) {
    months = rule.numbers("BYMONTH", 1, 12);
    monthDays = rule.numbers("BYMONTHDAY", -31, 31);
    yearDays = rule.numbers("BYYEARDAY", -366, 366);
    weekNumbers = rule.numbers("BYWEEKNO", -53, 53);
    weekdays = new ArrayList<>(rule.weekdays("BYDAY"));
    weeks =
        WeekFields.of(
            rule.weekdays("WKST").stream()
                .findFirst()
                .map(RuleParts.Weekday::day)
                .orElse(DayOfWeek.MONDAY),
            4);
    nthOfMonth = period == ChronoUnit.MONTHS || !months.isEmpty();
    boolean monthlyOrYearly = period.compareTo(ChronoUnit.MONTHS) >= 0;
    if (!monthlyOrYearly && weekdays.stream().anyMatch(weekday -> weekday.nth() != 0)) {
      throw new InvalidValue("a numbered BYDAY needs FREQ=MONTHLY or FREQ=YEARLY");
    }
    if (monthDays.isEmpty() && yearDays.isEmpty() && weekdays.isEmpty()) {
      if (period == ChronoUnit.WEEKS || !weekNumbers.isEmpty()) {
        weekdays.add(new RuleParts.Weekday(0, start.getDayOfWeek()));
      } else if (monthlyOrYearly) {
        monthDays.add(start.getDayOfMonth());
        if (period == ChronoUnit.YEARS && months.isEmpty()) {
          months.add(start.getMonthValue());
        }
      }
    }
  }

  LocalDate startOfWeek(LocalDate day) {
    return day.with(weeks.dayOfWeek(), 1);
  }

  @Override
  public boolean test(LocalDate day) {
    return (months.isEmpty() || months.contains(day.getMonthValue()))
        && allows(monthDays, day, ChronoField.DAY_OF_MONTH)
        && allows(yearDays, day, ChronoField.DAY_OF_YEAR)
        && allows(weekNumbers, day, weeks.weekOfWeekBasedYear())
        && (weekdays.isEmpty() || weekdays.stream().anyMatch(weekday -> matches(weekday, day)));
  }

  private static boolean allows(Set<Integer> numbers, LocalDate day, TemporalField field) {
    return numbers.isEmpty()
        || numbers.contains(day.get(field))
        || numbers.contains(day.get(field) - (int) day.range(field).getMaximum() - 1);
  }

  private boolean matches(RuleParts.Weekday weekday, LocalDate day) {
    int before = (nthOfMonth ? day.getDayOfMonth() : day.getDayOfYear()) - 1;
    int after = (nthOfMonth ? day.lengthOfMonth() : day.lengthOfYear()) - before - 1;
    return weekday.day() == day.getDayOfWeek()
        && (weekday.nth() == 0
            || weekday.nth() == before / 7 + 1
            || weekday.nth() == -(after / 7 + 1));
  }
}
