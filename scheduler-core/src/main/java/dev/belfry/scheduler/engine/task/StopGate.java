package dev.belfry.scheduler.engine.task;

import dev.belfry.model.Job;
import dev.belfry.model.TaskGraph;
import dev.belfry.protocol.Wait;
import dev.belfry.scheduler.engine.output.Reasons;
import dev.belfry.scheduler.engine.state.Run;
import dev.belfry.scheduler.engine.state.Stop;
import dev.belfry.scheduler.engine.state.StopList;
import dev.belfry.scheduler.engine.state.TaskFlag;
import dev.belfry.scheduler.engine.state.TaskRun;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;

/** Holds a task back while an attempt that it must not run beside is still stopping. */
public final class StopGate implements StartGate {
  private final StopList stops;

  public StopGate(StopList stops) {
    this.stops = stops;
  }

  @Override
  public boolean check(TaskRun task) {
    return awaitedBy(task).isEmpty();
  }

  @Override
  public List<Wait> explain(TaskRun task) {
    return stopAwaitedBy(task).stream()
        .map(
            stop ->
                Reasons.passing(
                    task,
                    "attempt "
                        + stop.attempt().getAttempt()
                        + " of "
                        + stop.attempt().getTaskId()
                        + " was told to stop, and may be running until its worker "
                        + stop.worker().getName()
                        + " confirms or has been silent for worker.timeout"))
        .toList();
  }

  public Optional<Stop> stopAwaitedBy(TaskRun task) {
    return awaitedBy(task).flatMap(other -> stops.of(task.run(), other.id()));
  }

  /**
   * That is the task itself, one whose outputs it reads, or one that shares a setup's work with it.
   */
  private static Optional<TaskRun> awaitedBy(TaskRun task) {
    Run run = task.run();
    if (!run.tasks().anyIn(TaskFlag.STOPPING)) {
      return Optional.empty();
    }
    TaskGraph graph = run.graph();
    List<String> reads = task.spec().job().reads();
    BitSet awaited =
        task.isTeardown() || reads.contains(Job.ALL_OUTPUTS)
            ? graph.ancestors(task.index())
            : new BitSet();
    awaited.set(task.index());
    reads.stream().mapToInt(graph::indexOf).filter(index -> index >= 0).forEach(awaited::set);
    for (TaskGraph.Bracket bracket : graph.brackets()) {
      if (bracket.setup() == task.index()) {
        awaited.or(bracket.between());
      }
      if (bracket.setup() == task.index() || bracket.between().get(task.index())) {
        awaited.set(bracket.teardown());
      }
    }
    awaited.and(run.tasks().indexes(TaskFlag.STOPPING));
    return awaited.stream().mapToObj(run.tasks()::at).findFirst();
  }
}
