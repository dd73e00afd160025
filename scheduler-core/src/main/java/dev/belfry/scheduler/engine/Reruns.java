package dev.belfry.scheduler.engine;

import dev.belfry.events.RunState;
import dev.belfry.events.TaskState;
import dev.belfry.model.TaskGraph;
import dev.belfry.model.text.Durations;
import dev.belfry.text.InvalidValue;
import dev.belfry.text.Spelling;
import java.util.BitSet;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Clearing: puts tasks back to pending, and moves their run to the current version. */
final class Reruns {
  private final Step step;

  Reruns(Step step) {
    this.step = step;
  }

  /** What became of one run. */
  record Change(List<String> cleared, boolean moved, List<String> added) {
    static final Change NONE = new Change(List.of(), false, List.of());

    /** Those that it clears, and those that the new version adds. */
    List<String> toRun() {
      return Stream.concat(cleared.stream(), added.stream()).distinct().toList();
    }
  }

  /** Clears the named tasks, or by default those that failed, or all in a successful run. */
  Change clear(Run run, List<String> taskIds) {
    requireOpenToChange(run);
    if (taskIds.isEmpty() && !run.hasEnded() && run.unsuccessful().isEmpty()) {
      return Change.NONE;
    }
    boolean everything =
        run.is(RunState.SUCCESS) || (run.hasEnded() && run.unsuccessful().isEmpty());
    Version target = step.moves.isPossible(run) ? step.versions.current() : run.version();
    for (String id : taskIds) {
      if (target.graph.indexOf(id) < 0 && run.graph().indexOf(id) >= 0) {
        throw new InvalidValue(
            "clearing moves "
                + run.id()
                + " to version "
                + target.number
                + ", which has no task '"
                + id
                + "'",
            "clear the run without naming a task");
      }
      requireTask(target.graph, id, run);
    }
    if (!taskIds.isEmpty()
        && !run.hasEnded()
        && target.number == run.row.getVersion()
        && isAllPending(run, withDownstream(run, indexes(run, taskIds)))) {
      return Change.NONE;
    }
    return rerun(
        run,
        () ->
            withDownstream(
                run,
                taskIds.isEmpty()
                    ? (everything ? run.all() : run.unsuccessful())
                    : indexes(run, taskIds)));
  }

  /** Moves the run to the current version, and clears only what did not succeed. */
  Change toLatest(Run run) {
    if (run.is(RunState.SUCCESS)) {
      return Change.NONE;
    }
    requireOpenToChange(run);
    if (run.unsuccessful().isEmpty() && (run.hasEnded() || !step.moves.isPossible(run))) {
      return Change.NONE;
    }
    return rerun(
        run,
        () -> {
          BitSet tasks = withDownstream(run, run.unsuccessful());
          tasks.andNot(run.set(TaskSet.SUCCEEDED));
          return tasks;
        });
  }

  void reprocess(Run run, boolean everything) {
    rerun(
        run,
        () ->
            withDownstream(
                run, everything || run.unsuccessful().isEmpty() ? run.all() : run.unsuccessful()));
  }

  /**
   * @param chosen asked once the run is on the version that it will run
   */
  private Change rerun(Run run, Supplier<BitSet> chosen) {
    boolean hadEnded = run.hasEnded();
    disturb(run);
    boolean moves = step.moves.isPossible(run);
    List<String> added = moves ? step.moves.toCurrent(run) : List.of();
    BitSet tasks = chosen.get();
    if (moves) {
      tasks.or(withoutSetup(run));
    }
    reset(run, step.setups.widen(run, tasks));
    // A new version may have brought tasks, and may have taken away all that had failed.
    List<String> pending =
        run.tasks(hadEnded && tasks.isEmpty() ? run.unfinished() : tasks).stream()
            .map(TaskRun::id)
            .toList();
    return new Change(pending, moves, added);
  }

  /**
   * The pending tasks that a new version has put between a setup and a teardown that has already
   * run.
   */
  private static BitSet withoutSetup(Run run) {
    var tasks = new BitSet();
    run.graph().brackets().stream()
        .filter(
            bracket ->
                run.task(bracket.teardown()).hasEnded()
                    || run.task(bracket.teardown()).isIn(TaskSet.BEGUN))
        .forEach(bracket -> tasks.or(bracket.between()));
    tasks.and(run.unfinished());
    return tasks;
  }

  /** Resets these, and queues an ended run again. */
  void reset(Run run, BitSet tasks) {
    disturb(run);
    if (run.hasEnded()) {
      step.lifecycle.requeue(run);
    }
    step.setups.reset(run, tasks);
    step.overruns.reconsider(run);
  }

  void disturb(Run run) {
    step.overruns.leaveOutOfBaseline(run);
    run.row.setClearedOrMarked(true);
    run.row.setRepairs(run.row.getRepairs() + 1);
    step.stops.adopt(run);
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
}
