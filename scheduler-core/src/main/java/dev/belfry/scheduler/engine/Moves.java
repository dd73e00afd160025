package dev.belfry.scheduler.engine;

import dev.belfry.events.RunState;
import dev.belfry.events.TaskState;
import dev.belfry.model.Dag;
import dev.belfry.schemas.Json;
import dev.belfry.state.RunInputsRow;
import dev.belfry.state.TaskRow;
import dev.belfry.state.TimerKind;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Moves a run to its DAG's current version. */
record Moves(Step step) {
  boolean isBehind(Run run) {
    return run.row.getVersion() != step.dag.getVersion();
  }

  /** A run that has something set up keeps the version that knows how to tear it down. */
  boolean isPossible(Run run) {
    return isBehind(run) && step.setups.anyUp(run).isEmpty();
  }

  /**
   * Rows are keyed by id and so carry over. The sets go by place in the document, and are built
   * anew. Returns the tasks that the run gains.
   */
  List<String> toCurrent(Run run) {
    Version old = run.version();
    Version current = step.versions.current();
    run.tasks(run.all()).forEach(task -> leave(task, current));
    boolean queued = run.is(RunState.QUEUED);
    if (queued) {
      step.admission.dequeue(run);
    }
    step.overruns.dropForecast(run);
    run.row.setVersion(current.number);
    rebuildSets(run);
    List<TaskRun> added = run.tasks(current.graph.where(task -> old.graph.indexOf(task.id()) < 0));
    added.stream()
        .filter(task -> task.isTeardown() && step.setups.hasWorkToUndo(task))
        .forEach(teardown -> teardown.row().setOwed(true));
    step.lateness.runRequeued(run);
    run.tasks(run.set(TaskSet.UNREVIEWED)).forEach(step.lateness::taskReset);
    takeNewParams(run, old.dag, current.dag);
    if (queued) {
      step.admission.enqueue(run);
    }
    step.versions.retain(current.number);
    step.versions.release(old.number);
    step.touch(run);
    return added.stream().map(TaskRun::id).toList();
  }

  private void leave(TaskRun task, Version current) {
    int index = current.graph.indexOf(task.id());
    // A task under way goes on, unless it has left the DAG or the pool whose slot it holds.
    if (index >= 0
        && task.isIn(TaskSet.BEGUN)
        && Objects.equals(current.graph.task(index).pool(), task.spec().pool())) {
      if (task.state() == TaskState.UP_FOR_RETRY) {
        step.poolTickets.release(task);
      }
    } else if (!task.hasEnded()) {
      step.tasks.reset(task);
    }
    if (index < 0 || current.graph.task(index).deadline() == null) {
      step.timers.cancel(task.timers(), TimerKind.TASK_DEADLINE);
    }
    if (index < 0) {
      // If a later version brings it back, its attempts must not be numbered as earlier ones were.
      TaskRow gone = TaskRun.pending();
      gone.setAttempt(task.row().getAttempt());
      step.table.put(task.key(), gone);
    }
  }

  void rebuildSets(Run run) {
    run.forgetSets();
    for (TaskRun task : run.tasks(run.all())) {
      switch (task.state()) {
        case PENDING -> task.addTo(TaskSet.UNREVIEWED);
        case QUEUED, RUNNING -> List.of(TaskSet.BEGUN, TaskSet.ACTIVE).forEach(task::addTo);
        case UP_FOR_RETRY ->
            (task.timers().due(TimerKind.RETRY) == null
                    ? List.of(TaskSet.BEGUN, TaskSet.READY)
                    : List.of(TaskSet.BEGUN))
                .forEach(task::addTo);
        default -> task.ending().ifPresent(task::addTo);
      }
      if (step.stops.of(run, task.id()).isPresent()) {
        task.addTo(TaskSet.STOPPING);
      }
    }
  }

  /** The run keeps its own values, and gains the defaults of params that are new. */
  private void takeNewParams(Run run, Dag old, Dag current) {
    if (!old.params().keySet().containsAll(current.params().keySet())) {
      Map<String, @Nullable Object> params = new LinkedHashMap<>(current.params());
      params.putAll(Json.readObject(run.inputs().getParams()));
      step.table.put(
          Keys.inputs(run.key()),
          new RunInputsRow(Json.write(params), run.inputs().getTimetableValues()));
      run.row.setHasInputs(true);
    }
  }
}
