package dev.belfry.scheduler.engine;

import dev.belfry.events.Cause;
import dev.belfry.events.RunState;
import dev.belfry.scheduler.engine.state.DagStore;
import dev.belfry.scheduler.engine.state.DagTimer;
import dev.belfry.scheduler.engine.state.EntryTimer;
import dev.belfry.scheduler.engine.state.Run;
import dev.belfry.scheduler.engine.state.RunTimer;
import dev.belfry.scheduler.engine.state.TaskRun;
import dev.belfry.scheduler.engine.state.TaskTimer;
import dev.belfry.scheduler.engine.state.Timer;
import java.time.Instant;

/** Takes each timer that fires to the class that acts on it. */
final class DagTimers implements Timer.Handler {
  private final DagStore store;
  private final Rules rules;
  private final HeldMessages held;

  DagTimers(DagStore store, Rules rules, HeldMessages held) {
    this.store = store;
    this.rules = rules;
    this.held = held;
  }

  @Override
  public void fire(DagTimer timer) {
    switch (timer) {
      case ADMIT -> rules.runQueue.reconsider();
      case APPLY_HELD -> held.applyOthers();
      case CANCEL_DOOMED -> rules.switches.cancelDoomed();
      case FORGET -> rules.forgetting.forgetDeletedDag();
      case PUBLISH_STATUS -> rules.statuses.publishDag();
      case SLOT_DEADLINE -> rules.slotDeadlines.raiseDue();
    }
  }

  @Override
  public void fire(RunTimer timer, Run run, Instant due) {
    switch (timer) {
      case ADVANCE -> run.noteChange();
      case ARCHIVE -> rules.retention.archive(run);
      case DEADLINE -> rules.deadlines.miss(run);
      case FORECAST -> rules.forecasts.predict(run);
      case LONG_RUNNING -> rules.longRuns.warn(run);
      case PUBLISH_STATUS -> rules.statuses.publish(run);
      case SLA -> rules.slas.miss(run, due);
      case TIMEOUT -> rules.runMachine.stop(run, RunState.FAILED, Cause.TIMEOUT);
      case WATCHDOG -> rules.watchdog.check(run);
    }
  }

  @Override
  public void fire(TaskTimer timer, TaskRun task, Instant due) {
    switch (timer) {
      case DEADLINE -> rules.deadlines.miss(task);
      case RETRY -> rules.taskMachine.retry(task);
      case SLA -> rules.slas.miss(task, due);
      case WAIT_TIMEOUT -> rules.outgoingWaits.timeOut(task);
    }
  }

  @Override
  public void fire(EntryTimer timer, String subject) {
    switch (timer) {
      case CALLBACK -> rules.callbackRetries.due(subject);
      case DROP_OLD_LETTERS -> store.callbacks.dropOldLetters(subject, store.now);
      case FORGET_ANSWER -> store.answers.forget(subject);
      case REVIEW_WATCH -> rules.incomingWaits.resume(subject);
      case STOP_LEASE -> rules.stops.leaseEnded(subject);
    }
  }
}
