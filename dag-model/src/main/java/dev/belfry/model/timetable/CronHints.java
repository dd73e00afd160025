package dev.belfry.model.timetable;

import dev.belfry.text.Spelling;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Says what to write in place of a text that is not five cron fields. */
final class CronHints {
  private static final String FIELDS =
      "the fields are minute, hour, day of the month, month and day of the week";
  private static final Pattern INTERVAL = Pattern.compile("(?i)(?:@every )?(\\d+ ?[a-z][a-z\\d]*)");
  private static final Pattern SECONDS_STEP = Pattern.compile("\\*|[*0]/(\\d+)");
  private static final Pattern YEARS = Pattern.compile("\\d{4}[-,/\\d]*");
  private static final Pattern WEEKDAYS =
      Pattern.compile("(?i)([*?\\d]|l\\d?$|sun|mon|tue|wed|thu|fri|sat)[\\w#/,-]*");

  private CronHints() {}

  /** The text has single spaces between its fields. */
  static String of(String text, Collection<String> presets) {
    List<String> fields = List.of(text.split(" ", -1));
    Matcher interval = INTERVAL.matcher(text);
    if (text.equalsIgnoreCase("@once")) {
      return "for a single run, write {at: 2026-03-01 10:00}";
    }
    if (interval.matches()) {
      return "for an interval, write {every: " + interval.group(1).toLowerCase(Locale.ROOT) + "}";
    }
    if (fields.size() == 1) {
      return Spelling.hint(text, presets).orElseThrow();
    }
    return fields.size() > 5 ? forSurplus(fields) : FIELDS;
  }

  static String forZone(String zone, String cron) {
    return "give the DAG the key timezone: " + zone + ", and write \"" + cron + "\"";
  }

  /** Quartz and Spring begin with seconds, Quartz and AWS end with a year. */
  private static String forSurplus(List<String> fields) {
    String sixth = fields.get(5);
    List<String> first = fields.subList(0, 5);
    if (fields.size() == 6 && sixth.matches("UTC|GMT|[A-Z][a-z]{3,}/[A-Z]\\S+")) {
      return forZone(sixth, String.join(" ", first));
    }
    // AWS has a ? in one of its two day fields, which come one place earlier than Quartz's.
    boolean isAws = fields.get(2).equals("?") || fields.get(4).equals("?");
    if (fields.size() == 6 && (isAws || YEARS.matcher(sixth).matches())) {
      return drop("the year", first) + aboutYears(sixth);
    }
    if (!WEEKDAYS.matcher(sixth).matches()) {
      return "drop what follows the fifth field, and write \"" + String.join(" ", first) + "\"";
    }
    List<String> five = fields.subList(1, 6);
    Matcher step = SECONDS_STEP.matcher(fields.get(0));
    if (step.matches() && five.stream().allMatch(field -> field.matches("[*?]"))) {
      return "a cron has no seconds; write {every: "
          + (step.group(1) == null ? "1" : step.group(1))
          + "s}";
    }
    return switch (fields.size()) {
      case 6 -> drop("the seconds", five) + aboutSeconds(fields.get(0));
      case 7 ->
          drop("the seconds and the year", five)
              + aboutSeconds(fields.get(0))
              + aboutYears(fields.get(6));
      default -> FIELDS;
    };
  }

  private static String drop(String surplus, List<String> five) {
    boolean numbersADay = five.get(4).matches("(.*[-,])?\\d.*");
    return "drop "
        + surplus
        + ", and write \""
        + String.join(" ", five)
        + "\""
        + (numbersADay ? "; Monday is 1 here, but 2 in Quartz and AWS, so name the days" : "");
  }

  private static String aboutSeconds(String seconds) {
    return seconds.matches("0+") ? "" : "; for other seconds than 0, use an rrule with BYSECOND";
  }

  private static String aboutYears(String years) {
    return years.matches("[*?]") ? "" : "; start_date and end_date bound the years";
  }
}
