package dev.belfry.scheduler.engine;

import dev.belfry.events.Cause;
import dev.belfry.events.DagChange;
import dev.belfry.events.TaskState;
import java.time.Duration;
import java.util.List;

/**
 * Lets a DAG that was set aside go on. If what was wrong still is, the step fails and nothing has
 * changed.
 */
record Comeback(Step step) {
  void run() {
    step.versions.stored().forEach(step.versions::get);
    step.dag.setSetAside(null);
    step.dag.setSuspendedUntil(null);
    step.catchUp();
    step.publishing.announce(
        step.dag.getPaused() ? DagChange.PAUSED : DagChange.RESUMED, List.of());
    step.stops.all().forEach(step.stops::heard);
    for (Run run : step.runs.running()) {
      run.tasks(run.union(List.of(TaskSet.ACTIVE, TaskSet.ASKING_POOL, TaskSet.IN_POOL_LINE)))
          .forEach(this::pickUp);
      step.touch(run);
    }
    step.held.applyResults();
  }

  /** Heartbeats went unread meanwhile, and the pools have had their slots back. */
  private void pickUp(TaskRun task) {
    if (task.state() == TaskState.RUNNING) {
      step.patrol.checkAt(task, step.now.plus(step.engine.settings.workerTimeout()));
    } else if (task.state() != TaskState.QUEUED) {
      step.poolTickets.release(task);
      task.addTo(TaskSet.READY);
    } else if (task.peek().getPoolTicket() != null) {
      step.tasks.tryAgain(task, step.now, Duration.ZERO, Cause.LOST, null);
    } else {
      step.patrol.checkAt(task, step.now);
    }
  }
}
