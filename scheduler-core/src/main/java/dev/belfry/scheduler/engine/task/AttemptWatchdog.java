package dev.belfry.scheduler.engine.task;

import dev.belfry.events.Cause;
import dev.belfry.events.TaskState;
import dev.belfry.model.text.Durations;
import dev.belfry.protocol.AttemptId;
import dev.belfry.protocol.Heartbeat;
import dev.belfry.protocol.WorkerId;
import dev.belfry.scheduler.engine.output.Statuses;
import dev.belfry.scheduler.engine.state.Outbox;
import dev.belfry.scheduler.engine.state.PhaseSet;
import dev.belfry.scheduler.engine.state.Run;
import dev.belfry.scheduler.engine.state.RunTimer;
import dev.belfry.scheduler.engine.state.Runs;
import dev.belfry.scheduler.engine.state.TaskFlag;
import dev.belfry.scheduler.engine.state.TaskRun;
import dev.belfry.scheduler.engine.state.Walk;
import dev.belfry.scheduler.engine.state.Walks;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/**
 * Finds the attempts whose worker has gone. A heartbeat only moves a time in its task's row; one
 * timer serves a whole run.
 */
public final class AttemptWatchdog {
  /** A run with queued tasks is looked at this often, which also mends its entry in the queues. */
  private static final Duration QUEUED_CHECK = Duration.ofMinutes(5);

  private final Runs runs;
  private final Outbox outbox;
  private final Statuses statuses;
  private final TaskMachine machine;
  private final Retries retries;
  private final Stops stops;
  private final Leases leases;
  private final Walks walks;

  public AttemptWatchdog(
      Runs runs,
      Outbox outbox,
      Statuses statuses,
      TaskMachine machine,
      Retries retries,
      Stops stops,
      Leases leases,
      Walks walks) {
    this.runs = runs;
    this.outbox = outbox;
    this.statuses = statuses;
    this.machine = machine;
    this.retries = retries;
    this.stops = stops;
    this.leases = leases;
    this.walks = walks;
  }

  /** An attempt that its worker no longer lists runs out, however healthy that worker is. */
  public void heartbeat(Heartbeat heartbeat) {
    WorkerId worker = heartbeat.getWorker();
    for (AttemptId attempt : heartbeat.getAttempts()) {
      Optional<TaskRun> task = runs.taskRunning(attempt, worker);
      if (task.isPresent()) {
        task.get().attempt().extendWatch(leases.renewedEnd());
      } else {
        stops.heard(attempt, worker);
        outbox.tellToStop(worker, attempt);
      }
    }
  }

  public void check(Run run) {
    if (run.tasks().anyIn(PhaseSet.QUEUED)) {
      run.timers().setNoLaterThan(RunTimer.WATCHDOG, leases.now().plus(QUEUED_CHECK));
      statuses.changed(run);
    }
    run.tasks().flag(TaskFlag.UNCHECKED, run.tasks().running());
    checkFlagged(run);
  }

  /** A move to another version drops the flags, and then the round starts over. */
  public void goOn(Run run) {
    if (run.tasks().anyIn(TaskFlag.UNCHECKED)) {
      checkFlagged(run);
    } else {
      check(run);
    }
  }

  private void checkFlagged(Run run) {
    run.timers().cancel(RunTimer.WATCHDOG_GOES_ON);
    for (TaskRun task : run.tasks().in(TaskFlag.UNCHECKED)) {
      if (!outbox.hasBudget()) {
        run.timers().set(RunTimer.WATCHDOG_GOES_ON, leases.now());
        return;
      }
      task.unflag(TaskFlag.UNCHECKED);
      if (staysRunning(task)) {
        checkLease(task);
      }
    }
  }

  private void checkLease(TaskRun task) {
    Instant due = task.attempt().checkAt();
    if (due.isAfter(leases.now())) {
      task.attempt().watchUntil(due);
    } else {
      leases
          .graceEnd()
          .ifPresentOrElse(
              task.attempt()::watchUntil,
              () -> lose(task, "has been silent for " + Durations.format(leases.length())));
    }
  }

  public void workerJoined(WorkerId joined) {
    endStops(walks.afterRestart(Walk.Kind.END_STOPS, joined));
    loseAttempts(walks.afterRestart(Walk.Kind.LOSE_ATTEMPTS, joined));
  }

  public void endStops(Walk walk) {
    stops.endAllOn(walk, holder -> replaces(walk.worker(), holder));
  }

  public void loseAttempts(Walk walk) {
    walk.overTasks(
        run -> {
          // It may be the first worker of a queue, which `why` says that nobody serves.
          if (run.tasks().anyIn(PhaseSet.QUEUED)) {
            statuses.changed(run);
          }
          return run.tasks().running();
        },
        task -> {
          if (staysRunning(task) && replaces(walk.worker(), task.attempt().worker())) {
            lose(task, "was restarted");
          }
        });
  }

  private static boolean replaces(WorkerId joined, WorkerId holder) {
    return holder.getName().equals(joined.getName()) && !holder.equals(joined);
  }

  public void workerLeft(WorkerId worker, long unansweredFrom) {
    requeueGrants(walks.afterLeaving(worker, unansweredFrom));
  }

  /**
   * The worker has reported every attempt that it started, so these grants never reached it. They
   * cost no retry.
   */
  public void requeueGrants(Walk walk) {
    walk.overTasks(
        run -> run.tasks().running(),
        task -> {
          if (staysRunning(task)
              && task.attempt().worker().equals(walk.worker())
              && task.attempt().credit() >= walk.credit()) {
            machine.backOff(task, leases.now(), Duration.ZERO, Cause.LOST, null);
          }
        });
  }

  /** One that is about to be told to stop hands its lease to that stop. */
  private static boolean staysRunning(TaskRun task) {
    return task.state() == TaskState.RUNNING && !task.awaitsChange();
  }

  private void lose(TaskRun task, String what) {
    String worker = task.attempt().worker().getName();
    retries.attemptFailed(
        task,
        leases.now(),
        Cause.LOST,
        "the attempt is lost, because its worker " + worker + " " + what);
  }
}
