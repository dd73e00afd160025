package dev.belfry.model.timetable;

import static java.util.Objects.requireNonNullElse;

import dev.belfry.model.text.Scalars;
import dev.belfry.text.InvalidValue;
import dev.belfry.text.Spelling;
import java.time.DayOfWeek;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The parts of an RFC 5545 recurrence rule, by name. */
final class RuleParts {
  private static final List<String> NAMES =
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
  private static final Pattern WEEKDAY = Pattern.compile("([-+]?[1-9]\\d?)?([A-Z]{2})");

  /** Every such weekday for 0, else the nth of its month or year, negative from the end. */
  record Weekday(int nth, DayOfWeek day) {}

  private final Map<String, String> parts = new HashMap<>();

  RuleParts(String text) {
    for (String part :
        text.replaceAll("\\s", "")
            .toUpperCase(Locale.ROOT)
            .replaceFirst("^RRULE:", "")
            .split(";", -1)) {
      String[] pair = part.split("=", 2);
      if (!part.isEmpty()
          && (pair.length < 2 || !NAMES.contains(pair[0]) || parts.put(pair[0], pair[1]) != null)) {
        throw new InvalidValue(
            "'" + part + "' is no part of a rule, or is repeated",
            part.startsWith("DTSTART")
                ? "the DAG's start_date is the rule's DTSTART"
                : Spelling.hint(pair[0], NAMES).orElse(null));
      }
    }
    if (!has("FREQ")) {
      throw new InvalidValue(
          "the rule has no FREQ", "write it like FREQ=MONTHLY;BYDAY=-1FR;BYHOUR=18");
    }
    if (has("COUNT") && has("UNTIL")) {
      throw new InvalidValue("a rule may have COUNT or UNTIL, but not both");
    }
  }

  boolean has(String name) {
    return parts.containsKey(name);
  }

  Optional<String> text(String name) {
    return Optional.ofNullable(parts.get(name));
  }

  /**
   * Empty if the part is absent. Where they may be negative, they count from the end and 0 is none.
   */
  NavigableSet<Integer> numbers(String name, int least, int most) {
    NavigableSet<Integer> numbers =
        items(name)
            .map(item -> Scalars.number(item, least, most))
            .collect(Collectors.toCollection(TreeSet::new));
    if (least < 0 && numbers.contains(0)) {
      throw new InvalidValue(name + " counts from 1, or back from -1");
    }
    return numbers;
  }

  List<Weekday> weekdays(String name) {
    return items(name).map(RuleParts::weekday).toList();
  }

  private Stream<String> items(String name) {
    return text(name).stream().flatMap(list -> Arrays.stream(list.split(",", -1)));
  }

  private static Weekday weekday(String item) {
    Matcher match = WEEKDAY.matcher(item);
    return Arrays.stream(DayOfWeek.values())
        .filter(day -> match.matches() && day.name().startsWith(match.group(2)))
        .findFirst()
        .map(day -> new Weekday(Integer.parseInt(requireNonNullElse(match.group(1), "0")), day))
        .orElseThrow(
            () ->
                new InvalidValue(
                    "'" + item + "' is no day of the week", "write it like MO, 2TU or -1FR"));
  }
}
