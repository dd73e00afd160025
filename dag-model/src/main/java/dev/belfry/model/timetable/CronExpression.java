package dev.belfry.model.timetable;

import static java.util.Objects.requireNonNullElse;

import dev.belfry.plugin.Timetable;
import dev.belfry.text.InvalidValue;
import dev.belfry.text.Spelling;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Five cron fields, as wall-clock times. */
public final class CronExpression implements LocalTimes {
  private static final Map<String, String> PRESETS =
      new TreeMap<>(
          Map.of(
              "@hourly",
              "0 * * * *",
              "@daily",
              "0 0 * * *",
              "@midnight",
              "0 0 * * *",
              "@weekly",
              "0 0 * * 0",
              "@monthly",
              "0 0 1 * *",
              "@quarterly",
              "0 0 1 */3 *",
              "@yearly",
              "0 0 1 1 *",
              "@annually",
              "0 0 1 1 *"));
  private static final Pattern NTH_WEEKDAY = Pattern.compile("(\\w+)#([1-5])");
  private static final Pattern LAST_WEEKDAY = Pattern.compile("l(\\d|[a-z]{3})|(\\d|[a-z]{3})l");
  private static final Pattern ZONED =
      Pattern.compile("(?i)((?:CRON_)?TZ) ?= ?[\"']?([^ \"']+)[\"']? (.+)");
  private static final long ALL_HOURS = (1L << 24) - 1;

  /** In the set of days, 0 stands for the last of the month. */
  private static final int LAST = 0;

  private final String[] fields;
  private final long minutes;
  private final long hours;
  private final long days;
  private final long months;

  /**
   * The weekdays that match in each week of the month, 1 to 5, and in its {@link #LAST} seven days.
   */
  private final long[] weekdaysByWeek = new long[6];

  private final boolean anyDay;
  private final boolean anyWeekday;

  private CronExpression(String[] fields) {
    this.fields = fields;
    minutes = CronField.MINUTE.parse(fields[0]);
    hours = CronField.HOUR.parse(fields[1]);
    days =
        Arrays.stream(fields[2].split(",", -1))
            .mapToLong(item -> item.equals("l") ? 1L << LAST : CronField.DAY.parseItem(item))
            .reduce(0, (all, more) -> all | more);
    months = CronField.MONTH.parse(fields[3]);
    Arrays.stream(fields[4].split(",", -1)).forEach(this::addWeekdays);
    anyDay = fields[2].matches("[*?]");
    anyWeekday = fields[4].matches("[*?]");
  }

  public static CronExpression parse(String text) {
    String clean =
        text.replaceAll("[\\h\\v]+", " ").replaceAll(" ?, ?", ",").replace('–', '-').strip();
    Matcher zoned = ZONED.matcher(clean);
    if (zoned.matches()) {
      throw new InvalidValue(
          "a cron takes no " + zoned.group(1) + "=",
          CronHints.forZone(zoned.group(2), zoned.group(3)));
    }
    String lower = clean.toLowerCase(Locale.ROOT);
    String[] fields = PRESETS.getOrDefault(lower, lower).split(" ", -1);
    if (fields.length != 5) {
      throw new InvalidValue(
          "'" + text + "' is no cron: it has " + Spelling.count(fields.length, "field") + ", not 5",
          CronHints.of(clean, PRESETS.keySet()));
    }
    var cron = new CronExpression(fields);
    if (cron.next(LocalDate.EPOCH.atStartOfDay()).isEmpty()) {
      throw new InvalidValue("'" + text + "' can never fire");
    }
    return cron;
  }

  private void addWeekdays(String item) {
    Matcher nth = NTH_WEEKDAY.matcher(item);
    Matcher last = LAST_WEEKDAY.matcher(item);
    if (nth.matches()) {
      weekdaysByWeek[Integer.parseInt(nth.group(2))] |= CronField.WEEKDAY.parseItem(nth.group(1));
    } else if (last.matches()) {
      weekdaysByWeek[LAST] |=
          CronField.WEEKDAY.parseItem(requireNonNullElse(last.group(1), last.group(2)));
    } else {
      for (int week = 1; week <= 5; week++) {
        weekdaysByWeek[week] |= CronField.WEEKDAY.parseItem(item);
      }
    }
  }

  /** Whether it picks days by their place in the month, so that dropping one loses that month. */
  public boolean restrictsDayOfMonth() {
    return (!anyDay && Long.bitCount(days >> 1) < 31)
        || Arrays.stream(weekdaysByWeek, 1, 6).distinct().count() > 1
        || weekdaysByWeek[LAST] != 0;
  }

  /** What is wrong with a step that its field is too short for, such as 90 for the minute. */
  public Optional<String> overlongStep() {
    CronField[] kinds = CronField.values();
    return IntStream.range(0, kinds.length)
        .mapToObj(index -> kinds[index].overlongStep(fields[index]))
        .flatMap(Optional::stream)
        .findFirst();
  }

  public Timetable timetable() {
    return hours == ALL_HOURS ? WallClock.inRealTime(this) : new WallClock(this);
  }

  @Override
  public Optional<LocalDateTime> next(LocalDateTime after) {
    LocalDate day = after.toLocalDate();
    int earliest = after.getHour() * 60 + after.getMinute() + 1;
    while (day.getYear() <= after.getYear() + SEARCH_YEARS) {
      boolean inMonth = has(months, day.getMonthValue());
      int minute = inMonth && matches(day) ? firstMinuteFrom(earliest) : -1;
      if (minute >= 0) {
        return Optional.of(day.atTime(minute / 60, minute % 60));
      }
      day = inMonth ? day.plusDays(1) : day.withDayOfMonth(1).plusMonths(1);
      earliest = 0;
    }
    return Optional.empty();
  }

  private boolean matches(LocalDate date) {
    int day = date.getDayOfMonth();
    int weekday = date.getDayOfWeek().getValue() % 7;
    boolean byDay = has(days, day) || (has(days, LAST) && day == date.lengthOfMonth());
    boolean byWeekday =
        has(weekdaysByWeek[(day + 6) / 7], weekday)
            || (has(weekdaysByWeek[LAST], weekday) && day + 7 > date.lengthOfMonth());
    return (anyDay || anyWeekday) ? (byDay && byWeekday) : (byDay || byWeekday);
  }

  /** The first matching minute of a day, or -1. */
  private int firstMinuteFrom(int earliest) {
    for (int hour = earliest / 60; hour < 24; hour++) {
      long left = hour == earliest / 60 ? minutes & (-1L << (earliest % 60)) : minutes;
      if (has(hours, hour) && left != 0) {
        return hour * 60 + Long.numberOfTrailingZeros(left);
      }
    }
    return -1;
  }

  private static boolean has(long bits, int number) {
    return ((bits >>> number) & 1) != 0;
  }
}
