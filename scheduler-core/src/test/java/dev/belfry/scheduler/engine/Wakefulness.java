package dev.belfry.scheduler.engine;

import dev.belfry.events.RunState;
import dev.belfry.state.TimerKind;
import dev.belfry.state.TimerRow;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;

/**
 * Looks through a DAG's stored rows for unfinished tasks that have no timer, no worker and nothing
 * that they wait for.
 */
record Wakefulness(Step step, Instant wakeAt) {
  Stream<String> forgotten() {
    return step.runs
        .unfinished("")
        .limit(20)
        .filter(run -> run.is(RunState.RUNNING) && !rings(run.timers(), TimerKind.CONTINUE))
        .flatMap(
            run ->
                run.unfinished().isEmpty()
                    ? Stream.of(run.id() + " has no task left, and goes on")
                    : run.tasks(run.unfinished()).stream()
                        .filter(task -> !willWake(task))
                        .map(
                            task ->
                                "nothing will wake "
                                    + task.id()
                                    + " of "
                                    + step.dagId
                                    + " "
                                    + run.id()));
  }

  private boolean willWake(TaskRun task) {
    Run run = task.run();
    if (task.isIn(TaskSet.ACTIVE)) {
      return rings(run.timers(), TimerKind.PATROL);
    }
    if (task.isIn(TaskSet.READY)) {
      return step.admission.hasGivenWay(run)
          || step.setups.awaitedBy(task).isPresent()
          || step.stops
              .awaitedBy(task)
              .flatMap(other -> step.stops.of(run, other.id()))
              .filter(stop -> rings(Stops.timersOf(stop), TimerKind.STOP))
              .isPresent()
          || !run.union(List.of(TaskSet.ACTIVE, TaskSet.ASKING_POOL, TaskSet.IN_POOL_LINE))
              .isEmpty();
    }
    if (task.isIn(TaskSet.BEGUN) && task.peek().getPoolTicket() == null) {
      return rings(task.timers(), TimerKind.RETRY);
    }
    return task.peek().getPoolTicket() != null
        || Stream.of(TaskSet.HELD_BY_PAST, TaskSet.GATED, TaskSet.WATCHING).anyMatch(task::isIn)
        || !new Upstream(task).awaited().isEmpty();
  }

  /** Whether the timer is stored, and the DAG will be woken by its time. */
  private boolean rings(Timers.Owner owner, TimerKind kind) {
    Instant due = owner.due(kind);
    return due != null
        && wakeAt != null
        && !wakeAt.isAfter(due)
        && step.table.get(
                Timers.keyOf(new TimerRow(kind, due, owner.runKey(), owner.subject())),
                TimerRow.class)
            != null;
  }
}
