package dev.belfry.scheduler.engine;

import static java.util.Objects.requireNonNullElse;

import dev.belfry.events.TimeRange;
import dev.belfry.model.Limits;
import dev.belfry.model.text.Times;
import dev.belfry.state.BaselineRow;
import dev.belfry.state.RunRow;
import dev.belfry.state.SkippedRow;
import dev.belfry.state.TimerKind;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;

/**
 * Bounds what is kept of runs that have shrunk: the newest of each chain, and none of a DAG that
 * was deleted long ago.
 */
record Forgetting(Step step) {
  static final int MAX_KEPT = 10_000;
  private static final int MAX_PER_STEP = 200;

  void runShrunk(Run run) {
    String chain = Keys.chainOf(run.key());
    long excess = step.dag.getShrunkRuns().merge(chain, 1L, Long::sum) - MAX_KEPT;
    // A backfill that is under way would run the forgotten slots ahead of it once more.
    if (excess > 0 && step.dag.getBackfills().isEmpty()) {
      oldest(chain, (int) Math.min(excess + 2, MAX_PER_STEP)).stream()
          .filter(this::isBeyondUse)
          .limit(excess)
          .forEach(this::forget);
    }
  }

  /** A new run has taken the place of one that had shrunk. */
  void runReplaced(String key) {
    step.dag
        .getShrunkRuns()
        .computeIfPresent(Keys.chainOf(key), (chain, count) -> Math.max(0, count - 1));
  }

  void dagDeleted() {
    step.timers.set(
        step.timers.ofDag(),
        TimerKind.RETENTION,
        step.now.plus(step.engine.settings.runRetention()));
  }

  void dagPublished() {
    step.timers.cancel(step.timers.ofDag(), TimerKind.RETENTION);
  }

  /**
   * Only the head and the last version stay, so that a DAG of the same id goes on with its sequence
   * and its slots.
   */
  void forgetDeletedDag() {
    List<Run> runs =
        Stream.of(Keys.SLOT_CHAIN, Keys.UNSCHEDULED_CHAIN)
            .flatMap(chain -> oldest(chain, MAX_PER_STEP).stream())
            .toList();
    List<Run> shrunk = runs.stream().filter(run -> run.row.getShrunk()).toList();
    shrunk.forEach(this::forget);
    if (!shrunk.isEmpty()) {
      step.timers.set(step.timers.ofDag(), TimerKind.RETENTION, step.now);
    } else if (!runs.isEmpty()) {
      dagDeleted();
    } else {
      step.table.delete(Keys.RUN_BASELINE);
      step.table
          .under(Keys.taskBaseline(""), Limits.TASKS, BaselineRow.class)
          .keySet()
          .forEach(step.table::delete);
      step.definitions.versionDropped(step.dag.getVersion());
    }
  }

  /** Whether a slot that has no run may have had one. */
  boolean covers(Instant slot) {
    return step.dag.getForgotten() != null && Skips.contains(step.dag.getForgotten(), slot);
  }

  private List<Run> oldest(String chain, int limit) {
    return step.table.under(Keys.RUNS + chain, limit, RunRow.class).values().stream()
        .map(row -> step.runs.get(row.getKey()))
        .toList();
  }

  /**
   * The next run may ask how this one ended, and the schedule passes over a slot only if it finds
   * its run.
   */
  private boolean isBeyondUse(Run run) {
    return run.row.getShrunk()
        && step.runs.after(run.key()).filter(next -> next.row.getShrunk()).isPresent()
        && !(run.hasSlot()
            && step.versions.current().hasTimetable()
            && run.row.getLogicalDate().isAfter(step.slots.lowerBound(step.versions.current())));
  }

  private void forget(Run run) {
    step.runs.remove(run.row);
    runReplaced(run.key());
    Instant slot = run.row.getLogicalDate();
    if (run.hasSlot() && !slot.isAfter(step.slots.lowerBound(step.versions.current()))) {
      TimeRange range = requireNonNullElse(step.dag.getForgotten(), new TimeRange(slot, slot));
      step.dag.setForgotten(
          new TimeRange(Times.earlier(range.getStart(), slot), Times.later(range.getEnd(), slot)));
      step.table
          .range(
              Keys.SKIPPED + Keys.sortable(range.getStart()),
              Keys.SKIPPED + Keys.sortable(slot),
              false,
              MAX_PER_STEP,
              SkippedRow.class)
          .forEach(
              (key, skipped) -> {
                if (covers(skipped.getLast())) {
                  step.table.delete(key);
                }
              });
    }
  }
}
