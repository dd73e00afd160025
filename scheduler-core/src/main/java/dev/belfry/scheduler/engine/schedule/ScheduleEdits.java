package dev.belfry.scheduler.engine.schedule;

import static java.util.Objects.requireNonNull;

import dev.belfry.events.SkipCause;
import dev.belfry.model.Dag;
import dev.belfry.model.text.Times;
import dev.belfry.model.timetable.TimetableFault;
import dev.belfry.scheduler.engine.state.DagState;
import dev.belfry.scheduler.engine.state.SkipLedger;
import dev.belfry.scheduler.engine.state.SlotPosition;
import dev.belfry.scheduler.engine.state.Version;
import dev.belfry.scheduler.engine.state.Versions;
import dev.belfry.scheduler.engine.task.Observers;
import java.time.Instant;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Where the schedule goes on after a publication. No edit stalls a DAG, reruns a slot or drops one
 * unreported.
 */
public final class ScheduleEdits {
  private final Instant now;
  private final DagState dag;
  private final Versions versions;
  private final SlotPosition position;
  private final SkipLedger ledger;
  private final SkipCauses causes;
  private final Backfills backfills;
  private final Observers<ScheduleObserver> observers;

  public ScheduleEdits(
      Instant now,
      DagState dag,
      Versions versions,
      SlotPosition position,
      SkipLedger ledger,
      SkipCauses causes,
      Backfills backfills,
      Observers<ScheduleObserver> observers) {
    this.now = now;
    this.dag = dag;
    this.versions = versions;
    this.position = position;
    this.ledger = ledger;
    this.causes = causes;
    this.backfills = backfills;
    this.observers = observers;
  }

  /**
   * Goes on from the publication of the current version.
   *
   * @param old the version before the current one; null for a first publication
   */
  public void apply(@Nullable Version old) {
    Version version = versions.current();
    Instant oldDue = position.nextDue();
    boolean slotsWait = old != null && old.hasTimetable() && oldDue != null && !oldDue.isAfter(now);
    if (old == null) {
      begin(version);
    } else if (slotsWait) {
      if (dag.isScheduling()) {
        causes.noteUntil(now);
      }
      position.moveTo(position.lowerBound(old));
      excludeWaiting(old, version, causes.causeFor(requireNonNull(oldDue)));
    } else if (version.hasTimetable() && !sameSlots(old.scheduling(), version.scheduling())) {
      Instant after = version.beforeFirstDueAfter(now);
      position.moveTo(Times.later(after, position.lastAccounted().orElse(after)));
    }

    position.noteNextDue(
        nextSlot(version).map(slot -> version.schedule().runAfter(slot)).orElse(null));
    if (!slotsWait) {
      ledger.noteCause(SkipCause.LATE, now.minusMillis(1));
    }
    if (!version.hasTimetable()) {
      backfills.dropAll();
    }
    position.noteWaitingForRoom(false);
    observers.tell(ScheduleObserver::noSlotIsWaiting);
    position.checkAt(dag.isScheduling() ? position.nextDue() : null);
    if (ledger.hasUnreported() || backfills.anyUnderWay()) {
      position.checkBy(now);
    }
  }

  private Optional<Instant> nextSlot(Version version) {
    return version.hasTimetable() ? position.nextSlot() : Optional.empty();
  }

  private void begin(Version version) {
    Instant start = version.scheduling().startDate();
    if (version.hasTimetable()) {
      position.moveTo(
          version.scheduling().catchup() && start != null
              ? start.minusMillis(1)
              : version.beforeFirstDueAfter(now.minusMillis(1)));
    }
  }

  /**
   * Slots of the old version were due and had no run. If the new version has due slots too, it
   * takes over those within its dates. All others are excluded, and will be reported as skipped.
   */
  private void excludeWaiting(Version old, Version version, SkipCause cause) {
    if (old.number != version.number) {
      ledger.leaveCountTo(old);
    }
    Instant start = version.scheduling().startDate();
    boolean sameDates =
        Objects.equals(start, old.scheduling().startDate())
            && version.endDate().equals(old.endDate());
    boolean takesOver = nextSlot(version).filter(slot -> !slot.isAfter(now)).isPresent();
    if (takesOver && sameDates) {
      return;
    }
    Instant after = position.after();
    Instant newest = newestWaiting(old);
    if (!takesOver) {
      ledger.exclude(old, after, newest, cause);
      return;
    }
    if (start != null) {
      ledger.exclude(old, after, Times.earlier(newest, start.minusMillis(1)), cause);
    }
    ledger.exclude(
        old, Times.later(after, Times.earlier(newest, version.endDate())), newest, cause);
  }

  /**
   * The edit may be replacing a plugin that can no longer name its slots, which must not stop it.
   */
  private Instant newestWaiting(Version old) {
    try {
      return old.newestSlotDueBy(now).orElse(position.after());
    } catch (TimetableFault e) {
      return position.after();
    }
  }

  private static boolean sameSlots(Dag.Scheduling one, Dag.Scheduling other) {
    return Objects.equals(one.timetable(), other.timetable())
        && one.zone().equals(other.zone())
        && Objects.equals(one.startDate(), other.startDate());
  }
}
