package dev.belfry.scheduler.engine.run;

import dev.belfry.events.RunState;
import dev.belfry.scheduler.engine.state.DagState;
import dev.belfry.scheduler.engine.state.Run;
import dev.belfry.scheduler.engine.state.RunTimer;
import dev.belfry.scheduler.engine.state.Runs;
import dev.belfry.scheduler.engine.state.StopList;
import dev.belfry.scheduler.engine.state.Version;
import dev.belfry.scheduler.engine.state.Versions;
import java.time.Instant;
import java.util.Optional;

/**
 * Archives a run once it ended {@code runs.retention} ago, unless something still needs its tasks.
 */
public final class Retention implements RunObserver {
  private static final int MAX_DELETED_PER_STEP = 1000;

  private final Instant expiry;
  private final DagState dag;
  private final Versions versions;
  private final Runs runs;
  private final StopList stops;
  private final RunMachine machine;
  private final Forgetting forgetting;
  private final RunQueue queue;
  private final Instant now;

  public Retention(
      Instant expiry,
      DagState dag,
      Versions versions,
      Runs runs,
      StopList stops,
      RunMachine machine,
      Forgetting forgetting,
      RunQueue queue,
      Instant now) {
    this.expiry = expiry;
    this.dag = dag;
    this.versions = versions;
    this.runs = runs;
    this.stops = stops;
    this.machine = machine;
    this.forgetting = forgetting;
    this.queue = queue;
    this.now = now;
  }

  @Override
  public void ended(Run run) {
    run.timers().set(RunTimer.ARCHIVE, expiry);
  }

  public void archive(Run run) {
    if (run.isArchived()) {
      deleteTasks(run);
      // A backfill may be waiting to replace it.
      queue.reconsider();
      return;
    }
    boolean awaitsDeadline =
        run.tasks().anyAwaitsDeadline() || run.timers().due(RunTimer.DEADLINE) != null;
    if (awaitsDeadline || run.isChanging() || mayBeWaitedOn(run) || stops.anyIn(run)) {
      run.timers().set(RunTimer.ARCHIVE, expiry);
    } else {
      machine.archive(run);
      deleteTasks(run);
      forgetting.archived(run);
    }
  }

  private void deleteTasks(Run run) {
    if (!run.tasks().deleteRows(MAX_DELETED_PER_STEP)) {
      run.timers().set(RunTimer.ARCHIVE, now);
    }
  }

  /**
   * Success says all that the next run could ask. After anything else, it matters which tasks
   * failed.
   */
  private boolean mayBeWaitedOn(Run run) {
    if (run.is(RunState.SUCCESS) || dag.isDeleted()) {
      return false;
    }
    Optional<Run> next = runs.after(run.key());
    Version later =
        next.filter(found -> !found.isArchived()).map(Run::version).orElse(versions.current());
    boolean looksBack =
        !later.lookingAtPreviousRun.isEmpty() || later.dag.concurrency().dependsOnPreviousRun();
    return looksBack && next.filter(Run::hasEnded).isEmpty();
  }
}
