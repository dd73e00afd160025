package dev.belfry.scheduler.dispatch;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNull;

import dev.belfry.protocol.RankCount;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * The ready tasks of one queue in one partition. The best rank goes first. Within it goes the DAG
 * whose last turn was longest ago, and of that DAG the oldest run.
 */
final class QueueLine {
  record RunRef(Instant logicalDate, String key) {}

  /** The run whose turn it is. */
  record Next(String owner, String runKey) {}

  private static final Comparator<RunRef> OLDEST_FIRST =
      comparing(RunRef::logicalDate).thenComparing(RunRef::key);

  /** One DAG's tasks at one rank, counted by run. */
  private static final class DagTasks {
    final String owner;
    final long arrival;
    final NavigableMap<RunRef, Integer> byRun = new TreeMap<>(OLDEST_FIRST);
    long turn;

    DagTasks(String owner, long arrival) {
      this.owner = owner;
      this.arrival = arrival;
    }
  }

  private static final class Rank {
    final Map<String, DagTasks> byOwner = new HashMap<>();
    final NavigableSet<DagTasks> inTurn =
        new TreeSet<>(
            Comparator.<DagTasks>comparingLong(dag -> dag.turn)
                .thenComparingLong(dag -> dag.arrival));
    int tasks;

    void moveBack(DagTasks dag, long turn) {
      inTurn.remove(dag);
      dag.turn = Math.max(dag.turn, turn);
      inTurn.add(dag);
    }
  }

  private final NavigableMap<Long, Rank> ranks = new TreeMap<>(Comparator.reverseOrder());
  private long arrivals;
  private int tasks;

  void add(String owner, RunRef run, long rank, int count, long turn) {
    Rank at = ranks.computeIfAbsent(rank, any -> new Rank());
    DagTasks dag = at.byOwner.computeIfAbsent(owner, any -> new DagTasks(owner, arrivals++));
    dag.byRun.merge(run, count, Integer::sum);
    at.moveBack(dag, turn);
    at.tasks += count;
    tasks += count;
  }

  void remove(String owner, RunRef run, long rank, int count) {
    Rank at = requireNonNull(ranks.get(rank));
    DagTasks dag = requireNonNull(at.byOwner.get(owner));
    dag.byRun.computeIfPresent(run, (same, had) -> had == count ? null : had - count);
    at.tasks -= count;
    tasks -= count;
    if (dag.byRun.isEmpty()) {
      at.byOwner.remove(owner);
      at.inTurn.remove(dag);
    }
    if (at.byOwner.isEmpty()) {
      ranks.remove(rank);
    }
  }

  /** Its DAG goes to the back. The task stays counted until its run says that it has gone. */
  Next takeTurn(long turn) {
    Rank best = ranks.firstEntry().getValue();
    DagTasks dag = best.inTurn.first();
    best.moveBack(dag, turn);
    return new Next(dag.owner, dag.byRun.firstKey().key());
  }

  int tasks() {
    return tasks;
  }

  long bestRank() {
    return ranks.firstKey();
  }

  int dagsAtBestRank() {
    return ranks.firstEntry().getValue().byOwner.size();
  }

  /** The last that is listed stands for those below it too. */
  List<RankCount> counts(int limit) {
    List<RankCount> counts = new ArrayList<>();
    int left = tasks;
    for (Map.Entry<Long, Rank> rank : ranks.entrySet()) {
      int count = counts.size() == limit - 1 ? left : rank.getValue().tasks;
      counts.add(new RankCount(rank.getKey(), count));
      left -= count;
      if (left == 0) {
        break;
      }
    }
    return counts;
  }
}
