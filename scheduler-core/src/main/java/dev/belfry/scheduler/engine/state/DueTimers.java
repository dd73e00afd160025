package dev.belfry.scheduler.engine.state;

import static java.util.Objects.requireNonNull;

import dev.belfry.schemas.BelfryException;
import dev.belfry.state.CallbackRow;
import dev.belfry.state.DagRow;
import dev.belfry.state.StopRow;
import dev.belfry.state.TimerRow;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.stream.Stream;

/** Takes stored timers back to their owners. */
public final class DueTimers {
  private static final int MAX_PER_WAKE = 200;
  private static final List<Timer> WITHOUT_RUN =
      Stream.<Timer>concat(Stream.of(DagTimer.values()), Stream.of(EntryTimer.values())).toList();
  private static final List<Timer> WITH_RUN =
      Stream.<Timer>concat(Stream.of(RunTimer.values()), Stream.of(TaskTimer.values())).toList();

  private final Table table;
  private final DagRow head;
  private final Timers timers;
  private final Runs runs;
  private final Outbox outbox;

  DueTimers(Table table, DagRow head, Timers timers, Runs runs, Outbox outbox) {
    this.table = table;
    this.head = head;
    this.timers = timers;
    this.runs = runs;
    this.outbox = outbox;
  }

  /**
   * Runs {@code first}, and then fires the timers that were due before that. A timer that is set
   * meanwhile waits for the next wake, so that reports which are on their way come before it.
   */
  public void fire(Instant upTo, Runnable first, Timer.Handler handler, Runnable afterEach) {
    Instant earliest = head.getTimersDue();
    if (earliest == null || earliest.isAfter(upTo)) {
      first.run();
      return;
    }
    String from = Keys.TIMERS + Keys.sortable(earliest);
    NavigableMap<String, TimerRow> due =
        table.range(
            from,
            Keys.TIMERS + Keys.sortable(upTo.plusMillis(1)),
            false,
            MAX_PER_WAKE,
            TimerRow.class);
    head.setTimersDue(null);
    first.run();
    due.forEach(
        (key, timer) -> {
          // An earlier timer may have cancelled this one.
          if (outbox.hasBudget() && table.get(key, TimerRow.class) != null) {
            table.delete(key);
            dueTimesOf(timer).remove(timer.getKind().name());
            deliver(timer, handler);
            afterEach.run();
          }
        });
    table
        .first(from, Keys.endOf(Keys.TIMERS), TimerRow.class)
        .ifPresent(next -> timers.wakeBy(next.getDue()));
  }

  private void deliver(TimerRow row, Timer.Handler handler) {
    Timer timer = require(row);
    if (timer instanceof DagTimer ofDag) {
      handler.fire(ofDag);
    } else if (timer instanceof EntryTimer ofEntry) {
      handler.fire(ofEntry, row.getSubject());
    } else if (timer instanceof RunTimer ofRun) {
      handler.fire(ofRun, runs.get(row.getRunKey()), row.getDue());
    } else {
      taskOf(row).ifPresent(task -> handler.fire((TaskTimer) timer, task, row.getDue()));
    }
  }

  /**
   * A DAG's timer and a run's may have the same stored kind. Empty if this release does not know
   * it.
   */
  static Optional<Timer> timerOf(TimerRow row) {
    List<Timer> candidates = row.getRunKey().isEmpty() ? WITHOUT_RUN : WITH_RUN;
    return candidates.stream().filter(timer -> timer.stored() == row.getKind()).findFirst();
  }

  /** A later release may have set a timer that this one does not know, and must not drop. */
  private static Timer require(TimerRow row) {
    return timerOf(row)
        .orElseThrow(
            () ->
                Unreadable.row(
                    Timers.keyOf(row),
                    new BelfryException("this scheduler does not know that kind of timer")));
  }

  /** Does nothing if the timer has been set anew in this step. */
  void move(TimerRow timer, Duration by) {
    if (table.get(Timers.keyOf(timer), TimerRow.class) != null) {
      Instant due = timer.getDue().plus(by);
      table.delete(Timers.keyOf(timer));
      dueTimesOf(timer).put(timer.getKind().name(), due);
      timers.add(new TimerRow(timer.getKind(), due, timer.getRunKey(), timer.getSubject()));
    }
  }

  /** Where its owner keeps its due time. One that was set by {@link Timers#once} has no owner. */
  private Map<String, Instant> dueTimesOf(TimerRow timer) {
    String subject = timer.getSubject();
    if (!timer.getRunKey().isEmpty()) {
      return subject.isEmpty()
          ? runs.get(timer.getRunKey()).row.getTimers()
          : taskOf(timer).map(task -> task.row().getTimers()).orElseGet(HashMap::new);
    }
    if (!(require(timer) instanceof EntryTimer ofEntry)) {
      return head.getTimers();
    }
    return switch (ofEntry) {
      case STOP_LEASE -> requireNonNull(table.get(subject, StopRow.class)).getTimers();
      case CALLBACK ->
          requireNonNull(table.get(Keys.callback(subject), CallbackRow.class)).getTimers();
      case FORGET_ANSWER, DROP_OLD_LETTERS, REVIEW_WATCH -> new HashMap<>();
    };
  }

  /** Empty if the run has moved to a version without that task. */
  private Optional<TaskRun> taskOf(TimerRow timer) {
    return runs.get(timer.getRunKey()).tasks().withId(timer.getSubject());
  }
}
