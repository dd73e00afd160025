package dev.belfry.scheduler.engine.run;

import dev.belfry.scheduler.engine.state.Archive;
import dev.belfry.scheduler.engine.state.BackfillList;
import dev.belfry.scheduler.engine.state.Baselines;
import dev.belfry.scheduler.engine.state.Chain;
import dev.belfry.scheduler.engine.state.DagState;
import dev.belfry.scheduler.engine.state.DagTimer;
import dev.belfry.scheduler.engine.state.Definitions;
import dev.belfry.scheduler.engine.state.Run;
import dev.belfry.scheduler.engine.state.Runs;
import dev.belfry.scheduler.engine.state.SlotPosition;
import dev.belfry.scheduler.engine.state.Versions;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;

/**
 * Bounds the archive. It keeps the newest runs of each chain, and none of a DAG deleted long ago.
 */
public final class Forgetting {
  public static final int MAX_KEPT = 10_000;
  private static final int MAX_PER_STEP = 200;

  private final Instant now;
  private final Instant expiry;
  private final DagState dag;
  private final Versions versions;
  private final Definitions definitions;
  private final Runs runs;
  private final Archive archive;
  private final SlotPosition slots;
  private final BackfillList backfills;
  private final Baselines baselines;

  public Forgetting(
      Instant now,
      Instant expiry,
      DagState dag,
      Versions versions,
      Definitions definitions,
      Runs runs,
      Archive archive,
      SlotPosition slots,
      BackfillList backfills,
      Baselines baselines) {
    this.now = now;
    this.expiry = expiry;
    this.dag = dag;
    this.versions = versions;
    this.definitions = definitions;
    this.runs = runs;
    this.archive = archive;
    this.slots = slots;
    this.backfills = backfills;
    this.baselines = baselines;
  }

  void archived(Run run) {
    long excess = archive.add(run) - MAX_KEPT;
    // A backfill that is under way would run the forgotten slots ahead of it once more.
    if (excess > 0 && backfills.isEmpty()) {
      runs.oldest(run.key().chain(), (int) Math.min(excess + 2, MAX_PER_STEP)).stream()
          .filter(this::isBeyondUse)
          .limit(excess)
          .forEach(this::forget);
    }
  }

  public void dagDeleted() {
    dag.timers().set(DagTimer.FORGET, expiry);
  }

  public void dagPublished() {
    dag.timers().cancel(DagTimer.FORGET);
  }

  /**
   * Someone may publish a DAG of the same id, which must go on with its sequence and its slots. So
   * the head row and the last version stay.
   */
  public void forgetDeletedDag() {
    List<Run> oldest =
        Stream.of(Chain.values())
            .flatMap(chain -> runs.oldest(chain, MAX_PER_STEP).stream())
            .toList();
    List<Run> archived = oldest.stream().filter(Forgetting::isOnlyItsRow).toList();
    archived.forEach(this::forget);
    if (!archived.isEmpty()) {
      dag.timers().set(DagTimer.FORGET, now);
    } else if (!oldest.isEmpty()) {
      dagDeleted();
    } else {
      baselines.dropAll();
      definitions.versionDropped(dag.version());
    }
  }

  /**
   * The next run may ask how this one ended, and the schedule passes over a slot only if it has a
   * run.
   */
  private boolean isBeyondUse(Run run) {
    return isOnlyItsRow(run)
        && runs.after(run.key()).filter(Run::isArchived).isPresent()
        && !(hasSlot(run) && versions.current().hasTimetable() && isAheadOfSchedule(run));
  }

  private void forget(Run run) {
    archive.remove(run);
    if (hasSlot(run) && !isAheadOfSchedule(run)) {
      archive.forget(run.logicalDate());
    }
  }

  private static boolean isOnlyItsRow(Run run) {
    return run.isArchived() && !run.isChanging();
  }

  private static boolean hasSlot(Run run) {
    return run.key().chain() == Chain.SLOTS;
  }

  private boolean isAheadOfSchedule(Run run) {
    return run.logicalDate().isAfter(slots.lowerBound(versions.current()));
  }
}
