package dev.belfry.scheduler.engine.state;

import static java.util.Objects.requireNonNullElse;

import dev.belfry.model.text.Times;
import dev.belfry.state.DagRow;
import dev.belfry.state.TimerRow;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;

/** The rows of a DAG's timers, in the order in which they fire. */
final class Timers {
  private final Table table;
  private final DagRow head;

  /**
   * A step often sets a timer and cancels it again. So its own timers count towards the DAG's next
   * wake only if they outlast it.
   */
  private final Map<String, Instant> added = new HashMap<>();

  Timers(Table table, DagRow head) {
    this.table = table;
    this.head = head;
  }

  static String keyOf(TimerRow timer) {
    return Keys.byDate(
        Keys.TIMERS,
        timer.getDue(),
        timer.getKind() + "/" + timer.getRunKey() + "/" + timer.getSubject());
  }

  void add(TimerRow timer) {
    String key = keyOf(timer);
    table.insert(key, timer);
    added.put(key, timer.getDue());
  }

  /** A timer that nobody will cancel, so that no row need know of it. */
  void once(EntryTimer timer, Instant due, String subject) {
    add(new TimerRow(timer.stored(), due, "", subject));
  }

  void remove(TimerRow timer) {
    String key = keyOf(timer);
    table.delete(key);
    added.remove(key);
  }

  void wakeBy(Instant due) {
    head.setTimersDue(Times.earlier(due, requireNonNullElse(head.getTimersDue(), due)));
  }

  void finish() {
    added.values().forEach(this::wakeBy);
  }
}
