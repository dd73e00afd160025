package dev.belfry.model.timetable;

import dev.belfry.model.text.Scalars;
import dev.belfry.model.text.Times;
import dev.belfry.text.DateSpelling;
import dev.belfry.text.Spelling;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An RFC 5545 rule, as wall-clock times. It goes straight to the period in question, however old
 * the rule is.
 */
public final class RecurrenceRule implements LocalTimes {
  private static final int MAX_COUNT = 100_000;
  private static final int MAX_EMPTY_PERIODS = 1_000_000;

  private enum Frequency {
    SECONDLY(ChronoUnit.SECONDS),
    MINUTELY(ChronoUnit.MINUTES),
    HOURLY(ChronoUnit.HOURS),
    DAILY(ChronoUnit.DAYS),
    WEEKLY(ChronoUnit.WEEKS),
    MONTHLY(ChronoUnit.MONTHS),
    YEARLY(ChronoUnit.YEARS);

    final ChronoUnit unit;

    Frequency(ChronoUnit unit) {
      this.unit = unit;
    }
  }

  private final ChronoUnit unit;
  private final int interval;
  private final LocalDateTime start;
  private final RuleDays days;
  private final NavigableSet<Integer> hours;
  private final NavigableSet<Integer> minutes;
  private final NavigableSet<Integer> seconds;
  private final NavigableSet<Integer> positions;

  /** The seconds from the start of a period, or of each of its days, at which the rule fires. */
  private final int[] offsets;

  private final LocalDateTime firstPeriod;
  private final LocalDateTime last;

  public RecurrenceRule(String text, LocalDateTime dtstart, ZoneId zone) {
    var rule = new RuleParts(text);
    unit = Spelling.choice(rule.text("FREQ").orElseThrow(), List.of(Frequency.values())).unit;
    interval = Scalars.number(rule.text("INTERVAL").orElse("1"), 1, 100_000);
    start = dtstart.truncatedTo(ChronoUnit.SECONDS);
    days = new RuleDays(rule, unit, start.toLocalDate());
    hours = rule.numbers("BYHOUR", 0, 23);
    minutes = rule.numbers("BYMINUTE", 0, 59);
    seconds = rule.numbers("BYSECOND", 0, 59);
    positions = rule.numbers("BYSETPOS", -366, 366);
    offsets =
        within(ChronoField.HOUR_OF_DAY, hours)
            .flatMap(
                hour ->
                    within(ChronoField.MINUTE_OF_HOUR, minutes)
                        .flatMap(
                            minute ->
                                within(ChronoField.SECOND_OF_MINUTE, seconds)
                                    .map(second -> hour * 3600 + minute * 60 + second)))
            .toArray();
    firstPeriod =
        switch (unit) {
          case YEARS -> start.toLocalDate().withDayOfYear(1).atStartOfDay();
          case MONTHS -> start.toLocalDate().withDayOfMonth(1).atStartOfDay();
          case WEEKS -> days.startOfWeek(start.toLocalDate()).atStartOfDay();
          default -> start.truncatedTo(unit);
        };
    last =
        rule.text("UNTIL")
            .map(until -> until(until, zone))
            .or(() -> rule.text("COUNT").map(count -> nth(Scalars.number(count, 1, MAX_COUNT))))
            .orElse(LocalDateTime.MAX);
  }

  /**
   * A part that is finer than the period adds times to it. A coarser one only rules periods out.
   */
  private IntStream within(ChronoField field, Set<Integer> listed) {
    if (field.getBaseUnit().getDuration().compareTo(unit.getDuration()) >= 0) {
      return IntStream.of(0);
    }
    return listed.isEmpty()
        ? IntStream.of(start.get(field))
        : listed.stream().mapToInt(Integer::intValue);
  }

  @Override
  public Optional<LocalDateTime> next(LocalDateTime after) {
    return after.isBefore(last)
        ? search(after).filter(time -> !time.isAfter(last))
        : Optional.empty();
  }

  private Optional<LocalDateTime> search(LocalDateTime after) {
    LocalDateTime from = after.isBefore(start) ? LocalTimes.justBefore(start) : after;
    LocalDateTime period = periodAt(from);
    for (int empty = 0;
        empty < MAX_EMPTY_PERIODS && period.getYear() <= from.getYear() + SEARCH_YEARS;
        empty++) {
      ChronoUnit ruledOut = unit.isTimeBased() ? ruledOut(period) : null;
      Optional<LocalDateTime> found = ruledOut == null ? firstIn(period, from) : Optional.empty();
      if (found.isPresent()) {
        return found;
      }
      period =
          (ruledOut == null
                  ? period
                  : periodAt(LocalTimes.justBefore(period.truncatedTo(ruledOut).plus(1, ruledOut))))
              .plus(interval, unit);
    }
    return Optional.empty();
  }

  /** The last period that begins by this time. */
  private LocalDateTime periodAt(LocalDateTime time) {
    return firstPeriod.plus(
        Math.max(0, unit.between(firstPeriod, time)) / interval * interval, unit);
  }

  /**
   * For a period shorter than a day: the largest stretch around it in which the rule cannot fire.
   */
  private @Nullable ChronoUnit ruledOut(LocalDateTime period) {
    if (!days.test(period.toLocalDate())) {
      return ChronoUnit.DAYS;
    }
    if (!hours.isEmpty() && !hours.contains(period.getHour())) {
      return ChronoUnit.HOURS;
    }
    if (unit != ChronoUnit.HOURS && !minutes.isEmpty() && !minutes.contains(period.getMinute())) {
      return ChronoUnit.MINUTES;
    }
    return unit == ChronoUnit.SECONDS && !seconds.isEmpty() && !seconds.contains(period.getSecond())
        ? ChronoUnit.SECONDS
        : null;
  }

  private Optional<LocalDateTime> firstIn(LocalDateTime period, LocalDateTime after) {
    List<LocalDateTime> bases =
        unit.isTimeBased()
            ? List.of(period)
            : period
                .toLocalDate()
                .datesUntil(period.plus(1, unit).toLocalDate())
                .filter(days)
                .map(LocalDate::atStartOfDay)
                .toList();
    int count = bases.size() * offsets.length;
    IntFunction<LocalDateTime> timeAt =
        index -> bases.get(index / offsets.length).plusSeconds(offsets[index % offsets.length]);
    if (!positions.isEmpty()) {
      return positions.stream()
          .filter(position -> Math.abs(position) <= count)
          .map(position -> timeAt.apply(position > 0 ? position - 1 : count + position))
          .filter(after::isBefore)
          .min(Comparator.naturalOrder());
    }
    int low = 0;
    for (int high = count; low < high; ) {
      int middle = (low + high) >>> 1;
      if (timeAt.apply(middle).isAfter(after)) {
        high = middle;
      } else {
        low = middle + 1;
      }
    }
    return low < count ? Optional.of(timeAt.apply(low)) : Optional.empty();
  }

  private LocalDateTime nth(int count) {
    return Stream.iterate(
            search(LocalDateTime.MIN),
            time -> time.isPresent() && time.get().getYear() <= DateSpelling.LAST_YEAR,
            time -> time.flatMap(this::search))
        .limit(count)
        .map(Optional::orElseThrow)
        .reduce(LocalTimes.justBefore(start), (earlier, later) -> later);
  }

  private static LocalDateTime until(String text, ZoneId zone) {
    // Calendars write the year 9999 to mean for ever.
    return text.matches("[3-9]\\d{7}.*")
        ? LocalDateTime.MAX
        : LocalDateTime.ofInstant(
            Times.parseEnd(text.replaceFirst("T(\\d\\d)(\\d\\d)(\\d\\d)", "T$1:$2:$3"), zone),
            zone);
  }
}
