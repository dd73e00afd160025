package dev.belfry.scheduler.engine.schedule;

import static java.util.Objects.requireNonNullElse;

import dev.belfry.commands.Reprocess;
import dev.belfry.events.Cause;
import dev.belfry.events.RunState;
import dev.belfry.events.RunType;
import dev.belfry.model.timetable.PlannedSlot;
import dev.belfry.scheduler.engine.output.Statuses;
import dev.belfry.scheduler.engine.run.Admission;
import dev.belfry.scheduler.engine.run.Reruns;
import dev.belfry.scheduler.engine.run.RunMachine;
import dev.belfry.scheduler.engine.run.RunObserver;
import dev.belfry.scheduler.engine.run.Settler;
import dev.belfry.scheduler.engine.state.BackfillCursor;
import dev.belfry.scheduler.engine.state.BackfillList;
import dev.belfry.scheduler.engine.state.Outbox;
import dev.belfry.scheduler.engine.state.Run;
import dev.belfry.scheduler.engine.state.RunIds;
import dev.belfry.scheduler.engine.state.Runs;
import dev.belfry.scheduler.engine.state.SlotPosition;
import dev.belfry.scheduler.engine.state.Version;
import dev.belfry.scheduler.engine.state.Versions;
import dev.belfry.scheduler.engine.state.Walk;
import dev.belfry.scheduler.engine.state.Walks;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Takes each backfill through its slots, one whenever there is room. */
public final class Backfills implements RunObserver {
  private final Instant now;
  private final Versions versions;
  private final Runs runs;
  private final BackfillList backfills;
  private final SlotPosition position;
  private final Outbox outbox;
  private final Statuses statuses;
  private final RunMachine machine;
  private final Admission admission;
  private final Reruns reruns;
  private final Settler settler;
  private final Walks walks;

  public Backfills(
      Instant now,
      Versions versions,
      Runs runs,
      BackfillList backfills,
      SlotPosition position,
      Outbox outbox,
      Statuses statuses,
      RunMachine machine,
      Admission admission,
      Reruns reruns,
      Settler settler,
      Walks walks) {
    this.now = now;
    this.versions = versions;
    this.runs = runs;
    this.backfills = backfills;
    this.position = position;
    this.outbox = outbox;
    this.statuses = statuses;
    this.machine = machine;
    this.admission = admission;
    this.reruns = reruns;
    this.settler = settler;
    this.walks = walks;
  }

  public void add(BackfillCursor backfill, long slots) {
    backfills.add(backfill, slots);
    position.checkBy(now);
    statuses.publishDag();
  }

  /** Someone may be following its progress, so its last figures are published before it goes. */
  public void drop(BackfillCursor backfill) {
    statuses.publishDag();
    backfills.remove(backfill);
    statuses.publishDag();
  }

  public void dropAll() {
    backfills.all().forEach(this::drop);
  }

  /** Cancels the runs of a backfill that has been dropped, or of all such for null. */
  public void cancelRunsOf(@Nullable String id) {
    cancelRuns(walks.begin(Walk.Kind.CANCEL_BACKFILL, requireNonNullElse(id, "")));
  }

  /** It leaves the runs of a backfill that someone has begun meanwhile. */
  public void cancelRuns(Walk walk) {
    List<String> underWay = backfills.all().stream().map(BackfillCursor::id).toList();
    walk.overUnfinishedRuns(
        run -> {
          String id = run.backfillId();
          if (id != null
              && (walk.subject().isEmpty() ? !underWay.contains(id) : walk.subject().equals(id))
              && !run.isStopping()) {
            machine.stop(run, RunState.CANCELLED, Cause.OPERATOR);
          }
        });
  }

  @Override
  public void ended(Run run) {
    backfills.noteEnd(run);
  }

  public Stream<Instant> slotsLeft(BackfillCursor backfill) {
    Version version = versions.current();
    return Stream.iterate(
            version.slotAfter(backfill.after()),
            slot -> slot.isPresent() && !slot.get().isAfter(backfill.to()),
            slot -> slot.flatMap(version::slotAfter))
        .map(Optional::orElseThrow);
  }

  /** A run that is stopping is taken for what it will be, and is rerun once it has ended. */
  public boolean needsRun(BackfillCursor backfill, Instant slot) {
    Run run = runs.ofSlot(slot).orElse(null);
    if (run == null) {
      return true;
    }
    RunState outcome = run.hasEnded() ? run.state() : run.verdict();
    return outcome != null
        && (backfill.reprocess() == Reprocess.ALL
            || (backfill.reprocess() == Reprocess.FAILED && outcome != RunState.SUCCESS));
  }

  boolean anyUnderWay() {
    return !backfills.isEmpty();
  }

  /** Returns false if it ran out of budget. */
  boolean feed() {
    for (BackfillCursor backfill : backfills.all()) {
      if (!feed(backfill)) {
        return false;
      }
    }
    return true;
  }

  private boolean feed(BackfillCursor backfill) {
    Version version = versions.current();
    statuses.dagChanged();
    // The look at the schedule before it may use up every step's budget, so it always takes one
    // slot.
    for (int passed = 0;
        passed == 0 || (passed < version.lookupsPerStep() && outbox.hasBudget());
        passed++) {
      Instant slot = slotsLeft(backfill).findFirst().orElse(null);
      if (slot == null) {
        if (!backfill.hasRunsUnderWay()) {
          drop(backfill);
        }
        return true;
      }
      Instant due = version.schedule().runAfter(slot);
      if (due.isAfter(now)) {
        position.checkBy(due);
        return true;
      }
      if (runs.ofSlot(slot).filter(run -> run.hasEnded() && run.isChanging()).isPresent()) {
        return true;
      }
      if (!needsRun(backfill, slot)) {
        backfill.pass(slot);
      } else if (runs.ofSlot(slot).filter(Run::isStopping).isEmpty()
          && backfill.hasRoom()
          && admission.hasRoomFor(slot)) {
        backfill.noteStart(run(backfill, PlannedSlot.of(version.schedule(), slot)));
      } else {
        return true;
      }
      settler.settle();
    }
    return false;
  }

  private Run run(BackfillCursor backfill, PlannedSlot slot) {
    Run run = runs.ofSlot(slot.logicalDate()).orElse(null);
    if (run == null || run.isArchived()) {
      RunType type = run == null ? RunType.BACKFILL : run.type();
      return machine.create(
          type, RunIds.of(type, slot.logicalDate()), slot, versions.current().dag.params());
    }
    reruns.reprocess(run, backfill.reprocess() == Reprocess.ALL);
    return run;
  }
}
