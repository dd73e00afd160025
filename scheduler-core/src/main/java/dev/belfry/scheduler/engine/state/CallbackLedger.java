package dev.belfry.scheduler.engine.state;

import static java.util.Objects.requireNonNull;

import dev.belfry.protocol.Delivery;
import dev.belfry.state.CallbackRow;
import dev.belfry.state.PointerRow;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.NavigableMap;

/** A DAG's callbacks that have been reported, and the dead letters among them. */
public final class CallbackLedger {
  private static final int MAX_DROPPED = 200;

  private final String dagId;
  private final Table table;
  private final Timers timers;
  private final Outbox outbox;

  CallbackLedger(String dagId, Table table, Timers timers, Outbox outbox) {
    this.dagId = dagId;
    this.table = table;
    this.timers = timers;
    this.outbox = outbox;
  }

  public StoredCallback get(String id) {
    return wrap(id, requireNonNull(table.get(Keys.callback(id), CallbackRow.class)));
  }

  public StoredCallback getOrAdd(Delivery delivery) {
    String id = delivery.getCallbackId();
    return wrap(
        id,
        table.getOrAdd(
            Keys.callback(id),
            CallbackRow.class,
            () -> new CallbackRow(0, 0, false, delivery, new HashMap<>())));
  }

  public boolean isDeadLetter(String id) {
    return table.get(Keys.DEAD_LETTERS + id, PointerRow.class) != null;
  }

  /** The ids of the first so many. */
  public List<String> deadLetters(int limit) {
    return table.under(Keys.DEAD_LETTERS, limit, PointerRow.class).values().stream()
        .map(PointerRow::getTo)
        .toList();
  }

  /** Dead letters of format 0 have no timers of their own, so they get one for all. */
  public void dropOldLettersAt(Instant time) {
    if (!deadLetters(1).isEmpty()) {
      timers.once(EntryTimer.DROP_OLD_LETTERS, time, Keys.DEAD_LETTERS);
    }
  }

  /**
   * Drops a step's worth of them.
   *
   * @param subject of that timer, which says where to go on
   */
  public void dropOldLetters(String subject, Instant now) {
    NavigableMap<String, PointerRow> letters =
        table.range(subject, Keys.endOf(Keys.DEAD_LETTERS), false, MAX_DROPPED, PointerRow.class);
    letters.values().stream()
        .map(letter -> get(letter.getTo()))
        .filter(callback -> callback.timers().due(EntryTimer.CALLBACK) == null)
        .forEach(StoredCallback::delete);
    if (letters.size() == MAX_DROPPED) {
      timers.once(EntryTimer.DROP_OLD_LETTERS, now, letters.lastKey() + " ");
    }
  }

  private StoredCallback wrap(String id, CallbackRow row) {
    return new StoredCallback(dagId, id, row, table, timers, outbox);
  }
}
