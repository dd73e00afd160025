package dev.belfry.scheduler.engine.state;

import static java.util.Objects.requireNonNull;

import dev.belfry.protocol.AttemptId;
import dev.belfry.protocol.Ticket;
import dev.belfry.protocol.WorkerId;
import dev.belfry.state.StopRow;

/**
 * An attempt that has been told to stop, and may still be running. It has a row and a timer of its
 * own, because its task may be cleared, and its run may end, before it has stopped.
 */
public final class Stop {
  private final StopRow row;
  private final Timers timers;
  private final Outbox outbox;

  Stop(StopRow row, Timers timers, Outbox outbox) {
    this.row = row;
    this.timers = timers;
    this.outbox = outbox;
  }

  public AttemptId attempt() {
    return row.getAttempt();
  }

  public WorkerId worker() {
    return row.getWorker();
  }

  public RunKey runKey() {
    return new RunKey(row.getRunKey());
  }

  public TimerSet<EntryTimer> timers() {
    return new TimerSet<>(timers, row.getTimers(), "", key());
  }

  public void releasePermit() {
    if (row.getPoolTicket() != null) {
      outbox.release(
          requireNonNull(row.getPool()),
          new Ticket(
              attempt().getDagId(),
              attempt().getRunId(),
              attempt().getTaskId(),
              row.getPoolTicket()));
      row.setPoolTicket(null);
    }
  }

  String key() {
    return Keys.stop(row.getRunKey(), attempt().getTaskId());
  }
}
