package dev.belfry.scheduler.engine.upkeep;

import dev.belfry.scheduler.engine.run.Forgetting;
import dev.belfry.scheduler.engine.state.CallbackLedger;
import dev.belfry.scheduler.engine.state.DagState;
import dev.belfry.scheduler.engine.state.Definitions;
import dev.belfry.scheduler.engine.state.PhaseSet;
import dev.belfry.scheduler.engine.state.Run;
import dev.belfry.scheduler.engine.state.Runs;
import dev.belfry.scheduler.engine.state.Versions;
import dev.belfry.scheduler.engine.task.Stops;
import java.time.Instant;

/** Brings the rows of an earlier release up to date, when their DAG first takes a step. */
public final class Migration {
  private final Instant expiry;
  private final DagState dag;
  private final Versions versions;
  private final Definitions definitions;
  private final Runs runs;
  private final CallbackLedger callbacks;
  private final Stops stops;
  private final Forgetting forgetting;

  public Migration(
      Instant expiry,
      DagState dag,
      Versions versions,
      Definitions definitions,
      Runs runs,
      CallbackLedger callbacks,
      Stops stops,
      Forgetting forgetting) {
    this.expiry = expiry;
    this.dag = dag;
    this.versions = versions;
    this.definitions = definitions;
    this.runs = runs;
    this.callbacks = callbacks;
    this.stops = stops;
    this.forgetting = forgetting;
  }

  public void run() {
    if (!dag.raiseFormat()) {
      return;
    }
    runs.running().forEach(this::migrate);
    callbacks.dropOldLettersAt(expiry);
    if (dag.hasVersion()) {
      versions.stored().forEach(number -> definitions.versionStored(number, null));
      definitions.inForceChanged();
    }
    if (dag.isDeleted()) {
      forgetting.dagDeleted();
    }
  }

  private void migrate(Run run) {
    stops.adopt(run);
    run.tasks()
        .in(PhaseSet.ACTIVE, PhaseSet.ASKING_POOL, PhaseSet.IN_POOL_LINE)
        .forEach(task -> task.permit().notePool());
    run.tasks().in(PhaseSet.ACTIVE).forEach(task -> task.enter(task.phase()));
    run.noteChange();
  }
}
