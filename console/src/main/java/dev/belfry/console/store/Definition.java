package dev.belfry.console.store;

import dev.belfry.model.Dag;
import dev.belfry.model.Limits;
import dev.belfry.model.TaskGraph;
import dev.belfry.model.timetable.PlannedSlot;
import dev.belfry.model.timetable.Schedule;
import dev.belfry.model.timetable.TimetableFault;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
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

  /** The time after which slots are not yet due. With a period or a grace, it lies in the past. */
  public Instant futureAfter(Instant now) {
    try {
      return schedule == null
          ? now
          : schedule.newestDueBy(now).orElse(now.minus(Limits.LONGEST_DURATION));
    } catch (TimetableFault e) {
      return now;
    }
  }

  public ZoneId zone() {
    return dag.scheduling().zone();
  }
}
