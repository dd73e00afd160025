package dev.belfry.templates.format;

import static java.util.stream.Collectors.joining;

import dev.belfry.templates.values.Budget;
import dev.belfry.templates.values.Fault;
import dev.belfry.templates.values.Values;
import java.time.DateTimeException;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.Month;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.temporal.IsoFields;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.commons.lang3.StringUtils;

/**
 * Reads a time by C's codes. As in Python, what the format leaves out is that of 1 January 1900.
 */
public final class Strptime {
  /** Of a time, and of its format. */
  public static final int MAX_LENGTH = 200;

  private static final String ONE_TO_TWELVE = "1[0-2]|0?[1-9]";
  private static final String WEEK = "5[0-3]|[0-4]?\\d";
  private static final String DAY = "3[01]|[12]\\d|[0 ]?[1-9]";
  private static final Map<String, String> PATTERNS =
      Map.ofEntries(
          Map.entry("Y", "\\d{4}"),
          Map.entry("G", "\\d{4}"),
          Map.entry("y", "\\d\\d"),
          Map.entry("m", ONE_TO_TWELVE),
          Map.entry("B", names(Month.values(), 9)),
          Map.entry("b", names(Month.values(), 3)),
          Map.entry("d", DAY),
          Map.entry("e", DAY),
          Map.entry("j", "36[0-6]|3[0-5]\\d|[0-2]?\\d?\\d"),
          Map.entry("V", WEEK),
          Map.entry("U", WEEK),
          Map.entry("W", WEEK),
          Map.entry("A", names(DayOfWeek.values(), 9)),
          Map.entry("a", names(DayOfWeek.values(), 3)),
          Map.entry("u", "[1-7]"),
          Map.entry("w", "[0-6]"),
          Map.entry("H", "2[0-3]|[01]?\\d"),
          Map.entry("I", ONE_TO_TWELVE),
          Map.entry("p", "am|pm"),
          Map.entry("M", "[0-5]?\\d"),
          Map.entry("S", "[0-5]?\\d"),
          Map.entry("f", "\\d{1,6}"),
          Map.entry("s", "-?\\d{1,11}"),
          Map.entry("z", "[-+]\\d\\d:?[0-5]\\d|Z"),
          Map.entry("Z", "UTC|GMT"),
          Map.entry("%", "%"));

  private final Map<String, String> found = new HashMap<>();

  private Strptime() {}

  /**
   * Reads a time, which is in UTC unless the text has an offset.
   *
   * @param value what the text came from, to blame if it is no time
   */
  public static OffsetDateTime parse(String text, Object value, Object format, Budget budget) {
    if (Values.text(format).length() > MAX_LENGTH) {
      throw Fault.value("<> is too long for the format of a time", format);
    }
    budget.spend(MAX_LENGTH);
    List<String> codes = new ArrayList<>();
    Matcher match = patternOf(format, codes, budget).matcher(text);
    try {
      if (match.matches()) {
        var fields = new Strptime();
        for (int index = 0; index < codes.size(); index++) {
          fields.found.put(codes.get(index), match.group(index + 1).toUpperCase(Locale.ROOT));
        }
        return fields.time();
      }
    } catch (DateTimeException e) {
      // It has the form of a time, like 31 February, and is none.
    }
    throw Fault.value("<> is no time in the format of <>", value, format);
  }

  /** Each code may come once, which also bounds how long a match can take. */
  private static Pattern patternOf(Object format, List<String> codes, Budget budget) {
    var pattern = new StringBuilder();
    for (Strftime.Part part : Strftime.parts(Values.text(format), budget)) {
      if (part.code().isEmpty()) {
        pattern.append(
            Arrays.stream(part.text().split("\\s+", -1))
                .map(Pattern::quote)
                .collect(joining("\\s++")));
      } else if (!PATTERNS.containsKey(part.code())) {
        throw Strftime.unknown(part, format);
      } else if (codes.contains(part.code()) && !part.code().equals("%")) {
        throw Fault.value("<> has " + part.text() + " twice", format);
      } else {
        codes.add(part.code());
        pattern.append('(').append(PATTERNS.get(part.code())).append(')');
      }
    }
    return Pattern.compile(pattern.toString(), Pattern.CASE_INSENSITIVE);
  }

  private OffsetDateTime time() {
    if (found.containsKey("s")) {
      return Instant.ofEpochSecond(Long.parseLong(found.get("s"))).atOffset(ZoneOffset.UTC);
    }
    int hour =
        number("H", number("I", 0) % 12 + (has("I") && "PM".equals(found.get("p")) ? 12 : 0));
    int nanos = Integer.parseInt(StringUtils.rightPad(found.getOrDefault("f", ""), 9, '0'));
    return OffsetDateTime.of(
        date(),
        LocalTime.of(hour, number("M", 0), number("S", 0), nanos),
        ZoneOffset.of(found.getOrDefault("z", "Z")));
  }

  private LocalDate date() {
    int century = has("y") && number("y", 0) < 69 ? 2000 : 1900;
    int year = number("Y", century + number("y", 0));
    LocalDate newYear = LocalDate.of(year, 1, 1);
    int weekday =
        number("u", has("w") ? (number("w", 0) + 6) % 7 + 1 : named(DayOfWeek.values(), "A", "a"));
    if (has("j")) {
      return newYear.withDayOfYear(number("j", 0));
    }
    if (has("G") || has("V")) {
      return LocalDate.of(number("G", Integer.MIN_VALUE), 1, 4)
          .with(IsoFields.WEEK_OF_WEEK_BASED_YEAR, number("V", 0))
          .with(DayOfWeek.of(weekday));
    }
    if (weekday > 0 && (has("U") || has("W"))) {
      int shift = has("U") ? 0 : 6;
      int week = number("U", number("W", 0));
      int first = (newYear.getDayOfWeek().getValue() + shift) % 7;
      int start = week == 0 ? -first : (7 - first) % 7 + 7 * (week - 1);
      return newYear.plusDays((long) start + (weekday + shift) % 7);
    }
    int month = number("m", Math.max(1, named(Month.values(), "B", "b")));
    return LocalDate.of(year, month, number("d", number("e", 1)));
  }

  private boolean has(String code) {
    return found.containsKey(code);
  }

  private int number(String code, int otherwise) {
    String digits = found.get(code);
    return digits == null ? otherwise : Integer.parseInt(digits.strip());
  }

  /** Counts from 1, and is 0 if the format has neither code. */
  private int named(Enum<?>[] all, String full, String brief) {
    String name = found.getOrDefault(full, found.get(brief));
    return IntStream.rangeClosed(1, all.length)
        .filter(number -> name != null && all[number - 1].name().startsWith(name))
        .findFirst()
        .orElse(0);
  }

  private static String names(Enum<?>[] all, int letters) {
    return Arrays.stream(all)
        .map(one -> StringUtils.left(one.name(), letters))
        .collect(joining("|"));
  }
}
