package dev.belfry.scheduler.engine.schedule;

import dev.belfry.events.IntervalsSkipped;
import dev.belfry.events.SkipCause;
import dev.belfry.events.TimeRange;
import dev.belfry.model.Hook;
import dev.belfry.scheduler.engine.output.EventWriter;
import dev.belfry.scheduler.engine.state.Run;
import dev.belfry.scheduler.engine.state.RunKey;
import dev.belfry.scheduler.engine.state.Runs;
import dev.belfry.scheduler.engine.state.SkipLedger;
import dev.belfry.scheduler.engine.state.SlotPosition;
import dev.belfry.scheduler.engine.state.Version;
import dev.belfry.scheduler.engine.state.Versions;
import dev.belfry.scheduler.engine.task.Observers;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Counts skipped slots exactly, a bounded number in each step, and reports them in one event. */
public final class Skips {
  /** Looking for a run costs as much as walking over this many slots. */
  private static final int COST_OF_LOOKUP = 20;

  /** How far a count got, and what it has found so far. */
  record Progress(Instant through, SkipLedger.@Nullable Count count, boolean finished) {}

  private final Versions versions;
  private final Runs runs;
  private final SlotPosition position;
  private final SkipLedger ledger;
  private final EventWriter events;
  private final Observers<ScheduleObserver> observers;

  public Skips(
      Versions versions,
      Runs runs,
      SlotPosition position,
      SkipLedger ledger,
      EventWriter events,
      Observers<ScheduleObserver> observers) {
    this.versions = versions;
    this.runs = runs;
    this.position = position;
    this.ledger = ledger;
    this.events = events;
    this.observers = observers;
  }

  /**
   * Counts the waiting slots up to a time as skipped. The caller accounts for those it got through.
   */
  Progress skipThrough(Instant last, SkipCause cause) {
    Version version = versions.current();
    Progress progress =
        count(
            version,
            position::slotAfter,
            position.lowerBound(version),
            last,
            ledger.count(),
            cause);
    ledger.noteCount(progress.count());
    return progress;
  }

  /** Reports the slots that have been counted so far, if there are any. */
  void reportCount() {
    SkipLedger.Count count = ledger.count();
    ledger.noteCount(null);
    report(versions.current(), count);
  }

  /**
   * Reports the slots that edits have excluded. Returns false if some are left for the next step.
   */
  boolean reportExclusions() {
    for (Optional<SkipLedger.Excluded> next = ledger.firstExclusion();
        next.isPresent();
        next = ledger.firstExclusion()) {
      SkipLedger.Excluded slots = next.get();
      Version version = versions.get(slots.version());
      Progress progress =
          count(
              version,
              version::slotAfter,
              slots.after(),
              slots.through(),
              slots.soFar(),
              slots.cause());
      if (!progress.finished()) {
        ledger.advanceFirstExclusion(progress.through(), progress.count());
        return false;
      }
      ledger.closeFirstExclusion(() -> report(version, progress.count()));
    }
    return true;
  }

  /** A backfill may have given some of the slots a run. Those are passed in silence. */
  private Progress count(
      Version version,
      Function<Instant, Optional<Instant>> next,
      Instant after,
      Instant last,
      SkipLedger.@Nullable Count soFar,
      SkipCause cause) {
    SkipLedger.Count count = soFar;
    Instant through = after;
    Instant nextRun = nextRunAfter(after);
    for (int budget = version.slotsPerStep(); budget > 0; budget--) {
      Instant slot = next.apply(through).filter(found -> !found.isAfter(last)).orElse(null);
      if (slot == null) {
        return new Progress(through, count, true);
      }
      if (slot.isAfter(nextRun)) {
        nextRun = nextRunAfter(slot.minusMillis(1));
        budget -= COST_OF_LOOKUP;
      }
      if (!slot.equals(nextRun)) {
        count =
            count == null
                ? new SkipLedger.Count(1, slot, slot, cause)
                : new SkipLedger.Count(count.slots() + 1, count.first(), slot, count.cause());
      }
      through = slot;
    }
    return new Progress(through, count, false);
  }

  private Instant nextRunAfter(Instant time) {
    return runs.after(RunKey.ofSlot(time)).map(Run::logicalDate).orElse(Instant.MAX);
  }

  private void report(Version version, SkipLedger.@Nullable Count count) {
    if (count != null) {
      var event = new IntervalsSkipped();
      event.setSkippedCount(count.slots());
      event.setFirstSkipped(count.first());
      event.setLastSkipped(count.last());
      event.setCause(count.cause());
      event.setSkippedRange(
          new TimeRange(
              version.schedule().context(count.first()).intervalStart().toInstant(),
              version.schedule().context(count.last()).intervalEnd().toInstant()));
      events.emitAboutSlots(event, Hook.SKIPPED_INTERVALS, Map.of());
      ledger.noteReported(count);
      observers.tell(ScheduleObserver::slotsWereSkipped);
    }
  }
}
