package dev.belfry.scheduler.engine.waits;

import static java.util.Objects.requireNonNullElse;

import dev.belfry.protocol.Awaited;
import dev.belfry.protocol.PoolAnswer;
import dev.belfry.protocol.Ticket;
import dev.belfry.protocol.Wait;
import dev.belfry.scheduler.engine.output.Reasons;
import dev.belfry.scheduler.engine.state.PhaseSet;
import dev.belfry.scheduler.engine.state.Runs;
import dev.belfry.scheduler.engine.state.TaskPhase;
import dev.belfry.scheduler.engine.state.TaskRun;
import dev.belfry.scheduler.engine.task.StartGate;
import dev.belfry.scheduler.engine.task.TaskFlow;
import dev.belfry.scheduler.engine.task.TaskMachine;
import dev.belfry.scheduler.engine.task.TaskObserver;
import java.util.List;

/**
 * A task's side of a pool. It asks for a permit before each attempt, and gives that back after it.
 */
public final class PoolGate implements StartGate, TaskObserver {
  private final Runs runs;
  private final TaskMachine machine;
  private final TaskFlow flow;

  public PoolGate(Runs runs, TaskMachine machine, TaskFlow flow) {
    this.runs = runs;
    this.machine = machine;
    this.flow = flow;
  }

  /** A task that has a pool never passes here. It starts when the pool's answer comes. */
  @Override
  public boolean check(TaskRun task) {
    String pool = task.spec().pool();
    if (pool != null) {
      machine.askPool(task);
      task.permit().request(pool);
    }
    return pool == null;
  }

  @Override
  public List<Wait> explain(TaskRun task) {
    String pool = task.spec().pool();
    if (pool == null || task.phase() == TaskPhase.ASKING_POOL) {
      return List.of();
    }
    if (task.phase() == TaskPhase.READY) {
      return List.of(Reasons.passing(task, "it is behind other tasks of the pool " + pool));
    }
    Integer size = task.permit().poolSize();
    return List.of(
        new Wait(
            task.id(),
            size == null
                ? "nobody has set the pool " + pool + ", so it has no slots yet"
                : "the pool " + pool + " has no free slot",
            "belfry pool " + pool + " " + (requireNonNullElse(size, 0) + 1),
            size == null || size == 0,
            new Awaited(null, null, null, pool, null, (long) task.spec().priority())));
  }

  @Override
  public void withdraw(TaskRun task) {
    task.permit().release();
  }

  @Override
  public void backingOff(TaskRun task) {
    withdraw(task);
  }

  /** An answer for a ticket that has been released since, or is about to be, is dropped. */
  public void receive(PoolAnswer answer) {
    Ticket ticket = answer.getTicket();
    runs.task(ticket.getRunId(), ticket.getTaskId())
        .filter(task -> task.permit().hasTicket(ticket) && !task.awaitsChange())
        .filter(task -> !task.permit().isVoid())
        .filter(task -> task.isIn(PhaseSet.ASKING_POOL) || task.isIn(PhaseSet.IN_POOL_LINE))
        .ifPresent(task -> receive(task, answer));
  }

  private void receive(TaskRun task, PoolAnswer answer) {
    task.run().noteChange();
    if (answer.getGranted()) {
      machine.leavePoolLine(task);
      if (!flow.startWithPermit(task)) {
        withdraw(task);
      }
    } else {
      task.permit().notePoolSize(answer.getSlots());
      machine.joinPoolLine(task);
    }
  }
}
