package dev.belfry.model.document;

import dev.belfry.model.ScheduleSpec;
import dev.belfry.model.calendar.PublicHolidays;
import dev.belfry.model.dayfiles.CalendarFile;
import dev.belfry.model.text.Field;
import dev.belfry.text.DateSpelling;
import dev.belfry.text.InvalidValue;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.temporal.TemporalAdjusters;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;

/** Reads a schedule's holidays, weekend and rule for days off. */
final class DaysReader {
  /** A calendar file, and the stretch of the document that names it. */
  record Inlined(int start, int end, NavigableSet<LocalDate> dates) {}

  private static final List<String> SOURCES = List.of("country", "market", "dates", "file");
  private static final int NOTICE_DAYS = 60;
  private static final int HALF_A_YEAR = 182;

  private final ZoneId zone;
  private final DagReader.Surroundings surroundings;
  private final SortedMap<Integer, Inlined> inlined = new TreeMap<>();

  DaysReader(ZoneId zone, DagReader.Surroundings surroundings) {
    this.zone = zone;
    this.surroundings = surroundings;
  }

  /** In the document's order. */
  Collection<Inlined> inlined() {
    return inlined.values();
  }

  ScheduleSpec.Days read(Field schedule) {
    Field weekend = schedule.get("weekend");
    List<DayOfWeek> days = weekend.each(DaysReader::weekday).stream().distinct().toList();
    if (days.size() == DayOfWeek.values().length) {
      weekend.error("it leaves no business day", null);
    }
    return new ScheduleSpec.Days(
        schedule.get("holidays").items().stream().map(this::source).toList(),
        weekend.isSet() ? days : null,
        schedule.get("on_holiday").choice(List.of(ScheduleSpec.OnHoliday.values())).orElse(null));
  }

  private ScheduleSpec.Holidays source(Field source) {
    source.withKeys(
        List.of("country", "region", "market", "dates", "file"),
        Map.of("state", "use region", "subdivision", "use region"));
    if (SOURCES.stream().filter(key -> source.get(key).isSet()).count() != 1) {
      source.error(
          "a source has one of " + String.join(", ", SOURCES),
          "for several, write a list, as in [{country: DE}, {dates: [2026-12-24]}]");
    }
    Field region = source.get("region");
    if (region.isSet() && !source.get("country").isSet()) {
      region.error("it needs a country", null);
    }
    Optional<String> country =
        source
            .get("country")
            .as(
                text -> {
                  String code = PublicHolidays.country(text);
                  if (!region.isSet()) {
                    PublicHolidays.requireNationalList(code);
                  }
                  return code;
                });
    List<LocalDate> dates =
        source.get("file").isSet()
            ? file(source.get("file"))
            : source.get("dates").each(DateSpelling::parse).stream().sorted().distinct().toList();
    warnIfMostOfAYear(source.get(source.get("file").isSet() ? "file" : "dates"), dates);
    return new ScheduleSpec.Holidays(
        country.or(() -> source.get("market").as(PublicHolidays::market)).orElse(null),
        country.flatMap(code -> region.as(text -> PublicHolidays.region(code, text))).orElse(null),
        dates);
  }

  /** The dates are in order. The year may begin on any day, as a school's does. */
  private static void warnIfMostOfAYear(Field source, List<LocalDate> dates) {
    int end = 0;
    for (int first = 0; first < dates.size(); first++) {
      LocalDate yearLater = dates.get(first).plusYears(1);
      while (end < dates.size() && dates.get(end).isBefore(yearLater)) {
        end++;
      }
      if (end - first > HALF_A_YEAR) {
        source.warn(
            "it marks " + (end - first) + " days off in the year from " + dates.get(first),
            "every date counts as a holiday; leave out other countries, observances and working days");
        return;
      }
    }
  }

  private List<LocalDate> file(Field file) {
    Optional<NavigableSet<LocalDate>> dates = file.as(this::readFile);
    dates.ifPresent(
        found -> {
          inlined.put(
              file.place().start(), new Inlined(file.place().start(), file.node().end(), found));
          // A calendar is taken to cover the whole of its last year.
          LocalDate covered = found.last().with(TemporalAdjusters.lastDayOfYear());
          LocalDate today = LocalDate.ofInstant(surroundings.now(), zone);
          if (covered.isBefore(today.plusDays(NOTICE_DAYS))) {
            file.warn(
                file.text().orElse("")
                    + (covered.isBefore(today) ? " has run out" : " is about to run out")
                    + ": its last date is "
                    + found.last(),
                "later days count as no holidays; publish again with a newer file");
          }
        });
    return dates.map(List::copyOf).orElse(List.of());
  }

  private NavigableSet<LocalDate> readFile(String name) {
    Path folder = surroundings.folder();
    if (folder == null) {
      throw new InvalidValue(
          "the scheduler reads no files",
          "use `belfry publish`, which puts the file's dates into the document");
    }
    try {
      return CalendarFile.read(folder.resolve(name.replace('\\', '/')), zone);
    } catch (InvalidValue e) {
      throw new InvalidValue(name + ": " + e.problem(), e.hint());
    } catch (InvalidPathException e) {
      throw new InvalidValue("'" + name + "' is no file name");
    }
  }

  private static DayOfWeek weekday(String text) {
    String typed = text.strip().toUpperCase(Locale.ROOT);
    return Arrays.stream(DayOfWeek.values())
        .filter(day -> typed.length() >= 2 && day.name().startsWith(typed))
        .findFirst()
        .orElseThrow(
            () ->
                new InvalidValue(
                    "'" + text + "' is no day of the week", "write a list like [FRI, SAT]"));
  }
}
