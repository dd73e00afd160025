package dev.belfry.scheduler.engine.state;

import static java.util.Comparator.comparing;

import dev.belfry.protocol.RankCount;
import dev.belfry.state.CounterRow;
import dev.belfry.state.PoolBacklogRow;
import dev.belfry.state.PoolRow;
import java.util.ArrayList;
import java.util.List;

/**
 * Counts the tasks that wait for a pool, by priority. Most have priority 0, so those have no row,
 * and are what the others leave of the total.
 */
record PoolRanks(Table table, PoolRow head) {
  private static final int MAX_LISTED = 32;

  int total() {
    return head.getWaiting() + head.getBacklog();
  }

  void countTicket(int priority, int change) {
    head.setWaiting(head.getWaiting() + change);
    count(priority, change);
  }

  /**
   * @param sign 1 to add it, and -1 to take it away
   */
  void countBacklog(PoolBacklogRow backlog, int sign) {
    for (RankCount rank : backlog.getTasks()) {
      head.setBacklog(head.getBacklog() + sign * rank.getTasks());
      count(rank.getRank(), sign * rank.getTasks());
    }
  }

  /** The highest comes first, and the last stands for lower ones too. */
  List<RankCount> listed() {
    List<RankCount> ranks = new ArrayList<>();
    if (head.getRanked() > 0) {
      table
          .under(Keys.RANKS, MAX_LISTED, CounterRow.class)
          .forEach(
              (key, row) -> ranks.add(new RankCount(Keys.priorityIn(key), (int) row.getCount())));
    }
    if (total() > head.getRanked()) {
      ranks.add(new RankCount(0L, total() - head.getRanked()));
    }
    ranks.sort(comparing(RankCount::getRank).reversed());
    if (ranks.size() >= MAX_LISTED) {
      ranks.subList(MAX_LISTED, ranks.size()).clear();
      RankCount last = ranks.get(MAX_LISTED - 1);
      last.setTasks(last.getTasks() + total() - ranks.stream().mapToInt(RankCount::getTasks).sum());
    }
    return ranks;
  }

  private void count(long priority, int change) {
    if (priority != 0) {
      head.setRanked(head.getRanked() + change);
      CounterRow row = table.getOrAdd(Keys.rank(priority), CounterRow.class, CounterRow::new);
      row.setCount(row.getCount() + change);
      if (row.getCount() == 0) {
        table.delete(Keys.rank(priority));
      }
    }
  }
}
