package dev.belfry.scheduler.engine.state;

import static java.util.Objects.requireNonNullElse;

import dev.belfry.protocol.Watch;
import dev.belfry.state.DagRow;
import dev.belfry.state.WatchRow;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** The watches that other DAGs have set on this one. Where there are none, no row is read. */
public final class WatchList {
  private final Table table;
  private final DagRow head;
  private final Timers timers;

  WatchList(Table table, DagRow head, Timers timers) {
    this.table = table;
    this.head = head;
    this.timers = timers;
  }

  public StoredWatch add(Watch watch) {
    var row = new WatchRow(watch, null, null);
    table.put(keyOf(watch), row);
    head.setWatchers(head.getWatchers() + 1);
    return new StoredWatch(keyOf(watch), row);
  }

  public void remove(Watch watch) {
    if (find(keyOf(watch)).isPresent()) {
      table.delete(keyOf(watch));
      head.setWatchers(head.getWatchers() - 1);
    }
  }

  public void reviewAt(StoredWatch watch, Instant time) {
    timers.once(EntryTimer.REVIEW_WATCH, time, watch.key);
  }

  /** By the subject of its timer. Empty if it has been met or withdrawn since. */
  public Optional<StoredWatch> find(String subject) {
    return Optional.ofNullable(table.get(subject, WatchRow.class))
        .map(row -> new StoredWatch(subject, row));
  }

  public List<StoredWatch> first(int limit) {
    return under(Keys.WATCHES, limit);
  }

  public List<StoredWatch> firstOnTask(String taskId, int limit) {
    return under(prefixOf(taskId), limit);
  }

  public void walk(Walk walk, Consumer<StoredWatch> visitor) {
    walk.overRows(
        Keys.WATCHES,
        head.getWatchers(),
        WatchRow.class,
        (key, row) -> visitor.accept(new StoredWatch(key, row)));
  }

  /**
   * Whether another DAG waits for a run with this logical date, or for one that may follow it. It
   * reads only the latest watch on each task.
   */
  public boolean anyFrom(Instant logicalDate) {
    for (String end = Keys.endOf(Keys.WATCHES); head.getWatchers() > 0; ) {
      Watch latest =
          table.last(Keys.WATCHES, end, WatchRow.class).map(WatchRow::getWatch).orElse(null);
      if (latest == null || !latest.getAt().isBefore(logicalDate)) {
        return latest != null;
      }
      end = prefixOf(requireNonNullElse(latest.getTaskId(), ""));
    }
    return false;
  }

  private List<StoredWatch> under(String prefix, int limit) {
    return head.getWatchers() == 0
        ? List.of()
        : table
            .under(prefix, Math.min(limit, head.getWatchers()), WatchRow.class)
            .entrySet()
            .stream()
            .map(row -> new StoredWatch(row.getKey(), row.getValue()))
            .toList();
  }

  private static String keyOf(Watch watch) {
    return Keys.byDate(
        prefixOf(requireNonNullElse(watch.getTaskId(), "")),
        watch.getAt(),
        Keys.ticket(watch.getTicket()));
  }

  private static String prefixOf(String taskId) {
    return Keys.WATCHES + taskId + "/";
  }
}
