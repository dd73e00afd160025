package dev.belfry.console.pages;

import static java.util.stream.Collectors.joining;

import dev.belfry.console.query.DagQueries;
import dev.belfry.console.query.Page;
import dev.belfry.console.query.Queries;
import dev.belfry.console.store.Definition;
import dev.belfry.model.ScheduleSpec;
import dev.belfry.model.calendar.BusinessDays;
import dev.belfry.model.text.Times;
import dev.belfry.text.Spelling;
import java.time.Instant;
import java.time.LocalDate;
import java.time.YearMonth;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A DAG's days: its runs by outcome, its skipped slots, its holidays, and its slots to come. */
public final class RunCalendar {
  public static final int MOST_DOTS = 3;

  /** There are more than {@link #MOST_DOTS} slots to come where {@code future} is greater. */
  public record Day(
      LocalDate date,
      SortedMap<String, Integer> runs,
      boolean skipped,
      boolean holiday,
      int future,
      boolean today,
      String link) {
    public String description() {
      Stream<String> outcomes =
          runs.entrySet().stream().map(entry -> entry.getValue() + " " + entry.getKey());
      Stream<String> others =
          Stream.of(
              skipped ? "skipped slots" : "",
              holiday ? "holiday" : "",
              future > MOST_DOTS
                  ? "many slots to come"
                  : future > 0 ? Spelling.count(future, "slot") + " to come" : "");
      return Stream.of(Stream.of(date.toString()), outcomes, others)
          .flatMap(Function.identity())
          .filter(part -> !part.isEmpty())
          .collect(joining(", "));
    }
  }

  public record Sheet(String title, int blanks, List<Day> days) {}

  private final Queries queries;
  private final String dagId;
  private final ZoneId zone;
  private final @Nullable Definition definition;
  private final BusinessDays calendar;
  private final Instant futureAfter;

  RunCalendar(Queries queries, DagQueries.DagInfo dag, @Nullable Definition definition) {
    this.queries = queries;
    this.dagId = dag.dagId();
    this.zone = ZoneId.of(dag.timezone());
    this.definition = definition;
    this.calendar =
        BusinessDays.of(
            Stream.ofNullable(definition == null ? null : definition.dag().scheduling().timetable())
                .flatMap(RunCalendar::daysOf)
                .toList());
    this.futureAfter =
        definition == null || dag.deleted()
            ? Instant.parse("9999-01-01T00:00:00Z")
            : definition.futureAfter(Instant.now());
  }

  private static Stream<ScheduleSpec.Days> daysOf(ScheduleSpec spec) {
    return Stream.concat(
        Stream.of(spec.days()),
        spec.base() instanceof ScheduleSpec.AnyOf anyOf
            ? anyOf.members().stream().flatMap(RunCalendar::daysOf)
            : Stream.empty());
  }

  Sheet month(YearMonth month) {
    Instant from = startOf(month.atDay(1));
    Instant to = startOf(month.plusMonths(1).atDay(1));
    Map<LocalDate, SortedMap<String, Integer>> runs = new HashMap<>();
    queries
        .runs()
        .tally(dagId, from, to)
        .forEach(
            tally ->
                runs.computeIfAbsent(
                        LocalDate.ofInstant(tally.quarter(), zone), day -> new TreeMap<>())
                    .merge(tally.state(), tally.runs(), Integer::sum));
    List<DagQueries.SkipInfo> skips =
        queries.dags().skips(dagId, from, to, new Page.Request(0, 5000)).items();
    return new Sheet(
        month.format(DateTimeFormatter.ofPattern("MMMM uuuu", Locale.ENGLISH)),
        month.atDay(1).getDayOfWeek().getValue() - 1,
        month
            .atDay(1)
            .datesUntil(month.plusMonths(1).atDay(1))
            .map(date -> day(date, runs.getOrDefault(date, new TreeMap<>()), skips))
            .toList());
  }

  private Day day(
      LocalDate date, SortedMap<String, Integer> runs, List<DagQueries.SkipInfo> skips) {
    Instant before = startOf(date).minusMillis(1);
    Instant last = startOf(date.plusDays(1)).minusMillis(1);
    // A day inside a skipped range lost a slot only if it had one. The range's own ends are
    // certain.
    boolean skipped =
        skips.stream()
            .anyMatch(
                skip ->
                    skip.lastSkipped().isAfter(before)
                        && !skip.firstSkipped().isAfter(last)
                        && (skip.firstSkipped().isAfter(before)
                            || !skip.lastSkipped().isAfter(last)
                            || slots(before, last) > 0));
    return new Day(
        date,
        runs,
        skipped,
        calendar.isHoliday(date),
        last.isAfter(futureAfter) ? slots(Times.later(before, futureAfter), last) : 0,
        date.equals(LocalDate.now(zone)),
        Links.to("/runs", "dag", dagId, "from", startOf(date), "to", last));
  }

  private int slots(Instant after, Instant last) {
    return definition == null
        ? 0
        : (int)
            definition.slotsAfter(after, MOST_DOTS + 1).stream()
                .filter(slot -> !slot.isAfter(last))
                .count();
  }

  private Instant startOf(LocalDate date) {
    return date.atStartOfDay(zone).toInstant();
  }
}
