package dev.belfry.scheduler.engine.task;

import dev.belfry.events.TaskState;
import dev.belfry.protocol.AttemptId;
import dev.belfry.protocol.WorkerId;
import dev.belfry.scheduler.engine.state.EntryTimer;
import dev.belfry.scheduler.engine.state.Outbox;
import dev.belfry.scheduler.engine.state.Run;
import dev.belfry.scheduler.engine.state.Runs;
import dev.belfry.scheduler.engine.state.Stop;
import dev.belfry.scheduler.engine.state.StopList;
import dev.belfry.scheduler.engine.state.TaskFlag;
import dev.belfry.scheduler.engine.state.TaskRun;
import dev.belfry.scheduler.engine.state.Walk;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * Attempts that have been told to stop. Each keeps its pool's permit, and holds back what must not
 * run beside it, until its worker confirms or its lease runs out.
 */
public final class Stops {
  private final StopList stops;
  private final Runs runs;
  private final Outbox outbox;
  private final Leases leases;

  public Stops(StopList stops, Runs runs, Outbox outbox, Leases leases) {
    this.stops = stops;
    this.runs = runs;
    this.outbox = outbox;
    this.leases = leases;
  }

  void stopIfRunning(TaskRun task) {
    if (task.state() == TaskState.RUNNING) {
      adopt(task.run());
      outbox.tellToStop(task.attempt().worker(), task.attempt().id());
      stops.add(task, task.attempt().checkAt());
    }
  }

  void flagIfStopping(TaskRun task) {
    if (stops.of(task.run(), task.id()).isPresent()) {
      task.flag(TaskFlag.STOPPING);
    }
  }

  /** Takes over the stops that an earlier release noted in this run. */
  public void adopt(Run run) {
    stops.adopt(run, leases.length());
  }

  /** Its worker still lists it. */
  void heard(AttemptId attempt, WorkerId worker) {
    stops.of(attempt, worker).ifPresent(this::renew);
  }

  public void renewAll(Walk walk) {
    stops.walk(walk, this::renew);
  }

  private void renew(Stop stop) {
    stop.timers().set(EntryTimer.STOP_LEASE, leases.renewedEnd());
  }

  public void leaseEnded(String subject) {
    Stop stop = stops.get(subject);
    leases
        .graceEnd()
        .ifPresentOrElse(end -> stop.timers().set(EntryTimer.STOP_LEASE, end), () -> end(stop));
  }

  /** Returns the task, if that attempt was stopping and the run's version still has the task. */
  Optional<TaskRun> confirm(AttemptId attempt, WorkerId worker) {
    return stops.of(attempt, worker).flatMap(this::end);
  }

  void endAllOn(Walk walk, Predicate<WorkerId> isGone) {
    stops.walk(
        walk,
        stop -> {
          if (isGone.test(stop.worker())) {
            end(stop);
          }
        });
  }

  private Optional<TaskRun> end(Stop stop) {
    stops.remove(stop);
    Run run = runs.get(stop.runKey());
    run.noteChange();
    Optional<TaskRun> task = run.tasks().withId(stop.attempt().getTaskId());
    task.ifPresent(found -> found.unflag(TaskFlag.STOPPING));
    return task;
  }
}
