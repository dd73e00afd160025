package dev.belfry.scheduler.engine.task;

import dev.belfry.events.Cause;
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
import dev.belfry.scheduler.engine.state.TaskRun;
import java.time.Duration;
import java.time.Instant;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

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

  public AttemptWatchdog(
      Runs runs,
      Outbox outbox,
      Statuses statuses,
      TaskMachine machine,
      Retries retries,
      Stops stops,
      Leases leases) {
    this.runs = runs;
    this.outbox = outbox;
    this.statuses = statuses;
    this.machine = machine;
    this.retries = retries;
    this.stops = stops;
    this.leases = leases;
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
    for (TaskRun task : runningIn(run)) {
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
  }

  public void workerJoined(WorkerId joined) {
    Predicate<WorkerId> isReplaced =
        holder -> holder.getName().equals(joined.getName()) && !holder.equals(joined);
    stops.endAllOn(isReplaced);
    for (Run run : runs.running()) {
      if (run.tasks().anyIn(PhaseSet.QUEUED)) {
        statuses.changed(run);
      }
      for (TaskRun task : runningIn(run)) {
        if (isReplaced.test(task.attempt().worker())) {
          lose(task, "was restarted");
        }
      }
    }
  }

  /**
   * It has reported every attempt that it started, so these grants never reached it. They cost no
   * retry.
   */
  public void workerLeft(WorkerId worker, long unansweredFrom) {
    for (Run run : runs.running()) {
      for (TaskRun task : runningIn(run)) {
        if (task.attempt().worker().equals(worker) && task.attempt().credit() >= unansweredFrom) {
          machine.backOff(task, leases.now(), Duration.ZERO, Cause.LOST, null);
        }
      }
    }
  }

  private static List<TaskRun> runningIn(Run run) {
    BitSet running = run.tasks().indexes(PhaseSet.ACTIVE);
    running.andNot(run.tasks().indexes(PhaseSet.QUEUED));
    return run.tasks().among(running);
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
