package dev.belfry.model.text;

import static java.util.Objects.requireNonNullElse;

import dev.belfry.text.DateSpelling;
import dev.belfry.text.InvalidValue;
import dev.belfry.text.Spelling;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Instants, times of day and zones as people write them. */
public final class Times {

  private static final String CLOCK =
      "(\\d\\d?):(\\d\\d)(?::(\\d\\d)(?:[.,](\\d{1,9}))?)?(?: ?([ap]m))?";
  private static final Pattern TIME_OF_DAY = Pattern.compile(CLOCK, Pattern.CASE_INSENSITIVE);
  private static final Pattern WITH_TIME =
      Pattern.compile(
          "(?<date>.{6,40}?)(?:T|,? +)(?<time>"
              + CLOCK
              + ") ?(?<offset>Z|UTC|GMT|[-+]\\d\\d(?::?\\d\\d)?)?",
          Pattern.CASE_INSENSITIVE);

  private Times() {}

  /** A bare date is its midnight. Without an offset, a time is in the given zone. */
  public static Instant parse(String text, ZoneId zone) {
    Matcher match = WITH_TIME.matcher(text.strip());
    if (!match.matches()) {
      return DateSpelling.parse(text).atStartOfDay(zone).toInstant();
    }
    LocalDateTime local =
        DateSpelling.parse(match.group("date")).atTime(timeOfDay(match.group("time")));
    String offset = match.group("offset");
    try {
      return local
          .atZone(offset == null ? zone : ZoneId.of(offset.toUpperCase(Locale.ROOT)))
          .toInstant();
    } catch (DateTimeException e) {
      throw new InvalidValue("'" + text + "' has no valid offset");
    }
  }

  /**
   * The same instant, but showing the zone's clock as it was written, even if that time is in a
   * gap.
   */
  public static OffsetDateTime parseOnClock(String text, ZoneId zone) {
    Matcher match = WITH_TIME.matcher(text.strip());
    if (match.matches() && match.group("offset") != null) {
      return parse(text, zone).atZone(zone).toOffsetDateTime();
    }
    LocalDateTime clock = LocalDateTime.ofInstant(parse(text, ZoneOffset.UTC), ZoneOffset.UTC);
    return clock.atOffset(zone.getRules().getOffset(clock));
  }

  /** As the upper end of a range, a bare date means the whole of that day. */
  public static Instant parseEnd(String text, ZoneId zone) {
    return WITH_TIME.matcher(text.strip()).matches()
        ? parse(text, zone)
        : DateSpelling.parse(text).plusDays(1).atStartOfDay(zone).toInstant().minusMillis(1);
  }

  /** The date alone, of a text that may also have a time. */
  public static String withoutTime(String text) {
    Matcher match = WITH_TIME.matcher(text.strip());
    return match.matches() ? match.group("date") : text.strip();
  }

  public static LocalTime timeOfDay(String text) {
    Matcher match = TIME_OF_DAY.matcher(text.strip());
    try {
      if (match.matches()) {
        int hour = Integer.parseInt(match.group(1));
        if (match.group(5) != null && hour <= 12) {
          hour = hour % 12 + (match.group(5).equalsIgnoreCase("pm") ? 12 : 0);
        }
        int millis =
            Integer.parseInt((requireNonNullElse(match.group(4), "") + "000").substring(0, 3));
        return LocalTime.of(
            hour,
            Integer.parseInt(match.group(2)),
            Integer.parseInt(requireNonNullElse(match.group(3), "0")),
            millis * 1_000_000);
      }
    } catch (DateTimeException e) {
      // The same message serves a time that is out of range.
    }
    throw new InvalidValue("'" + text + "' is not a time of day", "write it like 18:00");
  }

  /** An IANA name, in any letter case. */
  public static ZoneId zone(String text) {
    String name = text.strip().replace(' ', '_');
    if (name.equals("UTC")) {
      return ZoneId.of(name);
    }
    List<String> known = ZoneId.getAvailableZoneIds().stream().sorted().toList();
    return known.stream()
        .filter(name::equalsIgnoreCase)
        .findFirst()
        .map(ZoneId::of)
        .orElseThrow(
            () ->
                new InvalidValue(
                    "'" + text + "' is not a time zone",
                    known.stream()
                        .filter(id -> id.substring(id.lastIndexOf('/') + 1).equalsIgnoreCase(name))
                        .findFirst()
                        .map(id -> "did you mean '" + id + "'?")
                        // An abbreviation's nearest spelling is another zone altogether.
                        .or(
                            () ->
                                name.length() <= 4 ? Optional.empty() : Spelling.hint(name, known))
                        .orElse("use an IANA name, such as Europe/Berlin")));
  }

  public static Instant earlier(Instant one, Instant other) {
    return one.isBefore(other) ? one : other;
  }

  public static Instant later(Instant one, Instant other) {
    return one.isAfter(other) ? one : other;
  }
}
