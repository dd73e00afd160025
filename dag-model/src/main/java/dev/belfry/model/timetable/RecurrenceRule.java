package dev.belfry.model.timetable;

import static java.util.stream.Collectors.joining;

import dev.belfry.model.text.InvalidValue;
import dev.belfry.model.text.Scalars;
import dev.belfry.model.text.Spelling;
import dev.belfry.model.text.Times;
import dev.belfry.schemas.BelfryException;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeSet;
import java.util.stream.Stream;
import net.fortuna.ical4j.model.Recur;
import org.jspecify.annotations.Nullable;

/**
 * An RFC 5545 rule, as wall-clock times. The library expands from its seed, and gives up silently
 * after 1,000 empty periods, so it is asked for short windows from a seed just before each.
 */
public final class RecurrenceRule implements LocalTimes {
  private static final List<String> DAY_PARTS =
      List.of("BYMONTH", "BYMONTHDAY", "BYYEARDAY", "BYDAY");
  private static final List<String> PARTS =
      List.of(
          "FREQ",
          "UNTIL",
          "COUNT",
          "INTERVAL",
          "BYSECOND",
          "BYMINUTE",
          "BYHOUR",
          "BYDAY",
          "BYMONTHDAY",
          "BYYEARDAY",
          "BYWEEKNO",
          "BYMONTH",
          "BYSETPOS",
          "WKST");
  private static final int MOST_COUNT = 100_000;
  private static final int MOST_TIMES_A_DAY = 1440;
  private static final int MOST_EMPTY_WINDOWS = 1500;

  private enum Frequency {
    SECONDLY(ChronoUnit.SECONDS, 900),
    MINUTELY(ChronoUnit.MINUTES, 720),
    HOURLY(ChronoUnit.HOURS, 720),
    DAILY(ChronoUnit.DAYS, 60),
    WEEKLY(ChronoUnit.WEEKS, 26),
    MONTHLY(ChronoUnit.MONTHS, 12),
    YEARLY(ChronoUnit.YEARS, 1);

    final ChronoUnit unit;
    final int window;

    Frequency(ChronoUnit unit, int window) {
      this.unit = unit;
      this.window = window;
    }
  }

  /** All the times in (from, to]. */
  private record Window(LocalDateTime from, LocalDateTime to, NavigableSet<LocalDateTime> times) {}

  private final Recur<LocalDateTime> recur;
  private final Frequency frequency;
  private final int interval;
  private final LocalDateTime start;
  private final @Nullable RecurrenceRule possibleDays;
  private final LocalDateTime last;
  private volatile @Nullable Window known;

  public RecurrenceRule(String text, ZonedDateTime start) {
    Map<String, String> parts = partsOf(text);
    String count = parts.remove("COUNT");
    String until = parts.remove("UNTIL");
    if (count != null && until != null) {
      throw new InvalidValue("a rule may have COUNT or UNTIL, but not both");
    }
    this.start = start.toLocalDateTime().truncatedTo(ChronoUnit.SECONDS);
    this.frequency = Spelling.choice(parts.getOrDefault("FREQ", ""), List.of(Frequency.values()));
    this.interval = Scalars.number(parts.getOrDefault("INTERVAL", "1"), 1, 100_000);
    this.recur = recurOf(parts);
    String days =
        DAY_PARTS.stream()
            .filter(parts::containsKey)
            .map(part -> ";" + part + "=" + parts.get(part))
            .collect(joining());
    this.possibleDays =
        frequency.unit.isTimeBased() && !days.isEmpty()
            ? new RecurrenceRule(
                "FREQ=DAILY" + days, start.toLocalDate().atStartOfDay(ZoneOffset.UTC))
            : null;
    this.last =
        until != null
            ? until(until, start.getZone())
            : count != null ? nth(Scalars.number(count, 1, MOST_COUNT)) : LocalDateTime.MAX;
  }

  @Override
  public Optional<LocalDateTime> next(LocalDateTime after) {
    return after.isBefore(last)
        ? search(after).filter(time -> !time.isAfter(last))
        : Optional.empty();
  }

  private Optional<LocalDateTime> search(LocalDateTime after) {
    LocalDateTime from = after.isBefore(start) ? LocalTimes.justBefore(start) : after;
    int lastYear = from.getYear() + SEARCH_YEARS;
    for (int empty = 0; empty < MOST_EMPTY_WINDOWS && from.getYear() <= lastYear; empty++) {
      if (possibleDays != null) {
        Optional<LocalDateTime> day =
            possibleDays.next(
                LocalTimes.justBefore(from.plusNanos(1).truncatedTo(ChronoUnit.DAYS)));
        if (day.isEmpty()) {
          break;
        }
        from = day.get().isAfter(from) ? LocalTimes.justBefore(day.get()) : from;
      }
      Window window = windowFrom(from);
      LocalDateTime found = window.times().higher(from);
      if (found != null) {
        return Optional.of(found);
      }
      from = window.to();
    }
    return Optional.empty();
  }

  private Window windowFrom(LocalDateTime from) {
    Window window = known;
    if (window == null || from.isBefore(window.from()) || !from.isBefore(window.to())) {
      LocalDateTime to = from.plus((long) frequency.window * interval, frequency.unit);
      // Adding months could shorten the seed's day of the month, and those rules are cheap from
      // their start.
      long periods =
          frequency.unit.compareTo(ChronoUnit.MONTHS) >= 0
              ? 0
              : Math.max(0, frequency.unit.between(start, from) / interval - 1);
      LocalDateTime seed = start.plus(periods * interval, frequency.unit);
      // The library stops at the first period that begins after the end, whose earlier times it
      // then omits.
      NavigableSet<LocalDateTime> times =
          new TreeSet<>(recur.getDates(seed, from, to.plus(interval, frequency.unit)));
      window = new Window(from, to, times.subSet(from, false, to, true));
      known = window;
    }
    return window;
  }

  private LocalDateTime nth(int count) {
    LocalDateTime time = LocalTimes.justBefore(start);
    for (int seen = 0; seen < count && time.getYear() <= Times.LAST_YEAR; seen++) {
      Optional<LocalDateTime> next = search(time);
      if (next.isEmpty()) {
        break;
      }
      time = next.get();
    }
    return time;
  }

  private static LocalDateTime until(String text, ZoneId zone) {
    String iso = text.replaceFirst("T(\\d\\d)(\\d\\d)(\\d\\d)", "T$1:$2:$3");
    return LocalDateTime.ofInstant(Times.parseEnd(iso, zone), zone);
  }

  private static Map<String, String> partsOf(String text) {
    Map<String, String> parts = new LinkedHashMap<>();
    for (String part :
        text.replaceAll("\\s", "")
            .toUpperCase(Locale.ROOT)
            .replaceFirst("^RRULE:", "")
            .split(";", -1)) {
      String[] pair = part.split("=", 2);
      if (!part.isEmpty()
          && (pair.length < 2 || !PARTS.contains(pair[0]) || parts.put(pair[0], pair[1]) != null)) {
        throw new InvalidValue(
            "'" + part + "' is no part of a rule, or is repeated",
            part.startsWith("DTSTART")
                ? "the DAG's start_date is the rule's DTSTART"
                : Spelling.hint(pair[0], PARTS).orElse(null));
      }
    }
    if (!parts.containsKey("FREQ")) {
      throw new InvalidValue(
          "the rule has no FREQ", "write it like FREQ=MONTHLY;BYDAY=-1FR;BYHOUR=18");
    }
    return parts;
  }

  private static Recur<LocalDateTime> recurOf(Map<String, String> parts) {
    long timesADay =
        Stream.of("BYHOUR", "BYMINUTE", "BYSECOND")
            .mapToLong(part -> parts.getOrDefault(part, "").split(",", -1).length)
            .reduce(1, Math::multiplyExact);
    if (timesADay > MOST_TIMES_A_DAY) {
      throw new InvalidValue(
          "the rule lists more than the limit of " + MOST_TIMES_A_DAY + " times a day");
    }
    try {
      return new Recur<>(
          parts.entrySet().stream()
              .map(part -> part.getKey() + "=" + part.getValue())
              .collect(joining(";")));
    } catch (RuntimeException e) {
      throw new InvalidValue("this is no valid rule: " + BelfryException.describe(e));
    }
  }
}
