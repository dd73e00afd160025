package dev.belfry.scheduler.engine.run;

import dev.belfry.protocol.Wait;
import dev.belfry.scheduler.engine.output.Reasons;
import dev.belfry.scheduler.engine.state.Places;
import dev.belfry.scheduler.engine.state.TaskRun;
import dev.belfry.scheduler.engine.task.StartGate;
import java.util.List;

/**
 * A run that has given up its place starts no task. Its teardowns still run, to free what it holds.
 */
public final class PlaceGate implements StartGate {
  private final Places places;

  public PlaceGate(Places places) {
    this.places = places;
  }

  @Override
  public boolean check(TaskRun task) {
    return task.isTeardown() || !places.hasGivenWay(task.run());
  }

  @Override
  public List<Wait> explain(TaskRun task) {
    return check(task)
        ? List.of()
        : List.of(Reasons.passing(task, "it is ready, but its run has given up its place"));
  }
}
