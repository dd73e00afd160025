package dev.belfry.scheduler.engine.state;

import static java.util.Comparator.comparing;

import dev.belfry.model.Dag;
import dev.belfry.state.BaselineRow;
import dev.belfry.state.DayTotal;
import dev.belfry.state.Sample;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;

/**
 * A mean duration in bounded space: a total for each UTC day of the window, and the last few
 * samples.
 */
record Baseline(BaselineRow row, Dag.LongRunning settings) {
  /** Stand-ins for samples that are taken out again. */
  private static final int SPARE_SAMPLES = 5;

  static BaselineRow emptyRow() {
    return new BaselineRow(new ArrayList<>(), new ArrayList<>());
  }

  void add(Instant start, long millis, Instant now) {
    adjust(start, 1, millis);
    int firstDay = firstDay(now);
    row.getDays().removeIf(day -> day.getEpochDay() < firstDay);
    List<Sample> newest = row.getNewest();
    newest.add(new Sample(start, millis));
    newest.sort(comparing(Sample::getStart));
    newest.subList(0, Math.max(0, newest.size() - settings.minRuns() - SPARE_SAMPLES)).clear();
  }

  void remove(Instant start, long millis) {
    adjust(start, -1, -millis);
    row.getDays().removeIf(day -> day.getCount() <= 0);
    row.getNewest().remove(new Sample(start, millis));
  }

  /** Over the window, or else the last {@code min_runs}. Empty if there are not that many. */
  OptionalLong meanMillis(Instant now) {
    int firstDay = firstDay(now);
    long count = 0;
    long totalMillis = 0;
    for (DayTotal day : row.getDays()) {
      if (day.getEpochDay() >= firstDay) {
        count += day.getCount();
        totalMillis += day.getTotalMs();
      }
    }
    if (count >= settings.minRuns()) {
      return OptionalLong.of(totalMillis / count);
    }
    int older = row.getNewest().size() - settings.minRuns();
    return older < 0
        ? OptionalLong.empty()
        : OptionalLong.of(
            row.getNewest().stream().skip(older).mapToLong(Sample::getMs).sum()
                / settings.minRuns());
  }

  private void adjust(Instant start, int count, long millis) {
    DayTotal day =
        row.getDays().stream()
            .filter(found -> found.getEpochDay() == dayOf(start))
            .findFirst()
            .orElse(null);
    if (day == null) {
      row.getDays().add(new DayTotal(dayOf(start), count, millis));
    } else {
      day.setCount(day.getCount() + count);
      day.setTotalMs(day.getTotalMs() + millis);
    }
  }

  private int firstDay(Instant now) {
    return dayOf(now) - settings.windowDays();
  }

  private static int dayOf(Instant time) {
    return (int) LocalDate.ofInstant(time, ZoneOffset.UTC).toEpochDay();
  }
}
