package dev.belfry.model.text;

import dev.belfry.model.Limits;
import dev.belfry.text.InvalidValue;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Lengths of time as people write them: {@code 90s}, {@code 1h30m}, {@code 2 days} or {@code PT5M}.
 */
public final class Durations {
  private static final Pattern PART =
      Pattern.compile("\\G\\s*([0-9]{1,12}(?:\\.[0-9]{1,9})?)\\s*([a-z]+)");
  private static final String EXAMPLES = "write it like 500ms, 90s, 5m, 1h30m, 2d, 1w or PT5M";
  private static final long SECOND = 1000;
  private static final long MINUTE = 60 * SECOND;
  private static final long HOUR = 60 * MINUTE;
  private static final long DAY = 24 * HOUR;

  private Durations() {}

  public static Duration parse(String text) {
    Duration duration = signed(text);
    if (duration.isNegative()) {
      throw new InvalidValue("'" + text + "' is negative");
    }
    return duration;
  }

  public static Duration positive(String text) {
    Duration duration = parse(text);
    if (duration.isZero()) {
      throw new InvalidValue("it must be longer than 0");
    }
    return duration;
  }

  public static Duration signed(String text) {
    String lower = text.strip().toLowerCase(Locale.ROOT);
    String unsigned = lower.replaceFirst("^[-+]", "");
    if (unsigned.equals("0")) {
      return Duration.ZERO;
    }
    if (unsigned.matches("[0-9.]+")) {
      throw new InvalidValue(
          "'" + text + "' has no unit", "write " + lower + "s, " + lower + "m or " + lower + "h");
    }
    if (text.strip().matches("[-+]?[0-9.]+ *M")) {
      throw new InvalidValue(
          "'" + text + "' could mean minutes or months",
          "write " + lower + " for minutes; months have no fixed length");
    }
    if (unsigned.matches("p[^t]*[ym].*")) {
      throw new InvalidValue(
          "months and years have no fixed length", "write it in days, as in 30d");
    }
    String parts = unsigned.startsWith("p") ? unsigned.substring(1).replace("t", "") : unsigned;
    Matcher part = PART.matcher(parts);
    BigDecimal millis = BigDecimal.ZERO;
    int read = 0;
    while (part.find()) {
      millis =
          millis.add(
              new BigDecimal(part.group(1))
                  .multiply(BigDecimal.valueOf(unit(part.group(2), text))));
      read = part.end();
    }
    if (read == 0 || read < parts.length()) {
      throw new InvalidValue("'" + text + "' is not a duration", EXAMPLES);
    }
    if (millis.compareTo(BigDecimal.valueOf(Limits.MAX_DURATION.toMillis())) > 0) {
      throw new InvalidValue("'" + text + "' is over the limit of 100 years");
    }
    return Duration.ofMillis(lower.startsWith("-") ? -millis.longValue() : millis.longValue());
  }

  public static Duration shorter(Duration one, Duration other) {
    return one.compareTo(other) < 0 ? one : other;
  }

  public static Duration longer(Duration one, Duration other) {
    return one.compareTo(other) > 0 ? one : other;
  }

  public static boolean isWholeDays(Duration duration) {
    return duration.toMillis() % DAY == 0;
  }

  /** The two largest units, as in {@code 1h30m}. */
  public static String format(Duration duration) {
    long millis = Math.abs(duration.toMillis());
    String sign = duration.isNegative() ? "-" : "";
    if (millis >= DAY) {
      return sign + millis / DAY + "d" + rest(millis % DAY / HOUR, "h");
    }
    if (millis >= HOUR) {
      return sign + millis / HOUR + "h" + rest(millis % HOUR / MINUTE, "m");
    }
    if (millis >= MINUTE) {
      return sign + millis / MINUTE + "m" + rest(millis % MINUTE / SECOND, "s");
    }
    if (millis >= SECOND || millis == 0) {
      return sign + BigDecimal.valueOf(millis / 100, 1).stripTrailingZeros().toPlainString() + "s";
    }
    return sign + millis + "ms";
  }

  /** As HH:MM:SS, where the hours may pass 24. */
  public static String clock(Duration duration) {
    return String.format(
        Locale.ROOT,
        "%02d:%02d:%02d",
        duration.toHours(),
        duration.toMinutesPart(),
        duration.toSecondsPart());
  }

  private static String rest(long count, String unit) {
    return count == 0 ? "" : count + unit;
  }

  private static long unit(String unit, String text) {
    return switch (unit) {
      case "ms" -> 1;
      case "s", "sec", "secs", "second", "seconds" -> SECOND;
      case "m", "min", "mins", "minute", "minutes" -> MINUTE;
      case "h", "hr", "hrs", "hour", "hours" -> HOUR;
      case "d", "day", "days" -> DAY;
      case "w", "week", "weeks" -> 7 * DAY;
      default ->
          throw new InvalidValue("'" + text + "' has the unknown unit '" + unit + "'", EXAMPLES);
    };
  }
}
