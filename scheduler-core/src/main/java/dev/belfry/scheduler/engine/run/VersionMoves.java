package dev.belfry.scheduler.engine.run;

import dev.belfry.events.RunState;
import dev.belfry.events.TaskState;
import dev.belfry.model.Dag;
import dev.belfry.model.Task;
import dev.belfry.scheduler.engine.state.DagState;
import dev.belfry.scheduler.engine.state.Run;
import dev.belfry.scheduler.engine.state.TaskRun;
import dev.belfry.scheduler.engine.state.TaskTimer;
import dev.belfry.scheduler.engine.state.Version;
import dev.belfry.scheduler.engine.state.Versions;
import dev.belfry.scheduler.engine.task.Observers;
import dev.belfry.scheduler.engine.task.Setups;
import dev.belfry.scheduler.engine.task.TaskMachine;
import dev.belfry.schemas.Json;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Moves a run to its DAG's current version. */
public final class VersionMoves {
  private final DagState dag;
  private final Versions versions;
  private final TaskMachine tasks;
  private final RunQueue queue;
  private final Observers<RunObserver> observers;

  public VersionMoves(
      DagState dag,
      Versions versions,
      TaskMachine tasks,
      RunQueue queue,
      Observers<RunObserver> observers) {
    this.dag = dag;
    this.versions = versions;
    this.tasks = tasks;
    this.queue = queue;
    this.observers = observers;
  }

  public boolean isBehind(Run run) {
    return run.versionNumber() != dag.version();
  }

  /** A run that has something set up keeps the version that knows how to tear that down. */
  public boolean isPossible(Run run) {
    return isBehind(run) && Setups.anyUp(run).isEmpty();
  }

  /** Returns the tasks that the run gains. */
  List<String> toCurrent(Run run) {
    Version old = run.version();
    Version current = versions.current();
    run.tasks().all().forEach(task -> prepare(task, current));
    boolean isQueued = run.is(RunState.QUEUED);
    if (isQueued) {
      queue.remove(run);
    }
    observers.tell(observer -> observer.leavingVersion(run));

    run.moveTo(current);
    tasks.rebuildPhases(run);
    List<TaskRun> added =
        run.tasks().among(current.graph.where(task -> old.graph.indexOf(task.id()) < 0));
    added.stream()
        .filter(task -> task.isTeardown() && Setups.hasWorkToUndo(task))
        .forEach(teardown -> teardown.noteTeardownDue(true));
    observers.tell(observer -> observer.movedVersion(run));
    takeNewParams(run, old.dag, current.dag);
    if (isQueued) {
      queue.add(run);
    }
    run.releaseVersion(old);
    run.noteChange();
    return added.stream().map(TaskRun::id).toList();
  }

  /**
   * A task that is under way goes on, unless it has left the DAG, or the pool whose permit it
   * holds.
   */
  private void prepare(TaskRun task, Version current) {
    int index = current.graph.indexOf(task.id());
    Task successor = index < 0 ? null : current.graph.task(index);
    if (successor != null
        && task.hasBegun()
        && Objects.equals(successor.pool(), task.spec().pool())) {
      if (task.state() == TaskState.UP_FOR_RETRY) {
        task.permit().release();
      }
    } else if (!task.hasEnded()) {
      tasks.reset(task);
    }
    if (successor == null || successor.deadline() == null) {
      task.timers().cancel(TaskTimer.DEADLINE);
    }
    if (successor == null) {
      task.retire();
    }
  }

  /** The run keeps its own values, and gains the defaults of params that are new. */
  private static void takeNewParams(Run run, Dag old, Dag current) {
    if (!old.params().keySet().containsAll(current.params().keySet())) {
      Map<String, @Nullable Object> params = new LinkedHashMap<>(current.params());
      params.putAll(Json.readObject(run.inputs().params()));
      run.inputs().store(params, run.inputs().timetableValues());
    }
  }
}
