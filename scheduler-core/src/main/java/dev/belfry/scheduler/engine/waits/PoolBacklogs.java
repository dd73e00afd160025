package dev.belfry.scheduler.engine.waits;

import dev.belfry.protocol.PoolBacklog;
import dev.belfry.protocol.RankCount;
import dev.belfry.scheduler.engine.run.RunObserver;
import dev.belfry.scheduler.engine.state.Outbox;
import dev.belfry.scheduler.engine.state.Owner;
import dev.belfry.scheduler.engine.state.PhaseSet;
import dev.belfry.scheduler.engine.state.Run;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/**
 * Tells pools of the tasks that wait for them without a ticket, behind those that their run has in
 * line. It is only for a pool's status, and so goes out with the run's.
 */
public final class PoolBacklogs implements RunObserver {
  private static final int MAX_RANKS = 16;

  private final Outbox outbox;

  public PoolBacklogs(Outbox outbox) {
    this.outbox = outbox;
  }

  public void report(Run run) {
    Set<String> pools = new TreeSet<>(run.poolsWithBacklog());
    pools.addAll(run.version().poolsOf(run.tasks().indexes(PhaseSet.IN_POOL_LINE)));
    for (String pool : pools) {
      List<RankCount> tasks = backlogOf(run, pool);
      if (run.noteBacklog(pool, tasks)) {
        outbox.send(new Owner.OfPool(pool).key(), new PoolBacklog(run.dagId(), run.id(), tasks));
      }
    }
  }

  @Override
  public void ended(Run run) {
    report(run);
  }

  /** With none in line, the ready tasks wait for {@code max_active_tasks}, and not for the pool. */
  private static List<RankCount> backlogOf(Run run, String pool) {
    BitSet ofPool = run.version().tasksOfPool(pool);
    BitSet ready = run.tasks().indexes(PhaseSet.READY);
    ready.and(ofPool);
    List<RankCount> ranks = new ArrayList<>();
    if (!ready.isEmpty() && ofPool.intersects(run.tasks().indexes(PhaseSet.IN_POOL_LINE))) {
      run.version()
          .inStartOrder(
              ready,
              index -> {
                count(ranks, run.graph().task(index).priority());
                return true;
              });
    }
    return ranks;
  }

  private static void count(List<RankCount> ranks, long priority) {
    RankCount last = ranks.isEmpty() ? null : ranks.get(ranks.size() - 1);
    if (last == null || (last.getRank() != priority && ranks.size() < MAX_RANKS)) {
      ranks.add(new RankCount(priority, 1));
    } else {
      last.setTasks(last.getTasks() + 1);
    }
  }
}
