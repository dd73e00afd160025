package dev.belfry.scheduler.engine.waits;

import dev.belfry.events.RunType;
import dev.belfry.model.text.Times;
import dev.belfry.model.timetable.TimetableFault;
import dev.belfry.protocol.Watch;
import dev.belfry.protocol.WatchAnswer;
import dev.belfry.protocol.WatchState;
import dev.belfry.scheduler.engine.state.Archive;
import dev.belfry.scheduler.engine.state.DagState;
import dev.belfry.scheduler.engine.state.Run;
import dev.belfry.scheduler.engine.state.RunKey;
import dev.belfry.scheduler.engine.state.Runs;
import dev.belfry.scheduler.engine.state.SkipLedger;
import dev.belfry.scheduler.engine.state.SlotPosition;
import dev.belfry.scheduler.engine.state.StoredWatch;
import dev.belfry.scheduler.engine.state.Version;
import dev.belfry.scheduler.engine.state.Versions;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** Works out the answer to a watch, from this DAG's slots and runs. */
public final class WatchCheck {
  private static final int SLOTS_PER_STEP = 2000;
  private static final int RUNS_PER_STEP = 500;

  private final DagState dag;
  private final Versions versions;
  private final Runs runs;
  private final SlotPosition position;
  private final SkipLedger skips;
  private final Archive archive;

  public WatchCheck(
      DagState dag,
      Versions versions,
      Runs runs,
      SlotPosition position,
      SkipLedger skips,
      Archive archive) {
    this.dag = dag;
    this.versions = versions;
    this.runs = runs;
    this.position = position;
    this.skips = skips;
    this.archive = archive;
  }

  /** Empty if there are more slots or runs to look at than one step may. */
  Optional<WatchAnswer> answer(StoredWatch stored) {
    return find(stored)
        .map(
            found ->
                new WatchAnswer(
                    stored.watch().getTicket(),
                    found.state(),
                    found.reason(),
                    found.remedy(),
                    found.runId()));
  }

  private Optional<Finding> find(StoredWatch stored) {
    if (!dag.hasVersion()) {
      return Optional.of(Finding.waiting("there is no DAG " + dag.id(), null));
    }
    try {
      return versions.current().hasTimetable() ? ofSlots(stored) : ofNewestRun(stored);
    } catch (TimetableFault e) {
      return Optional.of(Finding.waiting(dag.id() + " is stopped: " + e.getMessage(), null));
    }
  }

  private Optional<Finding> ofNewestRun(StoredWatch stored) {
    Watch watch = stored.watch();
    Instant at = watch.getAt();
    Run newest = runs.newestBy(at).orElse(null);
    if (newest == null) {
      return Optional.of(
          Finding.waiting(
              dag.id() + " has no run by " + at,
              "belfry trigger " + dag.id() + " --logical-date " + at));
    }
    Instant date = newest.logicalDate();
    Instant before = date.minusMillis(watch.getSpanMs());
    Instant from = Times.later(before, stored.metThrough().orElse(before)).plusMillis(1);
    List<Run> earlier = runs.between(from, date, RUNS_PER_STEP);
    if (earlier.size() < RUNS_PER_STEP) {
      return Optional.of(ofRuns(watch, earlier).followedBy(ofRuns(watch, List.of(newest)), watch));
    }
    // Progress is noted by date, so all runs of the last date are taken together.
    Instant through =
        earlier.stream().map(Run::logicalDate).sorted().toList().get(RUNS_PER_STEP - 1);
    Finding found = ofRuns(watch, runs.between(from, through, Integer.MAX_VALUE));
    if (!found.isMet()) {
      return Optional.of(found.followedBy(ofRuns(watch, List.of(newest)), watch));
    }
    stored.noteMetThrough(through);
    return Optional.empty();
  }

  private Finding ofRuns(Watch watch, List<Run> inOrder) {
    return inOrder.stream()
        .map(run -> Finding.of(run, watch.getTaskId(), versions.current()))
        .reduce(Finding.MET, (first, later) -> first.followedBy(later, watch));
  }

  private Optional<Finding> ofSlots(StoredWatch stored) {
    Watch watch = stored.watch();
    Version version = versions.current();
    Instant newest =
        newestSlot(version, Times.earlier(watch.getAt(), version.endDate())).orElse(null);
    if (newest == null) {
      return Optional.of(Finding.MET);
    }
    Instant from = newest.minusMillis(watch.getSpanMs());
    Instant after = Times.later(from, stored.metThrough().orElse(from));
    Finding found = Finding.MET;
    for (int seen = 0; seen < SLOTS_PER_STEP; seen++) {
      Instant slot = version.schedule().next(after).filter(newest::isAfter).orElse(null);
      if (slot == null) {
        return Optional.of(found.followedBy(ofSlot(watch, newest), watch));
      }
      found = found.followedBy(ofSlot(watch, slot), watch);
      if (found.isMet()) {
        stored.noteMetThrough(slot);
      } else if (!watch.getFailFast() || found.state() != WatchState.WAITING) {
        return Optional.of(found);
      }
      after = slot;
    }
    return found.isMet() ? Optional.empty() : Optional.of(found);
  }

  /**
   * The schedule may have been edited, so that today's timetable names past slots which never
   * existed. For such times, the slots that count are those that the old timetable ran.
   */
  private Optional<Instant> newestSlot(Version version, Instant at) {
    Optional<Instant> slot = version.schedule().atOrBefore(at);
    Optional<Instant> ran =
        runs.before(RunKey.ofSlot(at.plusMillis(1)))
            .filter(run -> run.type() == RunType.SCHEDULED)
            .map(Run::logicalDate);
    boolean existed =
        slot.filter(
                time ->
                    time.isAfter(position.lowerBound(version))
                        || runs.ofSlot(time).isPresent()
                        || skips.isSkipped(time)
                        || archive.hasForgotten(time))
            .isPresent();
    return ran.filter(time -> !existed || time.isAfter(slot.orElseThrow())).or(() -> slot);
  }

  private Finding ofSlot(Watch watch, Instant slot) {
    Optional<Run> run = runs.ofSlot(slot);
    if (run.isPresent()) {
      return Finding.of(run.get(), watch.getTaskId(), versions.current());
    }
    String backfill = "belfry backfill " + dag.id() + " --from " + slot + " --to " + slot;
    if (skips.isSkipped(slot)) {
      return Finding.failed(dag.id() + " skipped its slot " + slot, backfill);
    }
    if (archive.hasForgotten(slot)) {
      return Finding.failed(
          "it is no longer known how " + dag.id() + " ran its slot " + slot,
          backfill + " --reprocess all");
    }
    if (!slot.isAfter(position.lowerBound(versions.current()))) {
      return Finding.MET;
    }
    return dag.isDeleted()
        ? Finding.waiting(dag.id() + " has been deleted", null)
        : Finding.waiting(
            dag.id() + " has no run yet for its slot " + slot,
            dag.isPaused() ? "belfry resume " + dag.id() : null);
  }
}
