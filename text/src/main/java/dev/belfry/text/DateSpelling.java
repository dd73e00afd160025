package dev.belfry.text;

import static java.util.stream.Collectors.joining;

import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.Month;
import java.time.format.TextStyle;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The ways in which people and spreadsheets write a date. */
public final class DateSpelling {
  /** Which comes first in {@code 03/04/2026}. */
  public enum Order {
    DAY_FIRST,
    MONTH_FIRST
  }

  public static final int FIRST_YEAR = 1900;
  public static final int LAST_YEAR = 2999;

  private static final Pattern YEAR_FIRST =
      Pattern.compile("(\\d{4})(?:[-/.年] ?(\\d\\d?)[-/.月] ?(\\d\\d?)[日.]?|(\\d\\d)(\\d\\d))");
  private static final Pattern YEAR_LAST =
      Pattern.compile("(\\d\\d?)([-/.]) ?(\\d\\d?)\\2 ?(\\d{4}|\\d\\d)");
  private static final Pattern DAY_THEN_NAME =
      Pattern.compile(
          "(\\d\\d?)(?:st|nd|rd|th|er|\\.)?[- /]?(?:of |de )?(\\p{L}{3,})\\.?,?[- /]?(?:de )?(\\d{4}|\\d\\d)");
  private static final Pattern NAME_THEN_DAY =
      Pattern.compile("(\\p{L}{3,})\\.?[- /](\\d\\d?)(?:st|nd|rd|th)?,?[- /](\\d{4})");
  private static final Pattern WEEKDAY = Pattern.compile("^\\p{L}{2,}\\.?,? ");

  private DateSpelling() {}

  /** One date, refused if it could be two. */
  public static LocalDate parse(String text) {
    Set<LocalDate> readings = new TreeSet<>();
    for (Order order : Order.values()) {
      read(text, order).ifPresent(readings::add);
    }
    if (readings.size() > 1) {
      throw new InvalidValue(
          "'" + text + "' is ambiguous",
          "write " + readings.stream().map(LocalDate::toString).collect(joining(" or ")));
    }
    return readings.stream()
        .findFirst()
        .orElseThrow(
            () -> new InvalidValue("'" + text + "' is not a date", "write it like 2026-03-01"));
  }

  /** Empty if the text is no date in this order. With dots, the day always comes first. */
  public static Optional<LocalDate> read(String text, Order order) {
    String clean = text.replaceAll("\\h+", " ").strip().toLowerCase(Locale.ROOT);
    try {
      return readBare(clean, order)
          .or(() -> readBare(WEEKDAY.matcher(clean).replaceFirst(""), order));
    } catch (DateTimeException e) {
      return Optional.empty();
    }
  }

  /** Whether it is shaped like a date, even an impossible one. */
  public static boolean resemblesDate(String text) {
    return text.strip().matches("\\d{1,4}[-/.]\\d{1,2}[-/.]\\d{1,4}");
  }

  private static Optional<LocalDate> readBare(String text, Order order) {
    Matcher match = YEAR_FIRST.matcher(text);
    if (match.matches()) {
      int month = match.group(2) == null ? 4 : 2;
      return date(match.group(1), Integer.parseInt(match.group(month)), match.group(month + 1));
    }
    if (match.usePattern(YEAR_LAST).matches()) {
      boolean dayFirst = order == Order.DAY_FIRST || match.group(2).equals(".");
      return date(
          match.group(4),
          Integer.parseInt(match.group(dayFirst ? 3 : 1)),
          match.group(dayFirst ? 1 : 3));
    }
    if (match.usePattern(DAY_THEN_NAME).matches()) {
      return date(match.group(3), MonthNames.ALL.getOrDefault(match.group(2), 0), match.group(1));
    }
    if (match.usePattern(NAME_THEN_DAY).matches()) {
      return date(match.group(3), MonthNames.ALL.getOrDefault(match.group(1), 0), match.group(2));
    }
    return Optional.empty();
  }

  private static Optional<LocalDate> date(String year, int month, String day) {
    int fullYear = Integer.parseInt(year) + (year.length() == 2 ? 2000 : 0);
    return fullYear < FIRST_YEAR || fullYear > LAST_YEAR
        ? Optional.empty()
        : Optional.of(LocalDate.of(fullYear, month, Integer.parseInt(day)));
  }

  /** Loaded only when a name is met, since locale data is slow to load. */
  private static final class MonthNames {
    static final Map<String, Integer> ALL = new HashMap<>(Map.of("sept", 9, "mrz", 3));

    static {
      for (String language : List.of("en", "de", "fr", "es", "it", "pt", "nl")) {
        for (Month month : Month.values()) {
          for (TextStyle style : List.of(TextStyle.FULL, TextStyle.SHORT)) {
            String name = month.getDisplayName(style, Locale.forLanguageTag(language));
            ALL.putIfAbsent(name.toLowerCase(Locale.ROOT).replace(".", ""), month.getValue());
          }
        }
      }
    }
  }
}
