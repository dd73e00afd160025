package dev.belfry.scheduler.engine.output;

import dev.belfry.events.Cause;
import dev.belfry.events.DagChange;
import dev.belfry.events.DagChanged;
import dev.belfry.events.DagRunStateChanged;
import dev.belfry.events.RunState;
import dev.belfry.events.TaskState;
import dev.belfry.events.TaskStateChanged;
import dev.belfry.model.Hook;
import dev.belfry.scheduler.engine.state.DagState;
import dev.belfry.scheduler.engine.state.LastAttempt;
import dev.belfry.scheduler.engine.state.PhaseSet;
import dev.belfry.scheduler.engine.state.Run;
import dev.belfry.scheduler.engine.state.TaskRun;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The events that tell of a new state of a DAG, a run or a task. */
public final class StateEvents {
  private static final int MAX_NAMED_TASKS = 10;

  private final DagState dag;
  private final EventWriter writer;

  public StateEvents(DagState dag, EventWriter writer) {
    this.dag = dag;
    this.writer = writer;
  }

  public void dagChanged(DagChange change, @Nullable String document, List<String> errors) {
    var event = new DagChanged();
    event.setChange(change);
    event.setDagVersion(dag.hasVersion() ? dag.version() : null);
    event.setPaused(dag.isPaused());
    event.setDocument(document);
    event.setErrors(errors);
    writer.emit(event);
  }

  public void runChanged(Run run, @Nullable RunState previous, Cause cause) {
    var event = new DagRunStateChanged();
    event.setState(run.state());
    event.setPreviousState(previous);
    event.setCause(cause);
    event.setStartDate(run.startDateIfAny().orElse(null));
    event.setEndDate(run.hasEnded() ? run.endDate().orElse(null) : null);
    event.setSlaMissed(run.alerts().hasMissedSla());
    event.setDagVersion(run.versionNumber());
    event.setParams(run.inputs().params());
    event.setFailedTasks(failedTasks(run));
    Hook hook =
        run.is(RunState.SUCCESS) ? Hook.SUCCESS : run.is(RunState.FAILED) ? Hook.FAILURE : null;
    writer.emitAbout(run, event, hook, null);
  }

  /**
   * A cancelled run's tasks have not failed, but a teardown of it can, and may leave something
   * behind. So it names those teardowns.
   */
  private static List<String> failedTasks(Run run) {
    if (run.isArchived() || !(run.is(RunState.FAILED) || run.is(RunState.CANCELLED))) {
      return List.of();
    }
    return namesOf(
        run,
        run.tasks().indexes(PhaseSet.FAILED).stream()
            .filter(
                index ->
                    run.is(RunState.FAILED)
                        || (run.graph().isTeardown(index)
                            && run.tasks().at(index).state() == TaskState.FAILED)));
  }

  public void taskChanged(TaskRun task, TaskState previous, Cause cause, @Nullable Hook hook) {
    LastAttempt attempt = task.attempt();
    var event = new TaskStateChanged();
    event.setTaskId(task.id());
    event.setAttempt(attempt.number());
    event.setState(task.state());
    event.setPreviousState(previous);
    event.setCause(cause);
    event.setStartDate(attempt.startDate());
    event.setEndDate(attempt.endDate());
    event.setRetryAt(task.retryAt());
    event.setWorker(attempt.startDate() == null ? null : attempt.worker().getName());
    event.setError(attempt.error());
    event.setLogTail(attempt.logTail());
    event.setOutputs(
        previous == TaskState.RUNNING ? new TreeMap<>(task.outputs().masked()) : Map.of());
    writer.emitAbout(task.run(), event, hook, task);
  }

  /** The ids of as many of these tasks as an event names. */
  public static List<String> namesOf(Run run, IntStream tasks) {
    return tasks.limit(MAX_NAMED_TASKS).mapToObj(index -> run.graph().task(index).id()).toList();
  }
}
