package dev.belfry.scheduler.engine.state;

import dev.belfry.state.TimerKind;
import dev.belfry.state.TimerRow;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The timers of one DAG, run, task or entry. */
public final class TimerSet<T extends Timer> {
  private final Timers timers;
  private final Map<String, Instant> dueTimes;
  private final String runKey;
  private final String subject;

  /**
   * @param dueTimes part of the owner's row, by which it finds a timer's own row to cancel it
   */
  TimerSet(Timers timers, Map<String, Instant> dueTimes, String runKey, String subject) {
    this.timers = timers;
    this.dueTimes = dueTimes;
    this.runKey = runKey;
    this.subject = subject;
  }

  public @Nullable Instant due(T timer) {
    return dueTimes.get(timer.stored().name());
  }

  public void set(T timer, Instant due) {
    cancel(timer);
    dueTimes.put(timer.stored().name(), due);
    timers.add(new TimerRow(timer.stored(), due, runKey, subject));
  }

  public void setNoLaterThan(T timer, Instant due) {
    Instant present = due(timer);
    if (present == null || due.isBefore(present)) {
      set(timer, due);
    }
  }

  /** Returns when it would have fired, or null if it was not set. */
  public @Nullable Instant cancel(T timer) {
    Instant due = dueTimes.remove(timer.stored().name());
    if (due != null) {
      timers.remove(new TimerRow(timer.stored(), due, runKey, subject));
    }
    return due;
  }

  void cancelAll() {
    rows().forEach(timers::remove);
    dueTimes.clear();
  }

  List<TimerRow> rows() {
    return dueTimes.entrySet().stream()
        .map(due -> new TimerRow(TimerKind.valueOf(due.getKey()), due.getValue(), runKey, subject))
        .toList();
  }
}
