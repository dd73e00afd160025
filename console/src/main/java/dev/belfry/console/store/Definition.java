package dev.belfry.console.store;

import dev.belfry.model.Dag;
import dev.belfry.model.Limits;
import dev.belfry.model.TaskGraph;
import dev.belfry.model.text.Times;
import dev.belfry.model.timetable.PlannedSlot;
import dev.belfry.model.timetable.Schedule;
import dev.belfry.model.timetable.TimetableFault;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One version of a DAG, parsed. It has no schedule if it has no timetable, or if the console lacks
 * its plugin.
 *
 * @param outdated what must change before the document is accepted again
 */
public record Definition(
    Dag dag, TaskGraph graph, @Nullable Schedule schedule, List<String> outdated) {
  /** Up to {@code limit} logical dates. */
  public List<Instant> slotsAfter(Instant time, int limit) {
    try {
      return schedule == null
          ? List.of()
          : PlannedSlot.datesAfter(schedule, dag.scheduling(), time).limit(limit).toList();
    } catch (TimetableFault e) {
      return List.of();
    }
  }

  /**
   * The time after which slots are not yet due. With a period or a grace, it lies in the past.
   *
   * @param usedThrough slots up to here were used up while the clock was ahead
   */
  public Instant futureAfter(Instant now, @Nullable Instant usedThrough) {
    Instant due = newestDueBy(now);
    return usedThrough == null ? due : Times.later(due, usedThrough);
  }

  private Instant newestDueBy(Instant now) {
    try {
      return schedule == null
          ? now
          : schedule.newestDueBy(now).orElse(now.minus(Limits.MAX_DURATION));
    } catch (TimetableFault e) {
      return now;
    }
  }

  /** Empty if its timetable cannot say. */
  public Optional<Instant> dueAt(Instant slot) {
    try {
      return Optional.ofNullable(schedule).map(found -> found.runAfter(slot));
    } catch (TimetableFault e) {
      return Optional.empty();
    }
  }

  public ZoneId zone() {
    return dag.scheduling().zone();
  }
}
