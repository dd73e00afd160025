package dev.belfry.scheduler.engine;

import static java.util.Objects.requireNonNull;

import dev.belfry.events.TimeRange;
import dev.belfry.model.text.Times;
import dev.belfry.model.timetable.PlannedSlot;
import dev.belfry.state.TimerKind;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** The deadlines of slots that {@code max_active_runs} keeps from getting a run. */
final class SlotDeadlines {
  private final Step step;

  SlotDeadlines(Step step) {
    this.step = step;
  }

  void arm() {
    Duration limit = step.versions.current().dag.timeliness().deadline();
    if (limit != null) {
      next(limit)
          .ifPresent(
              slot ->
                  step.timers.set(
                      step.timers.ofDag(), TimerKind.SLOT_DEADLINE, dueOf(slot, limit)));
    }
  }

  void disarm() {
    step.timers.cancel(step.timers.ofDag(), TimerKind.SLOT_DEADLINE);
  }

  boolean wasRaised(Instant slot) {
    return raised().stream().anyMatch(range -> Skips.contains(range, slot));
  }

  void raiseDue() {
    Version version = step.versions.current();
    Duration limit = version.dag.timeliness().deadline();
    if (limit == null || step.isStopped() || !step.dag.getSlots().getWaitingForRoom()) {
      return;
    }
    for (int passed = 0; passed < version.slotsPerStep() / 20 && step.hasBudget(); passed++) {
      Instant slot =
          next(limit).filter(found -> !dueOf(found, limit).isAfter(step.now)).orElse(null);
      if (slot == null) {
        break;
      }
      if (step.runs.ofSlot(slot).isEmpty()) {
        step.events.slotMissedDeadline(PlannedSlot.of(version.schedule(), slot), limit);
      }
      noteRaised(slot);
    }
    arm();
  }

  /**
   * Leaves out slots due before the first publication, and those whose deadline passed during a
   * pause.
   */
  private Optional<Instant> next(Duration limit) {
    Version version = step.versions.current();
    Instant published = requireNonNull(step.dag.getFirstPublishedAt());
    Instant resumed = step.dag.getSlots().getResumedAt();
    Instant earliestDue =
        resumed == null ? published : Times.later(published, resumed.minus(limit));
    Instant after =
        Times.later(
            step.slots.lowerBound(version),
            raised().isEmpty() ? Instant.MIN : raised().get(raised().size() - 1).getEnd());
    Optional<Instant> slot = step.slots.slotAfter(after);
    return slot.filter(found -> !version.schedule().runAfter(found).isBefore(earliestDue))
        .or(
            () ->
                slot.flatMap(
                    early ->
                        step.slots.slotAfter(
                            Times.later(
                                early,
                                version
                                    .schedule()
                                    .newestDueBy(earliestDue.minusMillis(1))
                                    .orElse(early)))));
  }

  private void noteRaised(Instant slot) {
    TimeRange last = raised().isEmpty() ? null : raised().get(raised().size() - 1);
    if (last != null && step.slots.slotAfter(last.getEnd()).equals(Optional.of(slot))) {
      last.setEnd(slot);
    } else {
      raised().add(new TimeRange(slot, slot));
    }
  }

  private Instant dueOf(Instant slot, Duration limit) {
    return step.versions.current().schedule().runAfter(slot).plus(limit);
  }

  private List<TimeRange> raised() {
    return step.dag.getSlots().getDeadlinesRaised();
  }
}
