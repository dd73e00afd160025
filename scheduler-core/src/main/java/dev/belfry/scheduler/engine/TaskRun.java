package dev.belfry.scheduler.engine;

import dev.belfry.events.TaskState;
import dev.belfry.model.Task;
import dev.belfry.state.TaskRow;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** One task of one run. Its row is read only when needed, and created only when written to. */
record TaskRun(Table table, Run run, int index, String key) {
  static TaskRun of(Table table, Run run, int index) {
    String key = Keys.task(run.key(), run.graph().task(index).id());
    if (run.isNew) {
      table.noteFree(key);
    }
    return new TaskRun(table, run, index, key);
  }

  Task spec() {
    return run.graph().task(index);
  }

  String id() {
    return spec().id();
  }

  TaskRow row() {
    return table.getOrAdd(key, TaskRow.class, TaskRun::pending);
  }

  /** The row for reading. */
  TaskRow peek() {
    TaskRow row = table.get(key, TaskRow.class);
    return row == null ? pending() : row;
  }

  TaskState state() {
    return peek().getState();
  }

  boolean isIn(TaskSet set) {
    return run.set(set).get(index);
  }

  void addTo(TaskSet set) {
    run.set(set).set(index);
  }

  void removeFrom(TaskSet set) {
    run.set(set).clear(index);
  }

  void removeFromAll(List<TaskSet> sets) {
    for (TaskSet set : sets) {
      removeFrom(set);
    }
  }

  boolean hasEnded() {
    return isDone() || isIn(TaskSet.FAILED) || isIn(TaskSet.UPSTREAM_FAILED);
  }

  /** Whether it ended in a way that lets later runs go on. */
  boolean isDone() {
    return isIn(TaskSet.SUCCEEDED) || isIn(TaskSet.SKIPPED);
  }

  boolean isTeardown() {
    return run.graph().isTeardown(index);
  }

  Timers.Owner timers() {
    return new Timers.Owner(row().getTimers(), run.key(), id());
  }

  /** The set that its state puts it in, if it has ended. */
  Optional<TaskSet> ending() {
    return switch (state()) {
      case SUCCESS -> Optional.of(TaskSet.SUCCEEDED);
      case SKIPPED -> Optional.of(TaskSet.SKIPPED);
      case FAILED -> Optional.of(spec().allowFailure() ? TaskSet.SUCCEEDED : TaskSet.FAILED);
      case CANCELLED -> Optional.of(TaskSet.FAILED);
      case UPSTREAM_FAILED -> Optional.of(TaskSet.UPSTREAM_FAILED);
      default -> Optional.empty();
    };
  }

  static TaskRow pending() {
    var row = new TaskRow();
    row.setState(TaskState.PENDING);
    row.setOutputs(Map.of());
    row.setSealed(Map.of());
    row.setProgress(List.of());
    row.setConditions(List.of());
    row.setTimers(new HashMap<>());
    return row;
  }
}
