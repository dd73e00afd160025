package dev.belfry.scheduler.engine.task;

import dev.belfry.events.Cause;
import dev.belfry.events.TaskState;
import dev.belfry.model.text.Durations;
import dev.belfry.protocol.AttemptId;
import dev.belfry.protocol.GrantKind;
import dev.belfry.protocol.Heartbeat;
import dev.belfry.protocol.WorkerId;
import dev.belfry.scheduler.engine.output.Statuses;
import dev.belfry.scheduler.engine.state.Outbox;
import dev.belfry.scheduler.engine.state.PhaseSet;
import dev.belfry.scheduler.engine.state.Run;
import dev.belfry.scheduler.engine.state.Runs;
import dev.belfry.scheduler.engine.state.TaskRun;
import java.time.Instant;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * Finds the offers that nobody claimed, and the attempts whose worker has gone. A heartbeat only
 * moves a time in its task's row; one timer serves a whole run.
 */
public final class AttemptWatchdog {
  private final Runs runs;
  private final Outbox outbox;
  private final Statuses statuses;
  private final Offers offers;
  private final Retries retries;
  private final Stops stops;
  private final Leases leases;

  public AttemptWatchdog(
      Runs runs,
      Outbox outbox,
      Statuses statuses,
      Offers offers,
      Retries retries,
      Stops stops,
      Leases leases) {
    this.runs = runs;
    this.outbox = outbox;
    this.statuses = statuses;
    this.offers = offers;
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
        outbox.tell(worker, GrantKind.STOP, attempt);
      }
    }
  }

  public void check(Run run) {
    for (TaskRun task : run.tasks().in(PhaseSet.ACTIVE)) {
      Instant due = task.attempt().checkAt();
      if (due.isAfter(leases.now())) {
        task.attempt().watchUntil(due);
      } else if (task.state() == TaskState.QUEUED) {
        offers.offer(task);
        statuses.changed(run);
      } else {
        leases
            .graceEnd()
            .ifPresentOrElse(
                task.attempt()::watchUntil,
                () -> lose(task, "has been silent for " + Durations.format(leases.length())));
      }
    }
  }

  public void workerJoined(WorkerId joined, boolean restarted) {
    Predicate<WorkerId> isReplaced =
        holder -> holder.getName().equals(joined.getName()) && !holder.equals(joined);
    stops.endAllOn(isReplaced);
    for (Run run : runs.running()) {
      for (TaskRun task : run.tasks().in(PhaseSet.ACTIVE)) {
        if (task.state() == TaskState.QUEUED) {
          // The worker may have died between taking the offer and claiming it.
          if (restarted || task.attempt().offers() == 0) {
            offers.offer(task);
          }
        } else if (isReplaced.test(task.attempt().worker())) {
          lose(task, "was restarted");
        }
      }
    }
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
