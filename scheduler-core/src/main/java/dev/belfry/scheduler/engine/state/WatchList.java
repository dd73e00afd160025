package dev.belfry.scheduler.engine.state;

import static java.util.Objects.requireNonNullElse;

import dev.belfry.protocol.Watch;
import dev.belfry.state.DagRow;
import dev.belfry.state.WatchRow;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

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

  public List<StoredWatch> all() {
    return under(Keys.WATCHES);
  }

  public List<StoredWatch> onTask(String taskId) {
    return under(prefixOf(taskId));
  }

  /** Whether another DAG waits for a run with this logical date, or for one that may follow it. */
  public boolean anyFrom(Instant logicalDate) {
    return all().stream().anyMatch(stored -> !stored.watch().getAt().isBefore(logicalDate));
  }

  private List<StoredWatch> under(String prefix) {
    return head.getWatchers() == 0
        ? List.of()
        : table.under(prefix, head.getWatchers(), WatchRow.class).entrySet().stream()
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
