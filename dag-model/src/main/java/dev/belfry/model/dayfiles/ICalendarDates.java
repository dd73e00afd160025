package dev.belfry.model.dayfiles;

import dev.belfry.model.text.Durations;
import dev.belfry.model.timetable.RecurrenceRule;
import dev.belfry.text.InvalidValue;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The dates that an iCalendar file's events mark. It reads only the properties that decide those,
 * because published calendars break the standard in every other one.
 */
final class ICalendarDates {
  /** An event that repeats for ever is followed to the end of this year. */
  private static final int LAST_YEAR = 2100;

  private static final Pattern LINE =
      Pattern.compile("([A-Za-z-]+)(?:;(?:\"[^\"]*+\"|[^:\"])*+)?:(.*)");
  private static final Pattern TIME =
      Pattern.compile("(\\d{4}-?\\d\\d-?\\d\\d)(?:T(\\d\\d):?(\\d\\d):?(\\d\\d)(Z?))?");

  /** An event's values by property. */
  private record Entry(Map<String, List<String>> properties) {
    Optional<String> one(String name) {
      return properties.getOrDefault(name, List.of()).stream().findFirst();
    }

    Stream<String> list(String name) {
      return properties.getOrDefault(name, List.of()).stream()
          .flatMap(value -> Arrays.stream(value.split(",")));
    }
  }

  private final ZoneId zone;
  private final NavigableSet<LocalDate> dates = new TreeSet<>();
  private int marks;

  private ICalendarDates(ZoneId zone) {
    this.zone = zone;
  }

  static NavigableSet<LocalDate> read(String text, ZoneId zone) {
    var reader = new ICalendarDates(zone);
    List<Entry> events = eventsOf(text);
    Map<String, Set<LocalDate>> replaced = new HashMap<>();
    for (Entry event : events) {
      event
          .one("RECURRENCE-ID")
          .ifPresent(
              id ->
                  replaced
                      .computeIfAbsent(event.one("UID").orElse(""), uid -> new HashSet<>())
                      .add(reader.time(id).toLocalDate()));
    }
    for (Entry event : events) {
      if (!event.one("STATUS").orElse("").equalsIgnoreCase("CANCELLED")) {
        reader.mark(
            event,
            event.one("RECURRENCE-ID").isPresent()
                ? Set.of()
                : replaced.getOrDefault(event.one("UID").orElse(""), Set.of()));
      }
    }
    return reader.dates;
  }

  private static List<Entry> eventsOf(String text) {
    List<Entry> events = new ArrayList<>();
    Deque<String> inside = new ArrayDeque<>();
    for (String line : text.replaceAll("\\R[ \\t]", "").lines().toList()) {
      Matcher match = LINE.matcher(line.strip());
      if (!match.matches() || match.group(2).isBlank()) {
        continue;
      }
      String name = match.group(1).toUpperCase(Locale.ROOT);
      String value = match.group(2).strip().toUpperCase(Locale.ROOT);
      if (name.equals("BEGIN")) {
        inside.push(value);
        if (value.equals("VEVENT")) {
          events.add(new Entry(new HashMap<>()));
        }
      } else if (name.equals("END")) {
        inside.poll();
      } else if ("VEVENT".equals(inside.peek())) {
        events
            .get(events.size() - 1)
            .properties()
            .computeIfAbsent(name, key -> new ArrayList<>())
            .add(value);
      }
    }
    if (!inside.isEmpty()) {
      throw new InvalidValue("it is cut off before its END:" + inside.peek(), "download it again");
    }
    return events;
  }

  private void mark(Entry event, Set<LocalDate> replaced) {
    LocalDateTime start =
        time(
            event
                .one("DTSTART")
                .orElseThrow(
                    () ->
                        new InvalidValue(
                            "the event '" + event.one("SUMMARY").orElse("") + "' has no DTSTART")));
    Duration length =
        event
            .one("DTEND")
            .map(end -> Duration.between(start, time(end)))
            .or(() -> event.one("DURATION").map(Durations::parse))
            .orElse(Duration.ZERO);
    Set<LocalDate> excluded = new HashSet<>(replaced);
    event.list("EXDATE").forEach(value -> excluded.add(time(value).toLocalDate()));
    Stream<LocalDateTime> added =
        Stream.concat(
            Stream.of(start),
            event.list("RDATE").map(value -> time(value.replaceFirst("/.*", ""))));
    Stream<LocalDateTime> repeats =
        event.one("RRULE").map(rule -> repeats(rule, start)).orElseGet(Stream::empty);
    Stream.concat(added, repeats)
        .filter(begin -> !excluded.contains(begin.toLocalDate()))
        .forEach(begin -> markDays(begin, length));
  }

  /** The end is not included, but an event always marks its first day. */
  private void markDays(LocalDateTime begin, Duration length) {
    LocalDate day = begin.toLocalDate();
    do {
      dates.add(day);
      CalendarFile.requireFew(++marks / 10);
      day = day.plusDays(1);
    } while (day.atStartOfDay().isBefore(begin.plus(length)));
  }

  private Stream<LocalDateTime> repeats(String text, LocalDateTime start) {
    var rule = new RecurrenceRule(text, start, zone);
    return Stream.iterate(
            rule.next(start),
            next -> next.isPresent() && next.get().getYear() <= LAST_YEAR,
            next -> next.flatMap(rule::next))
        .map(Optional::orElseThrow);
  }

  /** A time with a zone of its own keeps its date; one in UTC is moved to the DAG's zone. */
  private LocalDateTime time(String value) {
    Matcher match = TIME.matcher(value.strip());
    try {
      if (match.matches()) {
        LocalDate date =
            LocalDate.parse(match.group(1).replace("-", ""), DateTimeFormatter.BASIC_ISO_DATE);
        if (match.group(2) == null) {
          return date.atStartOfDay();
        }
        LocalDateTime local =
            date.atTime(
                LocalTime.parse(match.group(2) + ":" + match.group(3) + ":" + match.group(4)));
        // Midnight in UTC is how some programs write a whole day.
        return match.group(5).isEmpty() || local.toLocalTime().equals(LocalTime.MIDNIGHT)
            ? local
            : LocalDateTime.ofInstant(local.toInstant(ZoneOffset.UTC), zone);
      }
    } catch (DateTimeException e) {
      // The same message serves a date that does not exist.
    }
    throw new InvalidValue("'" + value + "' is not a date");
  }
}
