package dev.belfry.cli.offline;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.belfry.model.Dag;
import dev.belfry.model.text.Times;
import dev.belfry.model.timetable.PlannedSlot;
import dev.belfry.model.timetable.Schedule;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.LocalDate;
import java.time.YearMonth;
import java.time.format.DateTimeFormatter;
import java.time.temporal.TemporalAdjusters;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/** Months side by side, with the days that have a slot after a given time in brackets. */
record MonthGrid(Schedule schedule, Dag.Scheduling scheduling, Instant after) {
  private static final int ACROSS = 3;
  private static final int WIDTH = 28;
  private static final int WEEKS = 6;

  List<String> draw(int months) {
    Instant start = Times.later(after, requireNonNullElse(scheduling.startDate(), after));
    YearMonth first = YearMonth.from(start.atZone(scheduling.zone()));
    List<String> lines = new ArrayList<>();
    for (int done = 0; done < months; done += ACROSS) {
      List<List<String>> row =
          IntStream.range(done, Math.min(months, done + ACROSS))
              .mapToObj(first::plusMonths)
              .map(this::month)
              .toList();
      lines.add("");
      IntStream.range(0, WEEKS + 2)
          .mapToObj(
              line ->
                  row.stream()
                      .map(month -> month.get(line))
                      .collect(joining("   "))
                      .stripTrailing())
          .filter(line -> !line.isEmpty())
          .forEach(lines::add);
    }
    return lines;
  }

  private List<String> month(YearMonth month) {
    List<String> lines =
        new ArrayList<>(
            List.of(
                org.apache.commons.lang3.StringUtils.center(
                    month.format(DateTimeFormatter.ofPattern("MMMM uuuu", Locale.ENGLISH)), WIDTH),
                " Mo  Tu  We  Th  Fr  Sa  Su "));
    LocalDate monday = month.atDay(1).with(TemporalAdjusters.previousOrSame(DayOfWeek.MONDAY));
    for (int week = 0; week < WEEKS; week++) {
      lines.add(
          monday
              .plusWeeks(week)
              .datesUntil(monday.plusWeeks(week + 1L))
              .map(
                  day ->
                      YearMonth.from(day).equals(month)
                          ? String.format(
                              Locale.ROOT, hasSlot(day) ? "[%2d]" : " %2d ", day.getDayOfMonth())
                          : "    ")
              .collect(joining()));
    }
    return lines;
  }

  private boolean hasSlot(LocalDate day) {
    Instant from =
        Times.later(after, day.atStartOfDay(scheduling.zone()).toInstant().minusMillis(1));
    return PlannedSlot.datesAfter(schedule, scheduling, from)
        .findFirst()
        .filter(slot -> LocalDate.ofInstant(slot, scheduling.zone()).equals(day))
        .isPresent();
  }
}
