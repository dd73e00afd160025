package dev.belfry.scheduler.engine.state;

import static java.util.Objects.requireNonNull;

import dev.belfry.protocol.AttemptId;
import dev.belfry.protocol.WorkerId;
import dev.belfry.state.DagRow;
import dev.belfry.state.StopRow;
import java.time.Duration;
import java.time.Instant;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Optional;
import java.util.function.Consumer;

/** A DAG's attempts that are stopping. There are usually none, and then no row is read. */
public final class StopList {
  private final Table table;
  private final DagRow head;
  private final Timers timers;
  private final Outbox outbox;
  private final Runs runs;

  StopList(Table table, DagRow head, Timers timers, Outbox outbox, Runs runs) {
    this.table = table;
    this.head = head;
    this.timers = timers;
    this.outbox = outbox;
    this.runs = runs;
  }

  /** The stop takes over the task's permit. */
  public void add(TaskRun task, Instant leaseEnd) {
    var row =
        new StopRow(
            task.run().row.getKey(),
            task.attempt().id(),
            task.attempt().worker(),
            task.permit().pool(),
            task.row().getPoolTicket(),
            new HashMap<>());
    task.row().setPoolTicket(null);
    task.flag(TaskFlag.STOPPING);
    Stop stop = wrap(row);
    table.put(stop.key(), row);
    head.setStops(head.getStops() + 1);
    stop.timers().set(EntryTimer.STOP_LEASE, leaseEnd);
  }

  /**
   * Rows of format 0 note a stop on its task, and not when its worker was last heard. This gives
   * each such stop its own row. A run never has both kinds, so its first stop speaks for all.
   */
  public void adopt(Run run, Duration lease) {
    BitSet stopping = run.tasks().indexes(TaskFlag.STOPPING);
    if (stopping.isEmpty() || !run.tasks().at(stopping.nextSetBit(0)).peek().getStopping()) {
      return;
    }
    for (TaskRun task : run.tasks().among(stopping)) {
      if (task.peek().getStopping()) {
        task.row().setStopping(false);
        add(task, task.attempt().checkAt().plus(lease));
      }
    }
  }

  public void walk(Walk walk, Consumer<Stop> visitor) {
    walk.overRows(
        Keys.STOPS, head.getStops(), StopRow.class, (key, row) -> visitor.accept(wrap(row)));
  }

  public void remove(Stop stop) {
    stop.timers().cancel(EntryTimer.STOP_LEASE);
    table.delete(stop.key());
    head.setStops(head.getStops() - 1);
    stop.releasePermit();
  }

  /** By the subject of its timer. */
  public Stop get(String subject) {
    return wrap(requireNonNull(table.get(subject, StopRow.class)));
  }

  public Optional<Stop> of(Run run, String taskId) {
    return head.getStops() == 0
        ? Optional.empty()
        : Optional.ofNullable(table.get(Keys.stop(run.row.getKey(), taskId), StopRow.class))
            .map(this::wrap);
  }

  public Optional<Stop> of(AttemptId attempt, WorkerId worker) {
    return head.getStops() == 0
        ? Optional.empty()
        : runs.withId(attempt.getRunId())
            .flatMap(run -> of(run, attempt.getTaskId()))
            .filter(stop -> stop.attempt().equals(attempt) && stop.worker().equals(worker));
  }

  public boolean anyIn(Run run) {
    return head.getStops() > 0
        && !table.under(Keys.stop(run.row.getKey(), ""), 1, StopRow.class).isEmpty();
  }

  Stop wrap(StopRow row) {
    return new Stop(row, timers, outbox);
  }
}
