package dev.belfry.scheduler.engine;

import static java.util.Objects.requireNonNull;

import dev.belfry.events.Cause;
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
      Optional<TaskRun> task = step.attempts.runningOn(attempt, heartbeat.getWorker());
      if (task.isPresent()) {
        task.get().row().setCheckAt(step.now.plus(step.engine.settings.workerTimeout()));
      } else {
        step.stops.of(attempt, heartbeat.getWorker()).ifPresent(step.stops::heard);
        step.attempts.tell(attempt, heartbeat.getWorker(), GrantKind.STOP);
      }
    }
  }

  Instant graceEnd() {
    return step.upSince.plus(Durations.shorter(step.engine.settings.workerTimeout(), GRACE));
  }

  void check(Run run) {
    for (TaskRun task : watched(run)) {
      Instant due = requireNonNull(task.row().getCheckAt());
      if (due.isAfter(step.now)) {
        checkAt(task, due);

      } else if (task.state() == TaskState.QUEUED) {
        step.attempts.offerAgain(task);
        step.explanations.changed(run);
      } else if (graceEnd().isAfter(step.now)) {
        checkAt(task, graceEnd());
      } else {
        lose(task, "has been silent for " + Durations.format(step.engine.settings.workerTimeout()));
      }
    }
  }

  void workerJoined(WorkerId joined, boolean restarted) {
    step.stops.all().stream()
        .filter(stop -> isReplaced(stop.getWorker(), joined))
        .forEach(step.stops::end);
    for (Run run : step.runs.running()) {
      for (TaskRun task : watched(run)) {

        if (task.state() == TaskState.QUEUED) {
          // The worker may have died between taking the offer and claiming it.
          if (restarted || task.row().getOffers() == 0) {
            step.attempts.offerAgain(task);
          }
        } else if (isReplaced(requireNonNull(task.row().getWorker()), joined)) {
          lose(task, "was restarted");
        }
      }
    }
  }

  private static boolean isReplaced(WorkerId holder, WorkerId joined) {
    return holder.getName().equals(joined.getName()) && !holder.equals(joined);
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
    return run.tasks(run.set(TaskSet.ACTIVE));
  }
}
