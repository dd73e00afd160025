package dev.belfry.model.timetable;

import static java.util.Objects.requireNonNullElse;

import dev.belfry.model.Dag;
import dev.belfry.model.text.Times;
import dev.belfry.plugin.RunContext;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** A slot with the answers to all three of a timetable's questions. */
public record PlannedSlot(
    Instant logicalDate,
    Instant runAfter,
    Instant intervalStart,
    Instant intervalEnd,
    Map<String, String> values) {
  public static PlannedSlot of(Schedule schedule, Instant slot) {
    RunContext context = schedule.context(slot);
    return new PlannedSlot(
        slot,
        schedule.runAfter(slot),
        context.intervalStart().toInstant(),
        context.intervalEnd().toInstant(),
        context.values());
  }

  /** The logical dates after a time, within a DAG's dates. */
  public static Stream<Instant> datesAfter(
      Schedule schedule, Dag.Scheduling scheduling, Instant after) {
    Instant start = scheduling.startDate();
    Instant end = requireNonNullElse(scheduling.endDate(), Instant.MAX);
    Optional<Instant> first =
        schedule.next(start == null ? after : Times.later(after, start.minusMillis(1)));
    return Stream.iterate(
            first,
            slot -> slot.isPresent() && !slot.get().isAfter(end),
            slot -> slot.flatMap(schedule::next))
        .map(Optional::orElseThrow);
  }
}
