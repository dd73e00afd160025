package dev.belfry.scheduler.engine;

import static java.util.Comparator.comparing;

import dev.belfry.events.SkipCause;
import dev.belfry.events.TimeRange;
import dev.belfry.model.text.Times;
import dev.belfry.model.timetable.Schedule;
import dev.belfry.state.Exclusion;
import dev.belfry.state.SkippedRow;
import dev.belfry.state.SlotCursor;
import dev.belfry.state.Tally;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Counts skipped slots exactly, a bounded number in each step, and reports them in one event. */
final class Skips {
  /** How far a count got, and what it has found so far. */
  private record Progress(Instant through, @Nullable Tally tally, boolean finished) {}

  private final Step step;

  Skips(Step step) {
    this.step = step;
  }

  static boolean contains(TimeRange range, Instant time) {
    return !time.isBefore(range.getStart()) && !time.isAfter(range.getEnd());
  }

  /** Skips the waiting slots up to a time. Returns false if some are left for the next step. */
  boolean skipThrough(Instant last, SkipCause cause) {
    SlotCursor cursor = step.dag.getSlots();
    Version version = step.versions.current();
    Progress progress =
        count(
            version,
            step.slots::slotAfter,
            step.slots.lowerBound(version),
            last,
            cursor.getTally(),
            cause);
    cursor.setTally(progress.tally());
    step.slots.advanceTo(progress.through());
    return progress.finished();
  }

  void reportTally() {
    Tally tally = step.dag.getSlots().getTally();
    step.dag.getSlots().setTally(null);
    report(step.versions.current(), tally);
  }

  /**
   * Takes the waiting slots of a version in (after, through] out of the schedule, to be reported on
   * the next wake.
   */
  void exclude(Version version, Instant after, Instant through, SkipCause cause) {
    SlotCursor cursor = step.dag.getSlots();
    Instant from = after;
    for (TimeRange done : List.copyOf(cursor.getExcluded())) {
      excludeNew(version, from, Times.earlier(through, done.getStart().minusMillis(1)), cause);
      from = Times.later(from, done.getEnd());
    }
    excludeNew(version, from, through, cause);
    cursor.setExcluded(
        new ArrayList<>(
            cursor.getExcluded().stream().sorted(comparing(TimeRange::getStart)).toList()));
  }

  private void excludeNew(Version version, Instant after, Instant through, SkipCause cause) {
    if (through.isAfter(after)) {
      step.versions.retain(version.number);
      step.dag
          .getSlots()
          .getExclusions()
          .add(new Exclusion(version.number, after, through, cause, null));
      step.dag.getSlots().getExcluded().add(new TimeRange(after.plusMillis(1), through));
    }
  }

  /** Returns false if some are left for the next step. */
  boolean reportExclusions() {
    List<Exclusion> exclusions = step.dag.getSlots().getExclusions();
    while (!exclusions.isEmpty()) {
      Exclusion exclusion = exclusions.get(0);
      Version version = step.versions.get(exclusion.getVersion());
      Progress progress =
          count(
              version,
              version::slotAfter,
              exclusion.getAfter(),
              exclusion.getThrough(),
              exclusion.getTally(),
              exclusion.getCause());
      exclusion.setAfter(progress.through());
      exclusion.setTally(progress.tally());
      if (!progress.finished()) {
        return false;
      }
      exclusions.remove(0);
      report(version, progress.tally());
      step.versions.release(version.number);
    }
    return true;
  }

  /** Whether a slot without a run has been, or is about to be, reported as skipped. */
  boolean covers(Instant slot) {
    SlotCursor cursor = step.dag.getSlots();
    return (cursor.getTally() != null
            && contains(
                new TimeRange(cursor.getTally().getFirst(), cursor.getTally().getLast()), slot))
        || cursor.getExcluded().stream().anyMatch(range -> contains(range, slot))
        || step.table
            .last(Keys.SKIPPED, Keys.SKIPPED + Keys.sortable(slot.plusMillis(1)), SkippedRow.class)
            .filter(row -> !slot.isAfter(row.getLast()))
            .isPresent();
  }

  /** Slots that have a run are passed in silence. */
  private Progress count(
      Version version,
      Function<Instant, Optional<Instant>> next,
      Instant after,
      Instant last,
      @Nullable Tally soFar,
      SkipCause cause) {
    Tally tally = soFar;
    Instant through = after;
    Instant nextRun = nextRunAfter(after);
    for (int budget = version.slotsPerStep(); budget > 0; budget--) {
      Instant slot = next.apply(through).filter(found -> !found.isAfter(last)).orElse(null);
      if (slot == null) {
        return new Progress(through, tally, true);
      }
      if (slot.isAfter(nextRun)) {
        nextRun = nextRunAfter(slot.minusMillis(1));
        budget -= 20;
      }
      if (!slot.equals(nextRun)) {
        tally = tally == null ? new Tally(0L, slot, slot, cause) : tally;
        tally.setCount(tally.getCount() + 1);
        tally.setLast(slot);
      }
      through = slot;
    }
    return new Progress(through, tally, false);
  }

  private Instant nextRunAfter(Instant time) {
    return step.runs
        .after(Keys.slotRun(time))
        .map(run -> run.row.getLogicalDate())
        .orElse(Instant.MAX);
  }

  private void report(Version version, @Nullable Tally tally) {
    if (tally != null) {
      Schedule schedule = version.schedule();
      step.events.intervalsSkipped(
          tally,
          new TimeRange(
              schedule.context(tally.getFirst()).intervalStart().toInstant(),
              schedule.context(tally.getLast()).intervalEnd().toInstant()));
      step.table.put(
          Keys.SKIPPED + Keys.sortable(tally.getFirst()),
          new SkippedRow(tally.getFirst(), tally.getLast()));
      step.watchers.reviewAll();
    }
  }
}
