package dev.belfry.scheduler.engine.state;

import dev.belfry.model.Limits;
import dev.belfry.state.BaselineRow;
import java.time.Duration;
import java.time.Instant;
import java.util.OptionalLong;

/** The mean durations of a DAG's successful runs, and of each task's successful attempts. */
public final class Baselines {
  private final Table table;
  private final Versions versions;
  private final Instant now;

  Baselines(Table table, Versions versions, Instant now) {
    this.table = table;
    this.versions = versions;
    this.now = now;
  }

  public OptionalLong meanOfRuns(Version version) {
    return meanAt(Keys.RUN_BASELINE, version);
  }

  public OptionalLong meanOfTask(String taskId, Version version) {
    return meanAt(Keys.taskBaseline(taskId), version);
  }

  public void addRun(Run run) {
    at(Keys.RUN_BASELINE).add(run.startDate(), durationOf(run), now);
    run.row.setInBaseline(true);
  }

  /** It does nothing for a run that was never added. */
  public void removeRun(Run run) {
    if (run.row.getInBaseline()) {
      at(Keys.RUN_BASELINE).remove(run.startDate(), durationOf(run));
      run.row.setInBaseline(false);
    }
  }

  public void addAttempt(String taskId, Instant start, Instant end) {
    at(Keys.taskBaseline(taskId)).add(start, Duration.between(start, end).toMillis(), now);
  }

  /** Drops those of the tasks that this version has, and the current one has not. */
  public void dropTasksLeftBehind(Version old) {
    old.dag.tasks().stream()
        .filter(task -> versions.current().graph.indexOf(task.id()) < 0)
        .forEach(task -> table.delete(Keys.taskBaseline(task.id())));
  }

  public void dropAll() {
    table.delete(Keys.RUN_BASELINE);
    table
        .under(Keys.taskBaseline(""), Limits.TASKS, BaselineRow.class)
        .keySet()
        .forEach(table::delete);
  }

  private OptionalLong meanAt(String key, Version version) {
    BaselineRow row = table.get(key, BaselineRow.class);
    return row == null
        ? OptionalLong.empty()
        : new Baseline(row, version.dag.timeliness().longRunning()).meanMillis(now);
  }

  private Baseline at(String key) {
    return new Baseline(
        table.getOrAdd(key, BaselineRow.class, Baseline::emptyRow),
        versions.current().dag.timeliness().longRunning());
  }

  private static long durationOf(Run run) {
    return Duration.between(run.startDate(), run.endDate().orElseThrow()).toMillis();
  }
}
