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
import java.time.LocalTime;
import java.time.YearMonth;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.HashMap;
import java.util.IdentityHashMap;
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
  public static final int MAX_DOTS = 3;

  /** There are more than {@link #MAX_DOTS} slots to come where {@code future} is greater. */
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
              future > MAX_DOTS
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
  private final IdentityHashMap<ScheduleSpec.Days, BusinessDays> calendars =
      new IdentityHashMap<>();
  private final Instant futureAfter;

  RunCalendar(Queries queries, DagQueries.DagInfo dag, @Nullable Definition definition) {
    this.queries = queries;
    this.dagId = dag.dagId();
    this.zone = ZoneId.of(dag.timezone());
    this.definition = definition;
    this.futureAfter =
        definition == null || dag.deleted() || dag.paused()
            ? Instant.parse("9999-01-01T00:00:00Z")
            : definition.futureAfter(queries.clock().instant(), dag.usedThrough());
  }

  /**
   * While an interim's schedule is in force, so are its holidays, in place of those of the schedule
   * that it replaces.
   */
  private boolean isHoliday(ScheduleSpec spec, LocalDate date) {
    Instant noon = date.atTime(LocalTime.NOON).atZone(zone).toInstant();
    for (ScheduleSpec.Interim interim : spec.interims()) {
      if (interim.schedule() != null
          && !noon.isBefore(interim.from())
          && !noon.isAfter(interim.to())) {
        return isHoliday(interim.schedule(), date);
      }
    }
    return calendars
            .computeIfAbsent(spec.days(), days -> BusinessDays.of(List.of(days)))
            .isHoliday(date)
        || (spec.base() instanceof ScheduleSpec.AnyOf anyOf
            && anyOf.members().stream().anyMatch(member -> isHoliday(member, date)));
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
        queries.dags().skips(dagId, from, to, Page.Request.first(5000)).items();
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
    ScheduleSpec timetable = definition == null ? null : definition.dag().scheduling().timetable();
    return new Day(
        date,
        runs,
        skips.stream().anyMatch(skip -> leavesGap(skip, before, last)),
        timetable != null && isHoliday(timetable, date),
        last.isAfter(futureAfter) ? slots(Times.later(before, futureAfter), last, MAX_DOTS + 1) : 0,
        date.equals(LocalDate.ofInstant(queries.clock().instant(), zone)),
        Links.to("/runs", "dag", dagId, "from", date, "to", date));
  }

  /**
   * Whether a slot that was skipped on this day still has no run. The range's own ends are slots,
   * whatever the timetable has become.
   */
  private boolean leavesGap(DagQueries.SkipInfo skip, Instant before, Instant last) {
    Instant from = Times.later(skip.firstSkipped(), before.plusMillis(1));
    Instant to = Times.earlier(skip.lastSkipped(), last);
    if (skip.unfilled() == 0 || from.isAfter(to)) {
      return false;
    }
    int run = queries.runs().slotsRun(dagId, from, to);
    boolean hasAnEnd = from.equals(skip.firstSkipped()) || to.equals(skip.lastSkipped());
    return (run == 0 && hasAnEnd) || slots(from.minusMillis(1), to, run + 1) > run;
  }

  private int slots(Instant after, Instant last, int most) {
    return definition == null
        ? 0
        : (int)
            definition.slotsAfter(after, most).stream().filter(slot -> !slot.isAfter(last)).count();
  }

  private Instant startOf(LocalDate date) {
    return date.atStartOfDay(zone).toInstant();
  }
}
