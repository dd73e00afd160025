package dev.belfry.scheduler.engine;

import static java.util.Objects.requireNonNullElse;

import dev.belfry.events.RunType;
import dev.belfry.events.SkipCause;
import dev.belfry.events.TimeRange;
import dev.belfry.model.text.Times;
import dev.belfry.model.timetable.PlannedSlot;
import dev.belfry.state.SlotCursor;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Accounts for each due slot, oldest first: with a run when there is room, or by skipping it. */
final class Slots {
  /** So many backfilled slots at the end of a backlog make a run for an older one pointless. */
  private static final int MAX_BACKFILLED_PASSED = 1000;

  private final Step step;

  Slots(Step step) {
    this.step = step;
  }

  private SlotCursor cursor() {
    return step.dag.getSlots();
  }

  /**
   * Slots are looked at on a wake only, so that reports and commands of the same instant come
   * first.
   */
  void checkSoon() {
    checkBy(step.now);
  }

  void checkBy(Instant time) {
    cursor().setCheckAt(Times.earlier(time, requireNonNullElse(cursor().getCheckAt(), time)));
  }

  void roomMayBeFree() {
    if (cursor().getWaitingForRoom() || !step.dag.getBackfills().isEmpty()) {
      checkSoon();
    }
  }

  void stopping(Instant sentAt) {
    if (!step.isStopped()) {
      new Holds(step).noteUntil(sentAt.minusMillis(1));
      step.skips.reportTally();
      step.slotDeadlines.disarm();
    }
  }

  void resumed(Instant sentAt) {
    new Holds(step).add(SkipCause.PAUSED, sentAt);
    cursor().setResumedAt(step.now);
    cursor().setWaitingForRoom(false);
    checkSoon();
  }

  /** The time after which slots are still to be accounted for. */
  Instant lowerBound(Version version) {
    Instant start = version.scheduling().startDate();
    return start == null
        ? cursor().getAfter()
        : Times.later(cursor().getAfter(), start.minusMillis(1));
  }

  /** The next slot of the current version that no exclusion covers. It may have a backfill run. */
  Optional<Instant> slotAfter(Instant time) {
    Optional<Instant> slot = step.versions.current().slotAfter(time);
    for (TimeRange range : cursor().getExcluded()) {
      if (slot.isPresent() && Skips.contains(range, slot.get())) {
        slot = step.versions.current().slotAfter(range.getEnd());
      }
    }
    return slot;
  }

  void wake(Instant upTo) {
    if (cursor().getCheckAt() == null || cursor().getCheckAt().isAfter(upTo)) {
      return;
    }
    cursor().setCheckAt(null);
    if (step.dag.getFault() != null) {
      return;
    }
    boolean finished =
        step.skips.reportExclusions()
            && (step.isStopped() || !step.versions.current().hasTimetable() || accountForDue());
    if (!finished || !step.backfills.feed()) {
      checkSoon();
    }
  }

  /** Returns false if it ran out of budget. */
  private boolean accountForDue() {
    Version version = step.versions.current();
    var holds = new Holds(step);
    for (int passed = 0; passed < version.slotsPerStep() / 20 && step.hasBudget(); passed++) {
      Instant slot = slotAfter(lowerBound(version)).orElse(null);
      Instant due = slot == null ? null : version.schedule().runAfter(slot);
      cursor().setNextDue(due);
      if (slot == null || due == null || due.isAfter(step.now)) {
        caughtUp(due);
        return true;
      }
      if (step.runs.ofSlot(slot).isPresent()) {
        advanceTo(slot);
      } else if (!step.admission.hasRoomFor(Keys.slotRun(slot), slot)) {
        waitForRoom();
        return true;
      } else {
        holds.noteUntil(step.now);
        setWaitingForRoom(false);
        Optional<Instant> lastToSkip = lastToSkip(version, slot, due);
        if (lastToSkip.isEmpty()) {
          createRun(PlannedSlot.of(version.schedule(), slot));
        } else if (!step.skips.skipThrough(lastToSkip.get(), holds.causeFor(due))) {
          return false;
        }
      }
    }
    return false;
  }

  private Optional<Instant> lastToSkip(Version version, Instant oldest, Instant due) {
    Duration lateness = version.scheduling().maxLateness();
    Optional<Instant> tooLate =
        lateness != null && due.plus(lateness).isBefore(step.now)
            ? version
                .newestSlotDueBy(step.now.minus(lateness).minusMillis(1))
                .map(slot -> Times.later(slot, oldest))
                .or(() -> Optional.of(oldest))
            : Optional.empty();
    boolean overtaken =
        !version.scheduling().catchup()
            && slotAfter(oldest)
                .filter(next -> !version.schedule().runAfter(next).isAfter(step.now))
                .isPresent();
    return Stream.concat(
            tooLate.stream(), overtaken ? beforeNewest(version).stream() : Stream.empty())
        .filter(last -> !last.isBefore(oldest))
        .max(Comparator.naturalOrder());
  }

  /** The instant before the newest due slot that is still unaccounted for. */
  private Optional<Instant> beforeNewest(Version version) {
    Optional<Instant> newest = version.newestSlotDueBy(step.now);
    for (int passed = 0; newest.isPresent() && passed < MAX_BACKFILLED_PASSED; passed++) {
      Instant slot = newest.get();
      Optional<TimeRange> excluded =
          cursor().getExcluded().stream().filter(range -> Skips.contains(range, slot)).findFirst();
      if (!slot.isAfter(cursor().getAfter())
          || (excluded.isEmpty() && step.runs.ofSlot(slot).isEmpty())) {
        return Optional.of(slot.minusMillis(1));
      }
      newest = version.schedule().previous(excluded.map(TimeRange::getStart).orElse(slot));
    }
    return newest;
  }

  private void createRun(PlannedSlot slot) {
    step.skips.reportTally();
    step.lifecycle.create(
        RunType.SCHEDULED,
        Runs.idOf(RunType.SCHEDULED, slot.logicalDate()),
        slot,
        step.versions.current().dag.params());
    advanceTo(slot.logicalDate());
    step.settle();
  }

  void advanceTo(Instant slot) {
    cursor().setAfter(slot);
    cursor().setLastAccounted(slot);
    if (step.dag.getUsedUp() != null) {
      step.dag.setUsedUp(null);
      step.explanations.dagChanged();
    }
    cursor().getExcluded().removeIf(range -> !range.getEnd().isAfter(slot));
    cursor().getDeadlinesRaised().removeIf(range -> !range.getEnd().isAfter(slot));
  }

  private void waitForRoom() {
    step.skips.reportTally();
    setWaitingForRoom(true);
    step.slotDeadlines.arm();
  }

  private void setWaitingForRoom(boolean waiting) {
    if (cursor().getWaitingForRoom() != waiting) {
      cursor().setWaitingForRoom(waiting);
      step.explanations.dagChanged();
    }
  }

  private void caughtUp(@Nullable Instant nextDue) {
    step.skips.reportTally();
    step.slotDeadlines.disarm();
    setWaitingForRoom(false);
    cursor().getHolds().clear();
    cursor().setCheckAt(nextDue);
  }
}
