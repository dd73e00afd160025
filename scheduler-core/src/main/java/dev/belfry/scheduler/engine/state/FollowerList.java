package dev.belfry.scheduler.engine.state;

import dev.belfry.protocol.RunSucceeded;
import dev.belfry.state.DagRow;
import dev.belfry.state.PointerRow;
import java.util.List;
import java.util.function.Consumer;

/** For {@code after}: the DAGs that follow this one, and the successes that it has been told of. */
public final class FollowerList {
  private final Table table;
  private final DagRow head;

  FollowerList(Table table, DagRow head) {
    this.table = table;
    this.head = head;
  }

  public boolean hasFollowers() {
    return head.getFollowers() > 0;
  }

  public void walk(Walk walk, Consumer<String> visitor) {
    walk.overRows(
        Keys.FOLLOWERS,
        head.getFollowers(),
        PointerRow.class,
        (key, row) -> visitor.accept(row.getTo()));
  }

  public void addFollower(String dagId) {
    if (table.get(Keys.FOLLOWERS + dagId, PointerRow.class) == null) {
      head.setFollowers(head.getFollowers() + 1);
      table.put(Keys.FOLLOWERS + dagId, new PointerRow(dagId));
    }
  }

  public void removeFollower(String dagId) {
    if (table.get(Keys.FOLLOWERS + dagId, PointerRow.class) != null) {
      head.setFollowers(head.getFollowers() - 1);
      table.delete(Keys.FOLLOWERS + dagId);
    }
  }

  /** The newest success of each followed DAG since the last triggered run, in order of arrival. */
  public List<RunSucceeded> arrivals() {
    return List.copyOf(head.getArrivals());
  }

  public void noteArrival(RunSucceeded success) {
    head.getArrivals().removeIf(arrival -> arrival.getDagId().equals(success.getDagId()));
    head.getArrivals().add(success);
  }

  public void keepArrivalsFrom(List<String> dagIds) {
    head.getArrivals().removeIf(arrival -> !dagIds.contains(arrival.getDagId()));
  }
}
