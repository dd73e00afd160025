package dev.belfry.scheduler.engine;

import dev.belfry.events.RunState;
import dev.belfry.events.TaskState;
import dev.belfry.model.Dag;
import dev.belfry.model.TaskGraph;
import dev.belfry.model.text.Durations;
import dev.belfry.schemas.Json;
import dev.belfry.state.RunInputsRow;
import dev.belfry.state.TimerKind;
import dev.belfry.text.InvalidValue;
import dev.belfry.text.Spelling;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Clearing: puts tasks back to pending, and moves their run to the current version. */
final class Reruns {
  private final Step step;

  Reruns(Step step) {
    this.step = step;
  }

  /**
   * Clears the named tasks, or by default those that failed, or all in a successful run. Returns
   * those that it reset.
   */
  List<String> clear(Run run, List<String> taskIds) {
    requireOpenToChange(run);
    if (taskIds.isEmpty() && !run.hasEnded() && run.unsuccessful().isEmpty()) {
      return List.of();
    }
    boolean everything =
        run.is(RunState.SUCCESS) || (run.hasEnded() && run.unsuccessful().isEmpty());
    Version target = mayMove(run) ? step.versions.current() : run.version();
    taskIds.forEach(id -> requireTask(target.graph, id, run));
    if (!taskIds.isEmpty()
        && !run.hasEnded()
        && target.number == run.row.getVersion()
        && isAllPending(run, withDownstream(run, indexes(run, taskIds)))) {
      return List.of();
    }
    return rerun(
        run,
        () ->
            taskIds.isEmpty()
                ? (everything ? all(run) : run.unsuccessful())
                : indexes(run, taskIds));
  }

  void reprocess(Run run, boolean everything) {
    rerun(run, () -> everything || run.unsuccessful().isEmpty() ? all(run) : run.unsuccessful());
  }

  private List<String> rerun(Run run, Supplier<BitSet> chosen) {
    if (mayMove(run)) {
      moveToCurrentVersion(run);
    }
    BitSet tasks = withDownstream(run, chosen.get());
    reset(run, withBrackets(run, tasks));
    // A new version may have brought tasks, and may have taken away all that had failed.
    List<String> pending =
        run.tasks(run.unfinished()).stream()
            .filter(task -> tasks.isEmpty() || tasks.get(task.index()))
            .map(TaskRun::id)
            .toList();
    return pending.isEmpty() ? List.of("(none is left in this version)") : pending;
  }

  /** Resets exactly these, and queues an ended run again. */
  void reset(Run run, BitSet tasks) {
    disturb(run);
    if (run.hasEnded()) {
      step.lifecycle.requeue(run);
    }
    run.tasks(tasks).forEach(step.tasks::reset);
    step.overruns.reconsider(run);
  }

  void disturb(Run run) {
    step.overruns.leaveOutOfBaseline(run);
    run.row.setClearedOrMarked(true);
  }

  /** Adds the setup and the teardown around each task, until there is none to add. */
  static BitSet withBrackets(Run run, BitSet tasks) {

    int before = -1;
    while (before < tasks.cardinality()) {
      before = tasks.cardinality();
      for (TaskGraph.Bracket bracket : run.graph().brackets()) {
        if (bracket.between().intersects(tasks) || tasks.get(bracket.setup())) {
          tasks.set(bracket.setup());
          tasks.set(bracket.teardown());
        }
      }
    }
    return tasks;
  }

  void requireOpenToChange(Run run) {
    if (run.row.getShrunk()) {
      throw new InvalidValue(
          run.id()
              + " ended over "
              + Durations.format(step.engine.settings.runRetention())
              + " ago, and its tasks are no longer kept",
          Runs.isSlotRunId(run.id()) ? "use backfill --reprocess" : "trigger a new run");
    }
    if (!run.hasEnded() && run.row.getVerdict() != null) {
      throw new InvalidValue(run.id() + " is stopping", "try again once its teardown has ended");
    }
  }

  static int requireTask(TaskGraph graph, String id, Run run) {
    if (graph.indexOf(id) < 0) {
      throw new InvalidValue(
          run.id() + " has no task '" + id + "'",
          Spelling.hint(
                  id,
                  IntStream.range(0, graph.size())
                      .mapToObj(index -> graph.task(index).id())
                      .toList())
              .orElse(null));
    }
    return graph.indexOf(id);
  }

  /** A run that has something set up keeps the version that knows how to tear it down. */
  private boolean mayMove(Run run) {
    return run.row.getVersion() != step.dag.getVersion()
        && run.tasks(run.version().teardowns).stream()
            .noneMatch(teardown -> teardown.peek().getOwed());
  }

  /**
   * Rows are keyed by id and so carry over. The sets go by place in the document, and are built
   * anew.
   */
  private void moveToCurrentVersion(Run run) {
    Version old = run.version();
    Version current = step.versions.current();
    for (TaskRun task : run.tasks(all(run))) {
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
        step.table.delete(Keys.task(run.key(), task.id()));
      }
    }
    boolean queued = run.is(RunState.QUEUED);
    if (queued) {
      step.admission.dequeue(run);
    }
    step.overruns.dropForecast(run);
    run.row.setVersion(current.number);
    run.forgetSets();
    run.tasks(all(run)).forEach(Reruns::restoreSets);
    step.lateness.runRequeued(run);
    run.tasks(run.set(TaskSet.UNREVIEWED)).forEach(step.lateness::taskReset);
    takeNewParams(run, old.dag, current.dag);
    if (queued) {
      step.admission.enqueue(run);
    }
    step.versions.retain(current.number);
    step.versions.release(old.number);
  }

  private static void restoreSets(TaskRun task) {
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
    if (task.peek().getStopping()) {
      task.addTo(TaskSet.STOPPING);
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

  private static BitSet withDownstream(Run run, BitSet tasks) {
    tasks.or(run.graph().descendants(tasks, any -> true));
    return tasks;
  }

  private static boolean isAllPending(Run run, BitSet tasks) {
    return run.tasks(tasks).stream().allMatch(task -> task.state() == TaskState.PENDING);
  }

  private static BitSet indexes(Run run, List<String> taskIds) {
    var indexes = new BitSet();
    taskIds.forEach(id -> indexes.set(requireTask(run.graph(), id, run)));
    return indexes;
  }

  private static BitSet all(Run run) {
    return run.graph().where(any -> true);
  }
}
