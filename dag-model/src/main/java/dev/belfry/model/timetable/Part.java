package dev.belfry.model.timetable;

import dev.belfry.model.ScheduleSpec;
import dev.belfry.model.text.Durations;
import dev.belfry.model.text.Times;
import dev.belfry.plugin.RunContext;
import dev.belfry.plugin.Slot;
import dev.belfry.plugin.Timetable;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.Optional;

/**
 * One base of a schedule with its modifiers applied.
 *
 * @param slots the base's slots, after holidays and interims
 * @param base which answers the other two questions, unless the timing does
 */
record Part(Timetable slots, Timetable base, ScheduleSpec.Timing timing) implements Timetable {
  @Override
  public Optional<ZonedDateTime> nextSlot(ZonedDateTime after) {
    return slots.nextSlot(after);
  }

  @Override
  public ZonedDateTime runAfter(Slot slot) {
    return periodEnd(slot).orElseGet(() -> base.runAfter(slot)).plus(timing.grace());
  }

  @Override
  public RunContext context(Slot slot) {
    RunContext own = base.context(slot);
    return periodEnd(slot).map(end -> new RunContext(slot.time(), end, own.values())).orElse(own);
  }

  /** Only the slots from {@code from} to {@code to}. */
  Part within(Instant from, Instant to) {
    return new Part(
        after ->
            after.toInstant().isBefore(to)
                ? slots
                    .nextSlot(
                        Times.later(after.toInstant(), from.minusMillis(1)).atZone(after.getZone()))
                    .filter(slot -> !slot.toInstant().isAfter(to))
                : Optional.empty(),
        base,
        timing);
  }

  /** Only the slots outside the interims, which are in order. */
  Part outside(List<ScheduleSpec.Interim> interims) {
    return new Part(
        after -> {
          Optional<ZonedDateTime> slot = slots.nextSlot(after);
          for (ScheduleSpec.Interim interim : interims) {
            if (slot.map(ZonedDateTime::toInstant)
                .filter(time -> !time.isBefore(interim.from()) && !time.isAfter(interim.to()))
                .isPresent()) {
              slot = slots.nextSlot(interim.to().atZone(after.getZone()));
            }
          }
          return slot;
        },
        base,
        timing);
  }

  private Optional<ZonedDateTime> periodEnd(Slot slot) {
    Duration period = timing.period();
    if (period == null) {
      return timing.untilNext() ? Optional.of(slot.next().orElse(slot.time())) : Optional.empty();
    }
    ZonedDateTime time = slot.time();
    if (!Durations.isWholeDays(period)) {
      return Optional.of(time.plus(period));
    }
    LocalDateTime opens =
        base instanceof WallClock clock ? clock.intendedTime(time) : time.toLocalDateTime();
    return Optional.of(opens.plusDays(period.toDays()).atZone(time.getZone()));
  }
}
