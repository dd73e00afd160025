package dev.belfry.model.timetable;

import dev.belfry.text.InvalidValue;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** One of a cron's five fields, read as a set of numbers. */
enum CronField {
  MINUTE("minute", 0, 59, ""),
  HOUR("hour", 0, 23, ""),
  DAY("day of the month", 1, 31, ""),
  MONTH(
      "month",
      1,
      12,
      "january february march april may june july august september october november december"),
  WEEKDAY("day of the week", 0, 6, "sunday monday tuesday wednesday thursday friday saturday");

  private static final Pattern ITEM =
      Pattern.compile("(?:[*?]|(\\w+)(?:-(\\w+))?)(?:/(\\d{1,4}))?");

  private final String label;
  private final int least;
  private final int most;
  private final String names;

  CronField(String label, int least, int most, String names) {
    this.label = label;
    this.least = least;
    this.most = most;
    this.names = names;
  }

  long parse(String list) {
    long bits = 0;
    for (String item : list.split(",", -1)) {
      bits |= parseItem(item);
    }
    return bits;
  }

  /** A star, a value or a range, which may wrap around, with an optional step. */
  long parseItem(String item) {
    Matcher match = ITEM.matcher(item);
    if (!match.matches()) {
      throw invalid(item);
    }
    int step = match.group(3) == null ? 1 : Integer.parseInt(match.group(3));
    if (step == 0) {
      throw new InvalidValue("the step of '" + item + "' is 0");
    }
    int span = most - least + 1;
    int from = match.group(1) == null ? least : value(match.group(1));
    boolean single = match.group(1) != null && match.group(3) == null;
    int to = match.group(2) != null ? value(match.group(2)) : single ? from : most;
    long bits = 0;
    for (int value = from; value <= (to < from ? to + span : to); value += step) {
      bits |= 1L << (least + (value - least) % span);
    }
    return bits;
  }

  /** A step starts anew in each hour, day or month, so one that is longer is never taken. */
  Optional<String> overlongStep(String list) {
    int span = most - least + 1;
    return Arrays.stream(list.split(",", -1))
        .map(ITEM::matcher)
        .filter(item -> item.matches() && item.group(3) != null)
        .filter(item -> Integer.parseInt(item.group(3)) > span)
        .findFirst()
        .map(
            item ->
                "the "
                    + label
                    + " has "
                    + span
                    + " values, so '"
                    + item.group()
                    + "' matches only the first");
  }

  /** Sunday may be 7 as well as 0. */
  int value(String word) {
    if (word.matches("\\d{1,4}")) {
      int number = Integer.parseInt(word);
      if (number >= least && number <= (this == WEEKDAY ? 7 : most)) {
        return number;
      }
    } else if (this == DAY && word.equals("l")) {
      return most;
    } else if (word.length() >= 3) {
      List<String> all = List.of(names.split(" "));
      for (String name : all) {
        if (name.startsWith(word)) {
          return least + all.indexOf(name);
        }
      }
    }
    throw invalid(word);
  }

  private InvalidValue invalid(String word) {
    return new InvalidValue(
        "'" + word + "' is no " + label,
        "use "
            + least
            + " to "
            + most
            + (names.isEmpty()
                ? ""
                : ", or names like " + names.substring(0, 3).toUpperCase(Locale.ROOT)));
  }
}
