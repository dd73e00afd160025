package dev.belfry.scheduler.engine;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.belfry.model.text.Times;
import dev.belfry.state.CallbackRow;
import dev.belfry.state.StopRow;
import dev.belfry.state.TimerKind;
import dev.belfry.state.TimerRow;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A DAG's durable timers. Each is a row, ordered by due time; its owner keeps the due time too, to
 * cancel it.
 */
final class Timers {
  private static final int MAX_PER_WAKE = 200;

  /** A row that has timers, at most one of each kind. */
  record Owner(Map<String, Instant> dueTimes, String runKey, String subject) {
    @Nullable Instant due(TimerKind kind) {
      return dueTimes.get(kind.name());
    }

    List<TimerRow> all() {
      return dueTimes.entrySet().stream()
          .map(
              due -> new TimerRow(TimerKind.valueOf(due.getKey()), due.getValue(), runKey, subject))
          .toList();
    }
  }

  private final Step step;

  /**
   * This step's own. They count only if they outlast it, so that one that it cancels again wakes
   * nobody.
   */
  private final Map<String, Instant> added = new HashMap<>();

  Timers(Step step) {
    this.step = step;
  }

  Owner ofDag() {
    return new Owner(step.dag.getTimers(), "", "");
  }

  void set(Owner owner, TimerKind kind, Instant due) {
    cancel(owner, kind);
    owner.dueTimes().put(kind.name(), due);
    add(new TimerRow(kind, due, owner.runKey(), owner.subject()));
  }

  void setNoLaterThan(Owner owner, TimerKind kind, Instant due) {
    Instant present = owner.due(kind);
    if (present == null || due.isBefore(present)) {
      set(owner, kind, due);
    }
  }

  /** A timer that nobody will cancel. */
  void once(TimerKind kind, Instant due, String subject) {
    add(new TimerRow(kind, due, "", subject));
  }

  /** Returns when it would have fired, or null if it was not set. */
  @Nullable Instant cancel(Owner owner, TimerKind kind) {
    Instant due = owner.dueTimes().remove(kind.name());
    if (due != null) {
      String key = keyOf(new TimerRow(kind, due, owner.runKey(), owner.subject()));
      step.table.delete(key);
      added.remove(key);
    }
    return due;
  }

  /** Does nothing if the timer has been set anew in this step. */
  void move(TimerRow timer, Duration by) {
    if (step.table.get(keyOf(timer), TimerRow.class) != null) {
      step.table.delete(keyOf(timer));
      dueTimesOf(timer).put(timer.getKind().name(), timer.getDue().plus(by));
      add(
          new TimerRow(
              timer.getKind(), timer.getDue().plus(by), timer.getRunKey(), timer.getSubject()));
    }
  }

  void cancelAll(Owner owner) {
    List.copyOf(owner.dueTimes().keySet()).forEach(kind -> cancel(owner, TimerKind.valueOf(kind)));
  }

  /** Fires the timers that are due as the call begins, after running {@code first}. */
  void fireDue(Instant upTo, Runnable first, Consumer<TimerRow> action) {
    Instant earliest = step.dag.getTimersDue();
    if (earliest == null || earliest.isAfter(upTo)) {
      first.run();
      return;
    }
    String from = Keys.TIMERS + Keys.sortable(earliest);
    NavigableMap<String, TimerRow> due =
        step.table.range(
            from,
            Keys.TIMERS + Keys.sortable(upTo.plusMillis(1)),
            false,
            MAX_PER_WAKE,
            TimerRow.class);
    step.dag.setTimersDue(null);
    first.run();
    for (Map.Entry<String, TimerRow> timer : due.entrySet()) {
      // An earlier timer may have cancelled this one.
      if (step.hasBudget() && step.table.get(timer.getKey(), TimerRow.class) != null) {
        step.table.delete(timer.getKey());
        dueTimesOf(timer.getValue()).remove(timer.getValue().getKind().name());
        action.accept(timer.getValue());
      }
    }
    step.table
        .first(from, Keys.endOf(Keys.TIMERS), TimerRow.class)
        .ifPresent(next -> expect(next.getDue()));
  }

  void finish() {
    added.values().forEach(this::expect);
  }

  private Map<String, Instant> dueTimesOf(TimerRow timer) {
    if (timer.getRunKey().isEmpty()) {
      return switch (timer.getKind()) {
        case STOP -> requireNonNull(step.table.get(timer.getSubject(), StopRow.class)).getTimers();
        case CALLBACK ->
            requireNonNull(step.table.get(Keys.callback(timer.getSubject()), CallbackRow.class))
                .getTimers();
        default -> timer.getSubject().isEmpty() ? step.dag.getTimers() : new HashMap<>();
      };
    }
    Run run = step.runs.get(timer.getRunKey());
    return timer.getSubject().isEmpty()
        ? run.row.getTimers()
        : run.task(timer.getSubject()).map(task -> task.row().getTimers()).orElseGet(HashMap::new);
  }

  private void add(TimerRow timer) {
    String key = keyOf(timer);
    step.table.insert(key, timer);
    added.put(key, timer.getDue());
  }

  private void expect(Instant due) {
    step.dag.setTimersDue(Times.earlier(due, requireNonNullElse(step.dag.getTimersDue(), due)));
  }

  /** At one instant timers fire by the name of their kind, which puts misses before a timeout. */
  static String keyOf(TimerRow timer) {
    return Keys.byDate(
        Keys.TIMERS,
        timer.getDue(),
        timer.getKind() + "/" + timer.getRunKey() + "/" + timer.getSubject());
  }
}
