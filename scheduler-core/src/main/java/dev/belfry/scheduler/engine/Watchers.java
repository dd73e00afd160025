package dev.belfry.scheduler.engine;

import static java.util.Objects.requireNonNullElse;

import dev.belfry.model.text.Times;
import dev.belfry.protocol.Watch;
import dev.belfry.protocol.WatchAnswer;
import dev.belfry.protocol.WatchState;
import dev.belfry.state.TimerKind;
import dev.belfry.state.WatchRow;
import java.time.Instant;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The awaited side of {@code wait_for}: keeps other DAGs' watches, and tells each when its answer
 * changes.
 */
final class Watchers {
  private final Step step;

  Watchers(Step step) {
    this.step = step;
  }

  void receive(Watch watch) {
    String key =
        Keys.byDate(prefixOf(watch.getTaskId()), watch.getAt(), Keys.ticket(watch.getTicket()));
    if (watch.getWithdrawn()) {
      remove(key);
    } else {
      step.table.put(key, new WatchRow(watch, null, null));
      step.dag.setWatchers(step.dag.getWatchers() + 1);
      step.admission.reconsider();
      review(key);
    }
  }

  void runChanged(Run run) {
    changed(Keys.WATCHES, run);
  }

  void taskChanged(TaskRun task) {
    changed(prefixOf(task.id()), task.run());
  }

  void reviewAll() {
    under(Keys.WATCHES).keySet().forEach(this::review);
  }

  /**
   * Whether another DAG waits for a run with this logical date, or for one that may come after it.
   */
  boolean mayWaitFor(Instant logicalDate) {
    return under(Keys.WATCHES).values().stream()
        .anyMatch(row -> !row.getWatch().getAt().isBefore(logicalDate));
  }

  private void changed(String prefix, Run run) {
    Instant date = run.row.getLogicalDate();
    under(prefix)
        .forEach(
            (key, row) -> {
              if (!row.getWatch().getAt().isBefore(date)) {
                if (row.getMetThrough() != null) {
                  row.setMetThrough(Times.earlier(row.getMetThrough(), date.minusMillis(1)));
                }
                review(key);
              }
            });
  }

  void review(String key) {
    WatchRow row = step.table.get(key, WatchRow.class);
    if (row == null) {
      return;
    }
    Optional<WatchAnswer> answer =
        step.hasBudget() ? new WatchCheck(step, row).answer() : Optional.empty();
    if (answer.isEmpty()) {
      step.timers.once(TimerKind.WATCH, step.now, key);
    } else if (!Objects.equals(answer.get(), row.getAnswer())) {
      row.setAnswer(answer.get());
      step.send(row.getWatch().getTicket().getDagId(), answer.get());
      if (answer.get().getState() == WatchState.MET) {
        remove(key);
      }
    }
  }

  private void remove(String key) {
    if (step.table.get(key, WatchRow.class) != null) {
      step.table.delete(key);
      step.dag.setWatchers(step.dag.getWatchers() - 1);
    }
  }

  private Map<String, WatchRow> under(String prefix) {
    return step.dag.getWatchers() == 0
        ? Map.of()
        : step.table.under(prefix, step.dag.getWatchers(), WatchRow.class);
  }

  private static String prefixOf(@Nullable String taskId) {
    return Keys.WATCHES + requireNonNullElse(taskId, "") + "/";
  }
}
