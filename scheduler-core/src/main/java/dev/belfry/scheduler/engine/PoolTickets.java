package dev.belfry.scheduler.engine;

import static java.util.Objects.requireNonNull;

import dev.belfry.protocol.PoolAnswer;
import dev.belfry.protocol.PoolRelease;
import dev.belfry.protocol.PoolRequest;
import dev.belfry.protocol.Ticket;
import dev.belfry.state.TaskRow;
import java.util.BitSet;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A task's side of a pool. It keeps its place in the run while it asks, and gives that up while it
 * stands in line.
 */
final class PoolTickets {
  private final Step step;

  PoolTickets(Step step) {
    this.step = step;
  }

  /** More in line than the run could start would only be handed back. */
  boolean hasEnoughInLine(Run run, String pool) {
    var inLine = (BitSet) run.set(TaskSet.IN_POOL_LINE).clone();
    inLine.and(run.version().tasksOfPool(pool));
    return inLine.cardinality() >= run.version().dag.concurrency().maxActiveTasks();
  }

  void request(TaskRun task, String pool) {
    task.row().setPoolTicket(step.nextNumber());
    task.row().setPool(pool);
    task.addTo(TaskSet.ASKING_POOL);
    step.send(
        Engine.POOL_PREFIX + pool,
        new PoolRequest(ticketOf(task), task.run().row.getLogicalDate()));
  }

  void answered(PoolAnswer answer) {
    Ticket ticket = answer.getTicket();
    step.runs
        .withId(ticket.getRunId())
        .flatMap(run -> run.task(ticket.getTaskId()))
        .filter(task -> Objects.equals(task.peek().getPoolTicket(), ticket.getNumber()))
        .ifPresent(task -> answered(task, answer));
  }

  private void answered(TaskRun task, PoolAnswer answer) {
    task.removeFrom(TaskSet.ASKING_POOL);
    task.removeFrom(TaskSet.IN_POOL_LINE);
    step.touch(task.run());
    if (!answer.getGranted()) {
      task.row().setPoolSlots(answer.getSlots());
      task.addTo(TaskSet.IN_POOL_LINE);
      return;
    }
    task.addTo(TaskSet.READY);
    // Tasks that are only asking do not count here, or two could hand the slot back and forth for
    // ever.
    if (step.flow.room(task.run()) > 0 && step.flow.mayStart(task)) {
      task.removeFrom(TaskSet.READY);
      step.attempts.offer(task);
    } else {
      release(task);
    }
  }

  /**
   * Goes out after this step's requests, so that the freed slot goes to the oldest of all who want
   * it.
   */
  void release(String pool, Ticket ticket) {
    step.sendLast(Engine.POOL_PREFIX + pool, new PoolRelease(ticket));
  }

  /**
   * For a task whose run or version cannot be read. The row keeps its ticket, since a second
   * release is harmless.
   */
  void release(String runId, String taskId, TaskRow task) {
    if (task.getPool() != null && task.getPoolTicket() != null) {
      release(task.getPool(), new Ticket(step.dagId, runId, taskId, task.getPoolTicket()));
    }
  }

  /** A stand-in for a version that cannot be read names no pools, but the row does. */
  static @Nullable String poolOf(TaskRun task) {
    return task.peek().getPool() != null ? task.peek().getPool() : task.spec().pool();
  }

  void release(TaskRun task) {
    if (task.peek().getPoolTicket() != null) {
      Optional.ofNullable(poolOf(task)).ifPresent(pool -> release(pool, ticketOf(task)));
      task.row().setPoolTicket(null);
      task.removeFrom(TaskSet.ASKING_POOL);
      task.removeFrom(TaskSet.IN_POOL_LINE);
    }
  }

  private Ticket ticketOf(TaskRun task) {
    return new Ticket(
        step.dagId, task.run().id(), task.id(), requireNonNull(task.row().getPoolTicket()));
  }
}
