package dev.belfry.scheduler.engine.explain;

import dev.belfry.events.RunState;
import dev.belfry.protocol.RunStatus;
import dev.belfry.protocol.Wait;
import dev.belfry.scheduler.engine.output.Reasons;
import dev.belfry.scheduler.engine.output.RunUrls;
import dev.belfry.scheduler.engine.run.Admission;
import dev.belfry.scheduler.engine.run.RunGate;
import dev.belfry.scheduler.engine.state.PhaseSet;
import dev.belfry.scheduler.engine.state.Places;
import dev.belfry.scheduler.engine.state.Run;
import dev.belfry.scheduler.engine.state.RunAlerts;
import dev.belfry.scheduler.engine.state.TaskFlag;
import dev.belfry.scheduler.engine.state.TaskRun;
import dev.belfry.scheduler.engine.task.Queueing;
import dev.belfry.scheduler.engine.task.Retries;
import dev.belfry.scheduler.engine.task.StartGates;
import dev.belfry.scheduler.engine.task.TaskLimit;
import dev.belfry.scheduler.engine.task.Upstream;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;

/** How an unfinished run stands, and what each of its tasks is waiting for. */
public final class RunExplainer {
  private static final int MAX_TASKS = 50;

  private final Places places;
  private final RunUrls urls;
  private final StartGates gates;
  private final RunGate runGate;
  private final Admission admission;
  private final Queueing queueing;

  public RunExplainer(
      Places places,
      RunUrls urls,
      StartGates gates,
      RunGate runGate,
      Admission admission,
      Queueing queueing) {
    this.queueing = queueing;
    this.places = places;
    this.urls = urls;
    this.gates = gates;
    this.runGate = runGate;
    this.admission = admission;
  }

  public RunStatus status(Run run) {
    List<Wait> waits = waitsOf(run);
    long listed = waits.stream().map(Wait::getTaskId).filter(Objects::nonNull).distinct().count();
    RunAlerts alerts = run.alerts();
    return new RunStatus(
        run.id(),
        run.logicalDate(),
        run.startDateIfAny().orElse(null),
        urls.of(run),
        waits,
        run.is(RunState.RUNNING)
            ? Math.max(0, run.tasks().unfinished().cardinality() - (int) listed)
            : 0,
        alerts.meanMillis(),
        alerts.isLongRunning(),
        alerts.isAtRisk(),
        alerts.hasMissedSla() || alerts.hasMissedDeadline(),
        run.versionNumber(),
        run.createdAfter());
  }

  private List<Wait> waitsOf(Run run) {
    if (run.isParked()) {
      return runGate.explain(run);
    }
    if (run.is(RunState.QUEUED)) {
      return List.of(admission.explain(""));
    }
    List<Wait> waits = new ArrayList<>();
    if (places.hasGivenWay(run)) {
      waits.add(admission.explain("it gave its place to another run, and "));
    }
    // Most tasks of a large run only come after others, which says little, so those are listed
    // last.
    BitSet telling =
        run.tasks()
            .indexes(
                TaskFlag.HELD_BY_PAST,
                TaskFlag.GATED,
                TaskFlag.WATCHING,
                PhaseSet.IN_POOL_LINE,
                PhaseSet.BEGUN);
    BitSet others = run.tasks().unfinished();
    others.andNot(telling);
    IntStream.concat(telling.stream(), others.stream())
        .limit(MAX_TASKS)
        .sorted()
        .forEach(index -> waits.addAll(waitsOf(run.tasks().at(index))));
    return waits;
  }

  private List<Wait> waitsOf(TaskRun task) {
    return switch (task.phase()) {
      case WAITING ->
          firstOf(
              task, gates.explain(StartGates.Stage.CONDITIONS, task), new Upstream(task).explain());
      case READY ->
          firstOf(
              task,
              gates.explain(StartGates.Stage.TURN, task),
              TaskLimit.explain(task),
              gates.explain(StartGates.Stage.POOL, task));
      case ASKING_POOL, IN_POOL_LINE -> firstOf(task, gates.explain(StartGates.Stage.POOL, task));
      case QUEUED -> List.of(queueing.explain(task));
      case RUNNING ->
          List.of(
              Reasons.passing(
                  task,
                  "it has been running on "
                      + task.attempt().worker().getName()
                      + " since "
                      + task.attempt().startDate()));
      case BACKING_OFF -> List.of(Retries.explain(task));
      case ENDED -> List.of();
    };
  }

  @SafeVarargs
  private static List<Wait> firstOf(TaskRun task, List<Wait>... inOrder) {
    for (List<Wait> waits : inOrder) {
      if (!waits.isEmpty()) {
        return waits;
      }
    }
    return List.of(Reasons.passing(task, "it is about to start"));
  }
}
