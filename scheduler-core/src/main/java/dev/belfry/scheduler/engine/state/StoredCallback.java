package dev.belfry.scheduler.engine.state;

import static java.util.Objects.requireNonNull;

import dev.belfry.client.Wrappers;
import dev.belfry.protocol.DeadLetter;
import dev.belfry.protocol.Delivery;
import dev.belfry.state.CallbackRow;
import dev.belfry.state.PointerRow;
import java.time.Instant;

/** One callback of which an attempt has been reported. */
public final class StoredCallback {
  private final String dagId;
  private final String id;
  private final CallbackRow row;
  private final Table table;
  private final Timers timers;
  private final Outbox outbox;

  StoredCallback(
      String dagId, String id, CallbackRow row, Table table, Timers timers, Outbox outbox) {
    this.dagId = dagId;
    this.id = id;
    this.row = row;
    this.table = table;
    this.timers = timers;
    this.outbox = outbox;
  }

  /** Whether it has succeeded or been discarded. It is then kept only to recognize repeats. */
  public boolean isSettled() {
    return row.getDelivery() == null;
  }

  public boolean isDead() {
    return row.getDead();
  }

  public Delivery lastDelivery() {
    return requireNonNull(row.getDelivery());
  }

  public int finishedAttempts() {
    return row.getFinishedAttempts();
  }

  /** Those since someone last retried it as a dead letter. */
  public int countedAttempts() {
    return row.getFinishedAttempts() - row.getForgivenAttempts();
  }

  public TimerSet<EntryTimer> timers() {
    return new TimerSet<>(timers, row.getTimers(), "", id);
  }

  public void noteFailure(Delivery delivery) {
    revive();
    row.setDelivery(delivery);
    row.setFinishedAttempts(delivery.getAttempt());
  }

  public void settle(Instant now) {
    revive();
    row.setDelivery(null);
    timers().set(EntryTimer.CALLBACK, now.plus(ExpiringRows.SPAN));
  }

  public void makeDead(DeadLetter letter, Instant expiry) {
    timers().set(EntryTimer.CALLBACK, expiry);
    row.setDead(true);
    table.put(Keys.DEAD_LETTERS + id, new PointerRow(id));
    outbox.emit(Wrappers.status(dagId, Keys.DEAD_LETTERS + id, letter));
  }

  /** Takes it off the list of dead letters, if it is there. */
  public void revive() {
    if (row.getDead()) {
      row.setDead(false);
      timers().cancel(EntryTimer.CALLBACK);
      table.delete(Keys.DEAD_LETTERS + id);
      outbox.emit(Wrappers.status(dagId, Keys.DEAD_LETTERS + id, null));
    }
  }

  public void renewRetries() {
    row.setForgivenAttempts(row.getFinishedAttempts());
  }

  public void delete() {
    revive();
    table.delete(Keys.callback(id));
  }
}
