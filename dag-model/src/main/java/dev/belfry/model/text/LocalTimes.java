package dev.belfry.model.text;

import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.Locale;
import java.util.regex.Pattern;

/** Times as a zone's clock shows them. */
public final class LocalTimes {
  private static final DateTimeFormatter FORMAT =
      DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss z", Locale.US);

  /** It stands alone, so a run's id that ends in a time is none. */
  private static final Pattern ISO_TIME =
      Pattern.compile(
          "(?<!\\S)\\d{4}-\\d\\d-\\d\\dT\\d\\d:\\d\\d:\\d\\d(\\.\\d+)?(Z|[+-]\\d\\d:\\d\\d)(?![^\\s,;])");

  private LocalTimes() {}

  public static String of(Instant time, ZoneId zone) {
    return FORMAT.format(time.atZone(zone));
  }

  /** Rewrites each ISO 8601 time in a sentence. */
  public static String within(String sentence, ZoneId zone) {
    return ISO_TIME
        .matcher(sentence)
        .replaceAll(
            found -> {
              try {
                return of(OffsetDateTime.parse(found.group()).toInstant(), zone);
              } catch (DateTimeParseException e) {
                return found.group();
              }
            });
  }
}
