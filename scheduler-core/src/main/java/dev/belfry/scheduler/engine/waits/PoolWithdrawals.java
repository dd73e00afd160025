package dev.belfry.scheduler.engine.waits;

import dev.belfry.events.RunState;
import dev.belfry.protocol.PoolWithdrawal;
import dev.belfry.scheduler.engine.run.RunObserver;
import dev.belfry.scheduler.engine.state.DagState;
import dev.belfry.scheduler.engine.state.Outbox;
import dev.belfry.scheduler.engine.state.Owner;
import dev.belfry.scheduler.engine.state.PhaseSet;
import dev.belfry.scheduler.engine.state.Run;
import dev.belfry.scheduler.engine.state.TaskRun;
import dev.belfry.scheduler.engine.state.Version;
import dev.belfry.scheduler.engine.state.Versions;
import dev.belfry.scheduler.engine.task.BulkChanges;
import dev.belfry.scheduler.engine.task.TaskMachine;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Takes the tickets of a whole run or DAG out of the pools' lines at once. Cancelling their tasks
 * takes many steps, and meanwhile each permit would be offered to one dead ticket after another.
 */
public final class PoolWithdrawals implements RunObserver {
  private static final int MAX_POOLS = 100;

  private final DagState dag;
  private final Versions versions;
  private final Outbox outbox;
  private final TaskMachine machine;

  public PoolWithdrawals(DagState dag, Versions versions, Outbox outbox, TaskMachine machine) {
    this.dag = dag;
    this.versions = versions;
    this.outbox = outbox;
    this.machine = machine;
  }

  /** It must be followed by {@link #askAgainForTeardowns} for each running run. */
  public void withdrawAll() {
    Version version = versions.current();
    withdraw(version.poolsOf(version.graph.where(any -> true)), null);
  }

  /**
   * A few tickets are released within the step, and a withdrawal has the pool read all of the
   * DAG's.
   */
  @Override
  public void stopping(Run run, RunState verdict) {
    BitSet inLine = inLine(run);
    if (inLine.cardinality() > BulkChanges.FEW) {
      withdraw(run.version().poolsOf(inLine), run.id());
      askAgainForTeardowns(run);
    }
  }

  /** A teardown still runs, but its ticket has gone with the others. */
  public void askAgainForTeardowns(Run run) {
    BitSet teardowns = inLine(run);
    teardowns.and(run.version().teardowns);
    for (TaskRun teardown : run.tasks().among(teardowns)) {
      teardown.permit().release();
      machine.leavePoolLine(teardown);
      run.noteChange();
    }
  }

  private static BitSet inLine(Run run) {
    return run.tasks().indexes(PhaseSet.ASKING_POOL, PhaseSet.IN_POOL_LINE);
  }

  /** Each ticket is released with its task anyway, so a pool that is left out only hears later. */
  private void withdraw(List<String> pools, @Nullable String runId) {
    pools.stream()
        .limit(MAX_POOLS)
        .forEach(
            pool ->
                outbox.send(
                    new Owner.OfPool(pool).key(),
                    new PoolWithdrawal(dag.id(), runId, dag.lastNumber())));
  }
}
