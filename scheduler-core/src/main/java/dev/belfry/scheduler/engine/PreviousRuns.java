package dev.belfry.scheduler.engine;

import dev.belfry.events.RunState;
import dev.belfry.model.Task;
import dev.belfry.model.TaskGraph;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * What a run waits for in the run before it. With no previous run, or no such task in it, a
 * condition holds.
 */
final class PreviousRuns {
  /** The previous run, and the task of it that holds things up. */
  record Blocker(Run run, String taskId) {}

  private final Step step;
  private final Map<String, Optional<Run>> previous = new HashMap<>();

  PreviousRuns(Step step) {
    this.step = step;
  }

  Optional<Run> of(Run run) {
    return previous.computeIfAbsent(run.key(), step.runs::before);
  }

  boolean allowStart(Run run) {
    return !run.version().dag.concurrency().dependsOnPreviousRun()
        || of(run).map(before -> before.is(RunState.SUCCESS)).orElse(true);
  }

  Optional<Blocker> blocker(TaskRun task) {
    Task.Order order = task.spec().order();
    Run before = order.looksAtPreviousRun() ? of(task.run()).orElse(null) : null;
    if (before == null) {
      return Optional.empty();
    }
    if (before.row.getShrunk()) {
      return before.is(RunState.SUCCESS)
          ? Optional.empty()
          : Optional.of(new Blocker(before, task.id()));
    }
    if (before.task(task.id()).isEmpty()) {
      return Optional.empty();
    }
    TaskGraph graph = task.run().graph();
    return IntStream.concat(
            IntStream.of(task.index()),
            order.waitForDownstream()
                ? Arrays.stream(graph.downstream(task.index()))
                : IntStream.empty())
        .mapToObj(index -> graph.task(index).id())
        .filter(id -> before.task(id).filter(earlier -> !earlier.isDone()).isPresent())
        .findFirst()
        .map(id -> new Blocker(before, id));
  }

  /** A run was created, queued again or ended. */
  void runChanged(Run run) {
    previous.clear();
    if (step.dag.getParkedRuns() == 0 && step.dag.getWaitingRuns().isEmpty()) {
      return;
    }
    step.runs
        .after(run.key())
        .ifPresent(
            next -> {
              if (next.row.getParked()) {
                step.admission.dequeue(next);
                step.admission.enqueue(next);
              }
              next.set(TaskSet.UNREVIEWED).or(next.set(TaskSet.HELD_BY_PAST));
              step.touch(next);
            });
  }

  /** Looks again at only those tasks of the next run that can have been waiting for this one. */
  void taskChanged(TaskRun task) {
    if (!task.isDone() || step.dag.getWaitingRuns().isEmpty()) {
      return;
    }
    step.runs
        .after(task.run().key())
        .filter(next -> !next.set(TaskSet.HELD_BY_PAST).isEmpty())
        .flatMap(next -> next.task(task.id()))
        .ifPresent(
            same -> {
              Run next = same.run();
              BitSet affected = TaskGraph.only(same.index());
              Arrays.stream(next.graph().upstream(same.index())).forEach(affected::set);
              affected.or(next.set(TaskSet.GATED));
              affected.and(next.set(TaskSet.HELD_BY_PAST));
              next.set(TaskSet.UNREVIEWED).or(affected);
              step.touch(next);
            });
  }
}
