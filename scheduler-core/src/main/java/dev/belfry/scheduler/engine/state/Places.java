package dev.belfry.scheduler.engine.state;

import static java.util.Objects.requireNonNull;

import dev.belfry.state.DagRow;
import dev.belfry.state.PointerRow;
import dev.belfry.state.WaitingRun;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Which runs hold the places of {@code max_active_runs}, and which are queued for one. */
public final class Places {
  /** A running run that waits on its previous run or on another DAG, or has given way. */
  public record Waiter(
      RunKey key, Instant logicalDate, boolean onPast, boolean onOtherDag, boolean gaveWay) {
    public boolean waits() {
      return onPast || onOtherDag;
    }
  }

  private final Table table;
  private final DagRow head;
  private final Runs runs;
  private @Nullable Run justQueued;

  Places(Table table, DagRow head, Runs runs) {
    this.table = table;
    this.head = head;
    this.runs = runs;
  }

  /** Those that gave way are included. */
  public int running() {
    return head.getRunningRuns();
  }

  /** Those that are parked are not included. */
  public int queued() {
    return head.getQueuedRuns();
  }

  public int parked() {
    return head.getParkedRuns();
  }

  public void enqueue(Run run, boolean parked) {
    run.row.setParked(parked);
    count(run, 1);
    table.insert(indexKey(run), new PointerRow(run.row.getKey()));
    justQueued = parked ? null : run;
  }

  public void dequeue(Run run) {
    justQueued = null;
    count(run, -1);
    table.delete(indexKey(run));
    run.row.setParked(false);
  }

  public void occupy() {
    head.setRunningRuns(running() + 1);
  }

  public void vacate(Run run) {
    head.setRunningRuns(running() - 1);
    removeWaiter(run.key());
  }

  /**
   * The queued run with the oldest logical date. A run is usually alone in the queue, and then the
   * store need not be searched.
   */
  public Optional<Run> firstQueued() {
    return justQueued != null && queued() == 1
        ? Optional.of(justQueued)
        : table.first(Keys.QUEUE, Keys.endOf(Keys.QUEUE), PointerRow.class).map(runs::target);
  }

  /** How many runs of earlier slots are parked, up to a limit. */
  public int parkedBefore(Instant slot, int limit) {
    return parked() == 0
        ? 0
        : table
            .range(
                Keys.PARKED + Keys.SLOT_CHAIN,
                Keys.PARKED + Keys.slotRun(slot),
                false,
                limit,
                PointerRow.class)
            .size();
  }

  public boolean hasWaiters() {
    return !head.getWaitingRuns().isEmpty();
  }

  public List<Waiter> waiters() {
    return hasWaiters() ? head.getWaitingRuns().stream().map(Places::waiterOf).toList() : List.of();
  }

  public Optional<Waiter> waiter(RunKey key) {
    return Optional.ofNullable(rowOf(key)).map(Places::waiterOf);
  }

  public boolean hasGivenWay(Run run) {
    WaitingRun row = rowOf(run.key());
    return row != null && row.getGaveWay();
  }

  public void noteWaits(Run run, boolean onPast, boolean onOtherDag, boolean gaveWay) {
    removeWaiter(run.key());
    if (onPast || onOtherDag || gaveWay) {
      head.getWaitingRuns()
          .add(new WaitingRun(run.row.getKey(), run.logicalDate(), onPast, onOtherDag, gaveWay));
    }
  }

  public void noteGaveWay(Waiter waiter) {
    requireNonNull(rowOf(waiter.key())).setGaveWay(true);
  }

  private @Nullable WaitingRun rowOf(RunKey key) {
    for (WaitingRun row : head.getWaitingRuns()) {
      if (row.getKey().equals(key.text())) {
        return row;
      }
    }
    return null;
  }

  private void removeWaiter(RunKey key) {
    head.getWaitingRuns().removeIf(row -> row.getKey().equals(key.text()));
  }

  private static Waiter waiterOf(WaitingRun row) {
    return new Waiter(
        new RunKey(row.getKey()),
        row.getLogicalDate(),
        row.getOnPast(),
        row.getOnOtherDag(),
        row.getGaveWay());
  }

  private void count(Run run, int change) {
    if (run.isParked()) {
      head.setParkedRuns(parked() + change);
    } else {
      head.setQueuedRuns(queued() + change);
    }
  }

  private static String indexKey(Run run) {
    return run.isParked()
        ? Keys.PARKED + run.row.getKey()
        : Keys.byDate(Keys.QUEUE, run.logicalDate(), run.row.getKey());
  }
}
