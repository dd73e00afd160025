package dev.belfry.scheduler.engine.schedule;

import dev.belfry.events.RunType;
import dev.belfry.events.SkipCause;
import dev.belfry.model.timetable.PlannedSlot;
import dev.belfry.protocol.Wait;
import dev.belfry.scheduler.engine.output.Statuses;
import dev.belfry.scheduler.engine.run.Admission;
import dev.belfry.scheduler.engine.run.RunMachine;
import dev.belfry.scheduler.engine.run.RunObserver;
import dev.belfry.scheduler.engine.run.Settler;
import dev.belfry.scheduler.engine.state.DagState;
import dev.belfry.scheduler.engine.state.Outbox;
import dev.belfry.scheduler.engine.state.RunIds;
import dev.belfry.scheduler.engine.state.Runs;
import dev.belfry.scheduler.engine.state.SkipLedger;
import dev.belfry.scheduler.engine.state.SlotPosition;
import dev.belfry.scheduler.engine.state.Version;
import dev.belfry.scheduler.engine.state.Versions;
import dev.belfry.scheduler.engine.task.Observers;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Accounts for each due slot, oldest first: with a run when there is room, or by skipping it. */
public final class Slots implements RunObserver {
  private final Instant now;
  private final DagState dag;
  private final Versions versions;
  private final Runs runs;
  private final SlotPosition position;
  private final SkipLedger ledger;
  private final Outbox outbox;
  private final Statuses statuses;
  private final RunMachine machine;
  private final Admission admission;
  private final Settler settler;
  private final SkipPolicy policy;
  private final SkipCauses causes;
  private final Skips skips;
  private final Backfills backfills;
  private final Observers<ScheduleObserver> observers;

  public Slots(
      Instant now,
      DagState dag,
      Versions versions,
      Runs runs,
      SlotPosition position,
      SkipLedger ledger,
      Outbox outbox,
      Statuses statuses,
      RunMachine machine,
      Admission admission,
      Settler settler,
      SkipPolicy policy,
      SkipCauses causes,
      Skips skips,
      Backfills backfills,
      Observers<ScheduleObserver> observers) {
    this.now = now;
    this.dag = dag;
    this.versions = versions;
    this.runs = runs;
    this.position = position;
    this.ledger = ledger;
    this.outbox = outbox;
    this.statuses = statuses;
    this.machine = machine;
    this.admission = admission;
    this.settler = settler;
    this.policy = policy;
    this.causes = causes;
    this.skips = skips;
    this.backfills = backfills;
    this.observers = observers;
  }

  @Override
  public void roomMayBeFree() {
    if (position.isWaitingForRoom() || backfills.anyUnderWay()) {
      position.checkBy(now);
    }
  }

  /** The DAG is about to be paused or deleted, by a command that was sent at this time. */
  public void suspend(Instant sentAt) {
    if (dag.isScheduling()) {
      causes.noteUntil(sentAt.minusMillis(1));
      skips.reportCount();
      observers.tell(ScheduleObserver::noSlotIsWaiting);
    }
  }

  public void resume(Instant sentAt) {
    ledger.noteCause(SkipCause.PAUSED, sentAt);
    position.noteResumed(now);
    position.checkBy(now);
  }

  public void wake(Instant upTo) {
    if (!position.needsCheckBy(upTo)) {
      return;
    }
    position.checkAt(null);
    if (dag.fault() != null) {
      return;
    }
    boolean finished =
        skips.reportExclusions()
            && (!dag.isScheduling() || !versions.current().hasTimetable() || accountForDue());
    if (!finished || !backfills.feed()) {
      position.checkBy(now);
    }
  }

  /** Empty unless a slot is due and has no room. */
  public List<Wait> explain() {
    return position.isWaitingForRoom()
        ? List.of(admission.explain("a slot has been due since " + position.nextDue() + ", and "))
        : List.of();
  }

  /** Returns false if it ran out of budget. */
  private boolean accountForDue() {
    Version version = versions.current();
    for (int passed = 0; passed < version.lookupsPerStep() && outbox.hasBudget(); passed++) {
      Instant slot = position.nextSlot().orElse(null);
      Instant due = slot == null ? null : version.schedule().runAfter(slot);
      position.noteNextDue(due);
      if (slot == null || due == null || due.isAfter(now)) {
        caughtUp(due);
        return true;
      }
      if (runs.ofSlot(slot).isPresent()) {
        accountThrough(slot);
      } else if (!admission.hasRoomFor(slot)) {
        waitForRoom();
        return true;
      } else if (!runOrSkip(version, slot, due)) {
        return false;
      }
    }
    return false;
  }

  /** Returns false if there are more slots to skip than one step may count. */
  private boolean runOrSkip(Version version, Instant slot, Instant due) {
    causes.noteUntil(now);
    noteWaitingForRoom(false);
    Optional<Instant> lastToSkip = policy.lastToSkip(version, slot, due);
    if (lastToSkip.isPresent()) {
      Skips.Progress progress = skips.skipThrough(lastToSkip.get(), causes.causeFor(due));
      accountThrough(progress.through());
      return progress.finished();
    }
    PlannedSlot planned = PlannedSlot.of(version.schedule(), slot);
    skips.reportCount();
    machine.create(
        RunType.SCHEDULED, RunIds.of(RunType.SCHEDULED, slot), planned, version.dag.params());
    accountThrough(slot);
    settler.settle();
    return true;
  }

  private void accountThrough(Instant slot) {
    if (position.usedUp().isPresent()) {
      statuses.dagChanged();
    }
    position.accountThrough(slot);
  }

  private void waitForRoom() {
    skips.reportCount();
    noteWaitingForRoom(true);
    observers.tell(ScheduleObserver::slotIsWaiting);
  }

  private void caughtUp(@Nullable Instant nextDue) {
    skips.reportCount();
    observers.tell(ScheduleObserver::noSlotIsWaiting);
    noteWaitingForRoom(false);
    ledger.forgetCauses();
    position.checkAt(nextDue);
  }

  private void noteWaitingForRoom(boolean waiting) {
    if (position.isWaitingForRoom() != waiting) {
      position.noteWaitingForRoom(waiting);
      statuses.dagChanged();
    }
  }
}
