package dev.belfry.scheduler.engine.operator;

import dev.belfry.events.Cause;
import dev.belfry.events.DagChange;
import dev.belfry.events.RunState;
import dev.belfry.scheduler.engine.output.StateEvents;
import dev.belfry.scheduler.engine.output.Statuses;
import dev.belfry.scheduler.engine.run.Forgetting;
import dev.belfry.scheduler.engine.run.RunMachine;
import dev.belfry.scheduler.engine.schedule.Backfills;
import dev.belfry.scheduler.engine.schedule.Slots;
import dev.belfry.scheduler.engine.state.DagState;
import dev.belfry.scheduler.engine.state.DagTimer;
import dev.belfry.scheduler.engine.state.Definitions;
import dev.belfry.scheduler.engine.state.Outbox;
import dev.belfry.scheduler.engine.state.Places;
import dev.belfry.scheduler.engine.state.Run;
import dev.belfry.scheduler.engine.state.Runs;
import dev.belfry.scheduler.engine.state.Versions;
import dev.belfry.scheduler.engine.waits.Followers;
import dev.belfry.scheduler.engine.waits.IncomingWaits;
import dev.belfry.text.Spelling;
import java.time.Instant;
import java.util.Iterator;
import java.util.List;

/** Pauses, resumes and deletes a DAG. */
public final class DagSwitches {
  private final Instant now;
  private final DagState dag;
  private final Versions versions;
  private final Definitions definitions;
  private final Runs runs;
  private final Places places;
  private final Outbox outbox;
  private final StateEvents events;
  private final Statuses statuses;
  private final RunMachine machine;
  private final Forgetting forgetting;
  private final Slots slots;
  private final Backfills backfills;
  private final Followers followers;
  private final IncomingWaits incoming;

  public DagSwitches(
      Instant now,
      DagState dag,
      Versions versions,
      Definitions definitions,
      Runs runs,
      Places places,
      Outbox outbox,
      StateEvents events,
      Statuses statuses,
      RunMachine machine,
      Forgetting forgetting,
      Slots slots,
      Backfills backfills,
      Followers followers,
      IncomingWaits incoming) {
    this.now = now;
    this.dag = dag;
    this.versions = versions;
    this.definitions = definitions;
    this.runs = runs;
    this.places = places;
    this.outbox = outbox;
    this.events = events;
    this.statuses = statuses;
    this.machine = machine;
    this.forgetting = forgetting;
    this.slots = slots;
    this.backfills = backfills;
    this.followers = followers;
    this.incoming = incoming;
  }

  Answer pause(Instant sentAt) {
    if (dag.isPausedOnlyByFault()) {
      dag.pause();
      return Answer.applied(
          "paused", "pause", dag.id() + ", so that a new version does not resume it");
    }
    if (dag.isPaused()) {
      return Answer.unchanged(dag.id() + " is already paused");
    }
    slots.suspend(sentAt);
    dag.pause();
    announce(DagChange.PAUSED, List.of());
    return Answer.applied("paused", "pause", dag.id());
  }

  Answer resume(Instant sentAt) {
    if (!dag.isPaused()) {
      return Answer.unchanged(dag.id() + " is not paused");
    }
    dag.resume();
    announce(DagChange.RESUMED, List.of());
    slots.resume(sentAt);
    followers.triggerIfComplete();
    return Answer.applied("resumed", "resume", dag.id());
  }

  /**
   * Pauses a DAG that cannot be scheduled. Resuming it, or publishing a new version, tries again.
   */
  public void pauseFor(String fault) {
    if (dag.fault() == null && dag.hasVersion()) {
      dag.pauseFor(fault);
      announce(DagChange.PAUSED, List.of(fault));
    }
  }

  Answer delete(Instant sentAt) {
    if (!dag.isPublished()) {
      return Answer.unchanged("there is no DAG " + dag.id());
    }
    int unfinished = places.queued() + places.parked() + places.running();
    slots.suspend(sentAt);
    dag.delete();
    dag.doomRuns();
    announce(DagChange.DELETED, List.of());
    followers.follow(versions.current().scheduling().after(), List.of());
    backfills.dropAll();
    forgetting.dagDeleted();
    cancelDoomed();
    incoming.reviewAll();
    String count = Spelling.count(unfinished, "run");
    return Answer.inSentences(
            "deleted " + dag.id() + (unfinished == 0 ? "" : " and cancelled " + count),
            "delete " + dag.id() + (unfinished == 0 ? "" : " and cancel " + count))
        .restingOn(dag.version(), unfinished > 0);
  }

  /** Thousands of runs may be queued, so it goes on in later steps. */
  public void cancelDoomed() {
    Iterator<Run> doomed =
        runs.unfinished().filter(run -> run.isDoomed() && !run.isStopping()).iterator();
    while (doomed.hasNext()) {
      if (!outbox.hasBudget()) {
        dag.timers().set(DagTimer.CANCEL_DOOMED, now);
        return;
      }
      machine.stop(doomed.next(), RunState.CANCELLED, Cause.OPERATOR);
    }
  }

  /** Tells of a change on the three topics that show a DAG's condition. */
  public void announce(DagChange change, List<String> errors) {
    events.dagChanged(change, null, errors);
    definitions.inForceChanged();
    statuses.publishDag();
  }
}
