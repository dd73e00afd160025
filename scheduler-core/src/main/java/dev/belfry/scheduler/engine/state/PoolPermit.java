package dev.belfry.scheduler.engine.state;

import static java.util.Objects.requireNonNull;

import dev.belfry.protocol.PoolRequest;
import dev.belfry.protocol.Ticket;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A task's claim on its pool: a ticket that stands in line there, or holds a permit. */
public final class PoolPermit {
  private final TaskRun task;

  PoolPermit(TaskRun task) {
    this.task = task;
  }

  public boolean hasTicket() {
    return task.peek().getPoolTicket() != null;
  }

  public boolean hasTicket(Ticket ticket) {
    return Objects.equals(task.peek().getPoolTicket(), ticket.getNumber());
  }

  /**
   * For a task that is not running: whether its pool had the ticket back while the DAG was set
   * aside.
   */
  public boolean isVoid() {
    Long number = task.peek().getPoolTicket();
    return number != null && number <= task.run().scope.head().getReleasedThrough();
  }

  public void request(String pool) {
    Scope scope = task.run().scope;
    task.row().setPoolTicket(DagState.nextNumber(scope.head()));
    task.row().setPool(pool);
    scope
        .outbox()
        .send(
            new Owner.OfPool(pool).key(),
            new PoolRequest(ticket(), task.run().logicalDate(), task.spec().priority()));
  }

  /** Gives back the permit, or leaves the line. It does nothing without a ticket. */
  public void release() {
    if (hasTicket()) {
      Outbox outbox = task.run().scope.outbox();
      String pool = pool();
      if (pool != null && (task.isIn(PhaseSet.ASKING_POOL) || task.isIn(PhaseSet.IN_POOL_LINE))) {
        outbox.leaveLine(pool, ticket());
      } else if (pool != null) {
        outbox.release(pool, ticket());
      }
      task.row().setPoolTicket(null);
    }
  }

  /** The pool's size when it last answered. Null if nobody had set one. */
  public @Nullable Integer poolSize() {
    return task.peek().getPoolSlots();
  }

  public void notePoolSize(@Nullable Integer size) {
    task.row().setPoolSlots(size);
  }

  /** Rows of format 0 do not say which pool their ticket is for. */
  public void notePool() {
    task.row().setPool(task.spec().pool());
  }

  /** The stand-in for a version that cannot be read names no pools, so the row is asked first. */
  @Nullable String pool() {
    return task.peek().getPool() != null ? task.peek().getPool() : task.spec().pool();
  }

  private Ticket ticket() {
    return new Ticket(
        task.run().dagId(), task.run().id(), task.id(), requireNonNull(task.row().getPoolTicket()));
  }
}
