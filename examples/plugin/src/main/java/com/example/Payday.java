package com.example;

import dev.belfry.plugin.Timetable;
import java.time.DayOfWeek;
import java.time.YearMonth;
import java.time.ZonedDateTime;
import java.time.temporal.TemporalAdjusters;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The timetable {@code schedule: {plugin: payday}}: noon on the Friday before each month's 25th.
 */
public final class Payday implements Timetable {
  @Override
  public Optional<ZonedDateTime> nextSlot(ZonedDateTime after) {
    return Stream.iterate(YearMonth.from(after), month -> month.plusMonths(1))
        .map(
            month ->
                month
                    .atDay(25)
                    .with(TemporalAdjusters.previous(DayOfWeek.FRIDAY))
                    .atTime(12, 0)
                    .atZone(after.getZone()))
        .filter(after::isBefore)
        .findFirst();
  }
}
