package dev.belfry.scheduler.engine.upkeep;

import dev.belfry.scheduler.engine.run.Forgetting;
import dev.belfry.scheduler.engine.state.CallbackLedger;
import dev.belfry.scheduler.engine.state.DagState;
import dev.belfry.scheduler.engine.state.Definitions;
import dev.belfry.scheduler.engine.state.PhaseSet;
import dev.belfry.scheduler.engine.state.RunTimer;
import dev.belfry.scheduler.engine.state.TaskPhase;
import dev.belfry.scheduler.engine.state.TaskRun;
import dev.belfry.scheduler.engine.state.TimerSet;
import dev.belfry.scheduler.engine.state.Versions;
import dev.belfry.scheduler.engine.state.Walk;
import dev.belfry.scheduler.engine.state.Walks;
import dev.belfry.scheduler.engine.task.Stops;
import dev.belfry.scheduler.engine.task.TaskMachine;
import java.time.Instant;

/** Brings the rows of an earlier release up to date, when their DAG first takes a step. */
public final class Migration {
  private final Instant expiry;
  private final DagState dag;
  private final Versions versions;
  private final Definitions definitions;
  private final Instant now;
  private final CallbackLedger callbacks;
  private final Stops stops;
  private final Forgetting forgetting;
  private final Walks walks;
  private final TaskMachine machine;

  public Migration(
      Instant expiry,
      DagState dag,
      Versions versions,
      Definitions definitions,
      Instant now,
      CallbackLedger callbacks,
      Stops stops,
      Forgetting forgetting,
      Walks walks,
      TaskMachine machine) {
    this.expiry = expiry;
    this.dag = dag;
    this.versions = versions;
    this.definitions = definitions;
    this.now = now;
    this.callbacks = callbacks;
    this.stops = stops;
    this.forgetting = forgetting;
    this.walks = walks;
    this.machine = machine;
  }

  public void run() {
    if (!dag.raiseFormat()) {
      return;
    }
    migrateRuns(walks.begin(Walk.Kind.MIGRATE, ""));
    callbacks.dropOldLettersAt(expiry);
    if (dag.hasVersion()) {
      versions.stored().forEach(number -> definitions.versionStored(number, null));
      definitions.inForceChanged();
    }
    if (dag.isDeleted()) {
      forgetting.dagDeleted();
    }
  }

  /** A run that it has yet to reach works as it is, but its queued tasks are on no queue. */
  public void migrateRuns(Walk walk) {
    walk.overTasks(
        run -> {
          stops.adopt(run);
          run.noteChange();
          return run.tasks().indexes(PhaseSet.ACTIVE, PhaseSet.ASKING_POOL, PhaseSet.IN_POOL_LINE);
        },
        this::migrate);
  }

  private void migrate(TaskRun task) {
    task.permit().notePool();
    machine.reenterPhase(task);
    TimerSet<RunTimer> timers = task.run().timers();
    // The watchdog may have come by already, and seen no queued task.
    if (task.phase() == TaskPhase.QUEUED && timers.due(RunTimer.WATCHDOG) == null) {
      timers.set(RunTimer.WATCHDOG, now);
    }
  }
}
