package dev.belfry.scheduler.engine;

import dev.belfry.events.Cause;
import dev.belfry.events.RunState;
import dev.belfry.scheduler.engine.state.DagStore;
import dev.belfry.scheduler.engine.state.DagTimer;
import dev.belfry.scheduler.engine.state.EntryTimer;
import dev.belfry.scheduler.engine.state.Run;
import dev.belfry.scheduler.engine.state.RunTimer;
import dev.belfry.scheduler.engine.state.TaskFlag;
import dev.belfry.scheduler.engine.state.TaskRun;
import dev.belfry.scheduler.engine.state.TaskTimer;
import dev.belfry.scheduler.engine.state.Timer;
import dev.belfry.scheduler.engine.state.Walk;
import java.time.Instant;
import java.util.EnumSet;
import java.util.Set;

/** Takes each timer that fires to the class that acts on it. */
final class DagTimers implements Timer.Handler {
  private static final Set<RunTimer> JUDGING =
      EnumSet.of(RunTimer.SLA, RunTimer.DEADLINE, RunTimer.TIMEOUT);

  private final DagStore store;
  private final Wiring parts;
  private final HeldMessages held;

  DagTimers(DagStore store, Wiring parts, HeldMessages held) {
    this.store = store;
    this.parts = parts;
    this.held = held;
  }

  @Override
  public void fire(DagTimer timer) {
    switch (timer) {
      case ADMIT -> parts.runQueue.reconsider();
      case APPLY_HELD -> held.applyOthers();
      case CANCEL_DOOMED -> parts.switches.cancelDoomed();
      case WALK -> store.walks.goOn(this::goOn);
      case FORGET -> parts.forgetting.forgetDeletedDag();
      case PUBLISH_STATUS -> parts.statuses.publishDag();
      case SLOT_DEADLINE -> parts.slotDeadlines.raiseDue();
    }
  }

  @Override
  public void fire(RunTimer timer, Run run, Instant due) {
    if (JUDGING.contains(timer) && hasOutcomesToDraw(run)) {
      run.timers().set(timer, due);
      run.noteChange();
      return;
    }
    switch (timer) {
      case ADVANCE -> run.noteChange();
      case ARCHIVE -> parts.retention.archive(run);
      case DEADLINE -> parts.deadlines.miss(run);
      case FORECAST -> parts.forecasts.predict(run);
      case LONG_RUNNING -> parts.longRuns.warn(run);
      case PUBLISH_STATUS -> {
        parts.statuses.publish(run);
        parts.poolBacklogs.report(run);
      }
      case SLA -> parts.slas.miss(run, due);
      case TIMEOUT -> parts.runMachine.stop(run, RunState.FAILED, Cause.TIMEOUT);
      case WATCHDOG -> parts.watchdog.check(run);
      case WATCHDOG_GOES_ON -> parts.watchdog.goOn(run);
    }
  }

  @Override
  public void fire(TaskTimer timer, TaskRun task, Instant due) {
    if (task.awaitsChange() || (timer == TaskTimer.DEADLINE && hasOutcomesToDraw(task.run()))) {
      // What is under way decides whether the timer still counts.
      task.timers().set(timer, due);
      parts.bulk.catchUp(task);
      task.run().noteChange();
      return;
    }
    switch (timer) {
      case DEADLINE -> parts.deadlines.miss(task);
      case RETRY -> parts.taskMachine.retry(task);
      case SLA -> parts.slas.miss(task, due);
      case WAIT_TIMEOUT -> parts.outgoingWaits.timeOut(task);
    }
  }

  @Override
  public void fire(EntryTimer timer, String subject) {
    switch (timer) {
      case CALLBACK -> parts.callbackRetries.due(subject);
      case DROP_OLD_LETTERS -> store.callbacks.dropOldLetters(subject, store.now);
      case FORGET_ANSWER -> store.answers.forget(subject);
      case REVIEW_WATCH -> parts.incomingWaits.resume(subject);
      case STOP_LEASE -> parts.stops.leaseEnded(subject);
    }
  }

  /**
   * After an outage, what follows from a result may take several steps, and yet have been in time.
   */
  private static boolean hasOutcomesToDraw(Run run) {
    return run.is(RunState.RUNNING)
        && run.timers().due(RunTimer.ADVANCE) != null
        && run.tasks().anyIn(TaskFlag.UNREVIEWED);
  }

  private void goOn(Walk walk) {
    switch (walk.kind()) {
      case CANCEL_BACKFILL -> parts.backfills.cancelRuns(walk);
      case CANCEL_DOOMED -> parts.switches.cancelDoomed(walk);
      case END_STOPS -> parts.watchdog.endStops(walk);
      case LOSE_ATTEMPTS -> parts.watchdog.loseAttempts(walk);
      case MIGRATE -> parts.migration().migrateRuns(walk);
      case PICK_UP_TASKS -> parts.comeback().pickUpTasks(walk);
      case RENEW_STOPS -> parts.stops.renewAll(walk);
      case REQUEUE_GRANTS -> parts.watchdog.requeueGrants(walk);
      case REVIEW_WATCHES -> parts.incomingWaits.reviewAll(walk);
      case TELL_FOLLOWERS -> parts.followers.tell(walk);
    }
  }
}
