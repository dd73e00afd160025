package dev.belfry.scheduler.engine;

import static java.util.Objects.requireNonNull;

import dev.belfry.events.Cause;
import dev.belfry.events.RunState;
import dev.belfry.events.TaskState;
import dev.belfry.model.text.Durations;
import dev.belfry.protocol.AttemptId;
import dev.belfry.protocol.GrantKind;
import dev.belfry.protocol.Heartbeat;
import dev.belfry.protocol.WorkerId;
import dev.belfry.state.TimerKind;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * Finds the offers that nobody claimed and the attempts whose worker has gone. One timer serves a
 * whole run.
 */
final class Patrol {
  /**
   * After an outage workers may have been unable to report, so they get up to this long to do so.
   */
  private static final Duration GRACE = Duration.ofMinutes(1);

  private final Step step;

  Patrol(Step step) {
    this.step = step;
  }

  void checkAt(TaskRun task, Instant time) {
    task.row().setCheckAt(time);
    step.timers.setNoLaterThan(task.run().timers(), TimerKind.PATROL, time);
  }

  /** An attempt that a worker stops listing runs out, however healthy that worker is. */
  void heartbeat(Heartbeat heartbeat) {
    for (AttemptId attempt : heartbeat.getAttempts()) {
      Optional<TaskRun> task =
          step.attempts
              .heldBy(attempt, heartbeat.getWorker())
              .filter(found -> found.state() == TaskState.RUNNING);
      if (task.isPresent()) {
        task.get().row().setCheckAt(step.now.plus(step.engine.settings.workerTimeout()));
      } else {
        step.attempts.tell(attempt, heartbeat.getWorker(), GrantKind.STOP);
      }
    }
  }

  void check(Run run) {
    Duration timeout = step.engine.settings.workerTimeout();
    Instant graceEnd = step.upSince.plus(Durations.shorter(timeout, GRACE));
    for (TaskRun task : watched(run)) {
      Instant due = requireNonNull(task.row().getCheckAt());
      if (due.isAfter(step.now)) {
        checkAt(task, due);
      } else if (task.row().getStopping()) {
        step.attempts.stopped(task);
      } else if (task.state() == TaskState.QUEUED) {
        step.attempts.offerAgain(task);
        step.explanations.changed(run);
      } else if (graceEnd.isAfter(step.now)) {
        checkAt(task, graceEnd);
      } else {
        lose(task, "has been silent for " + Durations.format(timeout));
      }
    }
  }

  void workerJoined(WorkerId joined, boolean restarted) {
    for (Run run :
        step.runs
            .unfinished("")
            .filter(found -> found.is(RunState.RUNNING))
            .limit(step.dag.getRunningRuns())
            .toList()) {
      for (TaskRun task : watched(run)) {
        WorkerId holder = task.row().getWorker();
        if (task.state() == TaskState.QUEUED) {
          // The worker may have died between taking the offer and claiming it.
          if (restarted || task.row().getOffers() == 0) {
            step.attempts.offerAgain(task);
          }
        } else if (holder != null
            && holder.getName().equals(joined.getName())
            && !holder.equals(joined)) {
          if (task.row().getStopping()) {
            step.attempts.stopped(task);
          } else {
            lose(task, "was restarted");
          }
        }
      }
    }
  }

  private void lose(TaskRun task, String what) {
    step.tasks.failAttempt(
        task,
        step.now,
        Cause.LOST,
        "the attempt is lost, because its worker "
            + requireNonNull(task.row().getWorker()).getName()
            + " "
            + what);
  }

  private static List<TaskRun> watched(Run run) {
    return run.tasks(run.union(List.of(TaskSet.ACTIVE, TaskSet.STOPPING))).stream()
        .filter(
            task ->
                task.peek().getStopping()
                    || task.state() == TaskState.QUEUED
                    || task.state() == TaskState.RUNNING)
        .toList();
  }
}
