package dev.belfry.scheduler.engine.waits;

import dev.belfry.model.TaskGraph;
import dev.belfry.protocol.Wait;
import dev.belfry.scheduler.engine.output.Reasons;
import dev.belfry.scheduler.engine.state.Runs;
import dev.belfry.scheduler.engine.state.TaskFlag;
import dev.belfry.scheduler.engine.state.TaskRun;
import dev.belfry.scheduler.engine.task.StartGate;
import java.util.ArrayList;
import java.util.List;

/**
 * A task's conditions on other runs: {@code depends_on_past}, {@code wait_for_downstream} and
 * {@code wait_for}. What a setup makes should not stand idle, so a setup also waits for the
 * conditions of the tasks behind it.
 */
public final class OrderGate implements StartGate {
  private final Runs runs;
  private final OutgoingWaits outgoing;

  public OrderGate(Runs runs, OutgoingWaits outgoing) {
    this.runs = runs;
    this.outgoing = outgoing;
  }

  @Override
  public boolean check(TaskRun task) {
    boolean own = holds(task, task);
    for (TaskRun behind : tasksBehind(task)) {
      if (!behind.hasEnded() && !behind.hasBegun() && !holds(behind, task)) {
        task.flag(TaskFlag.GATED);
      }
    }
    return own && !task.isIn(TaskFlag.GATED);
  }

  @Override
  public List<Wait> explain(TaskRun task) {
    List<Wait> waits = new ArrayList<>();
    if (task.isIn(TaskFlag.HELD_BY_PAST)) {
      PastBlocker.of(task, runs).ifPresent(blocker -> waits.add(blocker.explain(task)));
    }
    if (task.isIn(TaskFlag.GATED)) {
      waits.add(
          Reasons.passing(task, "it is a setup, and a task behind it would still have to wait"));
      tasksBehind(task).stream()
          .flatMap(behind -> PastBlocker.of(behind, runs).stream())
          .findFirst()
          .ifPresent(blocker -> waits.add(blocker.explain(task)));
    }
    waits.addAll(OutgoingWaits.explain(task));
    return waits;
  }

  @Override
  public void withdraw(TaskRun task) {
    outgoing.withdraw(task);
  }

  /**
   * @param held the task that waits if they do not hold: this one, or its setup
   */
  private boolean holds(TaskRun task, TaskRun held) {
    if (task.isIn(TaskFlag.RELEASED)) {
      return true;
    }
    boolean isPastDone = PastBlocker.of(task, runs).isEmpty();
    if (!isPastDone) {
      held.flag(TaskFlag.HELD_BY_PAST);
    }
    return outgoing.check(task) && isPastDone;
  }

  private static List<TaskRun> tasksBehind(TaskRun setup) {
    List<TaskRun> behind = new ArrayList<>();
    for (TaskGraph.Bracket bracket : setup.run().graph().bracketsFrom(setup.index())) {
      behind.addAll(setup.run().tasks().among(bracket.between()));
    }
    return behind;
  }
}
