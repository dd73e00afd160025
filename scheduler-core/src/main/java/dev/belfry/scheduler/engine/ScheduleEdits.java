package dev.belfry.scheduler.engine;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.belfry.events.SkipCause;
import dev.belfry.model.Dag;
import dev.belfry.model.text.Times;
import dev.belfry.model.timetable.Schedule;
import dev.belfry.model.timetable.TimetableFault;
import dev.belfry.state.Exclusion;
import dev.belfry.state.SlotCursor;
import dev.belfry.state.Tally;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Where the schedule goes on after a publication, so that no edit stalls a DAG, reruns a slot or
 * drops one unreported.
 */
record ScheduleEdits(Step step) {
  private static final Duration LONG_AGO = Duration.ofDays(36_500);

  /** The new version is the current one already. */
  void apply(@Nullable Version old) {
    Version version = step.versions.current();
    SlotCursor cursor = step.dag.getSlots();
    Instant oldDue = cursor.getNextDue();
    boolean waiting =
        old != null && old.hasTimetable() && oldDue != null && !oldDue.isAfter(step.now);
    if (old == null) {
      begin(version);
    } else if (waiting) {
      if (!step.isStopped()) {
        new Holds(step).noteUntil(step.now);
      }
      cursor.setAfter(step.slots.lowerBound(old));
      excludeWaiting(old, version, new Holds(step).causeFor(requireNonNull(oldDue)));
    } else if (version.hasTimetable() && !sameSlots(old.scheduling(), version.scheduling())) {
      Instant after = beforeFirstDueAfter(version, step.now);
      cursor.setAfter(Times.later(after, requireNonNullElse(cursor.getLastAccounted(), after)));
    }
    cursor.setNextDue(
        nextSlot(version).map(slot -> version.schedule().runAfter(slot)).orElse(null));
    if (!waiting) {
      new Holds(step).add(SkipCause.LATE, step.now.minusMillis(1));
    }
    if (!version.hasTimetable()) {
      step.backfills.dropAll();
    }
    cursor.setWaitingForRoom(false);
    step.slotDeadlines.disarm();
    Instant due = cursor.getNextDue();
    cursor.setCheckAt(step.isStopped() ? null : due);
    if (!cursor.getExclusions().isEmpty()
        || cursor.getTally() != null
        || !step.dag.getBackfills().isEmpty()) {
      step.slots.checkSoon();
    }
  }

  private Optional<Instant> nextSlot(Version version) {
    return version.hasTimetable()
        ? step.slots.slotAfter(step.slots.lowerBound(version))
        : Optional.empty();
  }

  private void begin(Version version) {
    Instant start = version.scheduling().startDate();
    if (version.hasTimetable()) {
      step.dag
          .getSlots()
          .setAfter(
              version.scheduling().catchup() && start != null
                  ? start.minusMillis(1)
                  : beforeFirstDueAfter(version, step.now.minusMillis(1)));
    }
  }

  /** As late as it can be, so that a later edit finds no slot from before this time. */
  static Instant beforeFirstDueAfter(Version version, Instant time) {
    Schedule schedule = version.schedule();
    Instant lastDue = schedule.newestDueBy(time).orElse(time.minus(LONG_AGO));
    return Times.earlier(
        time, schedule.next(lastDue).map(first -> first.minusMillis(1)).orElse(time));
  }

  private void excludeWaiting(Version old, Version version, SkipCause cause) {
    SlotCursor cursor = step.dag.getSlots();
    Instant start = version.scheduling().startDate();
    boolean sameDates =
        Objects.equals(start, old.scheduling().startDate())
            && version.endDate().equals(old.endDate());
    Tally tally = cursor.getTally();
    if (tally != null && old.number != version.number) {
      // A count that is under way is finished on the timetable that it began on.
      step.versions.retain(old.number);
      cursor
          .getExclusions()
          .add(
              new Exclusion(
                  old.number, cursor.getAfter(), cursor.getAfter(), tally.getCause(), tally));
      cursor.setTally(null);
    }
    boolean takesOver = nextSlot(version).filter(slot -> !slot.isAfter(step.now)).isPresent();
    if (takesOver && sameDates) {
      return;
    }
    Instant newest = newestWaiting(old);
    if (!takesOver) {
      step.skips.exclude(old, cursor.getAfter(), newest, cause);
      return;
    }
    if (start != null) {
      step.skips.exclude(
          old, cursor.getAfter(), Times.earlier(newest, start.minusMillis(1)), cause);
    }
    step.skips.exclude(
        old,
        Times.later(cursor.getAfter(), Times.earlier(newest, version.endDate())),
        newest,
        cause);
  }

  /** A plugin that can no longer name its slots must not keep its replacement out. */
  private Instant newestWaiting(Version old) {
    Instant none = step.dag.getSlots().getAfter();
    try {
      return old.newestSlotDueBy(step.now).orElse(none);
    } catch (TimetableFault e) {
      return none;
    }
  }

  private static boolean sameSlots(Dag.Scheduling one, Dag.Scheduling other) {
    return Objects.equals(one.timetable(), other.timetable())
        && one.zone().equals(other.zone())
        && Objects.equals(one.startDate(), other.startDate());
  }
}
