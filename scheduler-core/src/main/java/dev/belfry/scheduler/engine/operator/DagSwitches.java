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
import dev.belfry.scheduler.engine.state.Definitions;
import dev.belfry.scheduler.engine.state.Places;
import dev.belfry.scheduler.engine.state.QueuedTasks;
import dev.belfry.scheduler.engine.state.Versions;
import dev.belfry.scheduler.engine.state.Walk;
import dev.belfry.scheduler.engine.state.Walks;
import dev.belfry.scheduler.engine.waits.Followers;
import dev.belfry.scheduler.engine.waits.IncomingWaits;
import dev.belfry.scheduler.engine.waits.PoolWithdrawals;
import dev.belfry.text.Spelling;
import java.time.Instant;
import java.util.List;

/** Pauses, resumes and deletes a DAG. */
public final class DagSwitches {

  private final DagState dag;
  private final Versions versions;
  private final Definitions definitions;

  private final Places places;

  private final StateEvents events;
  private final Statuses statuses;
  private final RunMachine machine;
  private final Forgetting forgetting;
  private final Slots slots;
  private final Backfills backfills;
  private final Followers followers;
  private final IncomingWaits incoming;
  private final Walks walks;
  private final QueuedTasks queued;
  private final PoolWithdrawals pools;

  public DagSwitches(
      DagState dag,
      Versions versions,
      Definitions definitions,
      Places places,
      StateEvents events,
      Statuses statuses,
      RunMachine machine,
      Forgetting forgetting,
      Slots slots,
      Backfills backfills,
      Followers followers,
      IncomingWaits incoming,
      Walks walks,
      QueuedTasks queued,
      PoolWithdrawals pools) {

    this.dag = dag;
    this.versions = versions;
    this.definitions = definitions;

    this.places = places;

    this.events = events;
    this.statuses = statuses;
    this.machine = machine;
    this.forgetting = forgetting;
    this.slots = slots;
    this.backfills = backfills;
    this.followers = followers;
    this.incoming = incoming;
    this.walks = walks;
    this.queued = queued;
    this.pools = pools;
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
    if (places.running() > 0) {
      queued.dropAll();
      pools.withdrawAll();
    }
    cancelDoomed();
    incoming.reviewAll();
    String count = Spelling.count(unfinished, "run");
    return Answer.inSentences(
            "deleted " + dag.id() + (unfinished == 0 ? "" : " and cancelled " + count),
            "delete " + dag.id() + (unfinished == 0 ? "" : " and cancel " + count))
        .restingOn(dag.version(), unfinished > 0);
  }

  public void cancelDoomed() {
    cancelDoomed(walks.begin(Walk.Kind.CANCEL_DOOMED, ""));
  }

  public void cancelDoomed(Walk walk) {
    walk.overUnfinishedRuns(
        run -> {
          if (run.isDoomed()) {
            pools.askAgainForTeardowns(run);
            if (!run.isStopping()) {
              machine.stop(run, RunState.CANCELLED, Cause.OPERATOR);
            }
          }
        });
  }

  /** Tells of a change on the three topics that show a DAG's condition. */
  public void announce(DagChange change, List<String> errors) {
    events.dagChanged(change, null, errors);
    definitions.inForceChanged();
    statuses.publishDag();
  }
}
