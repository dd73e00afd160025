package dev.belfry.scheduler.engine;

import static java.util.Objects.requireNonNull;

import dev.belfry.events.OverrunKind;
import dev.belfry.events.RunState;
import dev.belfry.events.RunType;
import dev.belfry.model.Dag;
import dev.belfry.model.Task;
import dev.belfry.model.text.Times;
import dev.belfry.state.BaselineRow;
import dev.belfry.state.ForecastRow;
import dev.belfry.state.TimerKind;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * The two warnings that rest on history: a run that takes much longer than usual, and one that is
 * predicted to be late.
 */
final class Overruns {
  private final Step step;

  Overruns(Step step) {
    this.step = step;
  }

  void runStarted(Run run) {
    Dag.LongRunning settings = run.version().dag.timeliness().longRunning();
    OptionalLong mean = meanAt(Keys.RUN_BASELINE, run);
    run.row.setMeanMs(mean.isPresent() ? mean.getAsLong() : null);
    if (mean.isPresent() && settings.enabled()) {
      long limit =
          Math.max(
              Math.round(mean.getAsLong() * settings.factor()),
              mean.getAsLong() + settings.minExcess().toMillis());
      step.timers.set(run.timers(), TimerKind.LONG_RUNNING, step.now.plusMillis(limit));
    }
    if (run.row.getType() != RunType.BACKFILL && promisedEnd(run).isPresent()) {
      fixMeans(run);
    }
  }

  private void fixMeans(Run run) {
    List<Long> means = new ArrayList<>();
    for (Task task : run.version().dag.tasks()) {
      OptionalLong mean =
          step.attempts.endsInScheduler(task)
              ? OptionalLong.of(0)
              : meanAt(Keys.taskBaseline(task.id()), run);
      if (mean.isEmpty()) {
        return;
      }
      means.add(mean.getAsLong());
    }
    step.table.put(Keys.forecast(run.key()), new ForecastRow(means));
    step.timers.set(run.timers(), TimerKind.FORECAST, step.now);
  }

  void warnLongRunning(Run run) {
    run.row.setLongRunning(true);
    step.events.overrun(run, OverrunKind.LONG_RUNNING, null, null);
    step.explanations.changed(run);
  }

  /**
   * Work has come back, as with a retry. Any other report only shortens what is left, so the timer
   * stays early enough.
   */
  void reconsider(Run run) {
    if (run.is(RunState.RUNNING) && hasForecast(run)) {
      step.timers.set(run.timers(), TimerKind.FORECAST, step.now);
    }
  }

  /**
   * Warns, or sets the timer for the moment at which the prediction would reach the due time if
   * nothing ended.
   */
  void forecast(Run run) {
    ForecastRow means = step.table.get(Keys.forecast(run.key()), ForecastRow.class);
    Instant due = promisedEnd(run).filter(step.now::isBefore).orElse(null);
    if (means == null || due == null) {
      return;
    }
    CriticalPath path = CriticalPath.of(run, means.getMeansMs());
    Instant growing = step.now.plusMillis(path.fromNowMillis());
    if (path.fixedEnd().isAfter(due) || !growing.isBefore(due)) {
      run.row.setAtRisk(true);
      step.events.overrun(run, OverrunKind.SLA_AT_RISK, Times.later(path.fixedEnd(), growing), due);
      step.explanations.changed(run);
      dropForecast(run);
    } else if (path.fromNowMillis() > 0) {
      step.timers.set(run.timers(), TimerKind.FORECAST, due.minusMillis(path.fromNowMillis()));
    }
  }

  void attemptSucceeded(TaskRun task, Instant start, Instant end) {
    baseline(Keys.taskBaseline(task.id()))
        .add(start, Duration.between(start, end).toMillis(), step.now);
  }

  void runEnded(Run run) {
    disarm(run);
    if (run.is(RunState.SUCCESS) && !run.row.getClearedOrMarked()) {
      baseline(Keys.RUN_BASELINE).add(run.startDate(), durationOf(run), step.now);
      run.row.setInBaseline(true);
    }
  }

  void leaveOutOfBaseline(Run run) {
    if (run.row.getInBaseline()) {
      baseline(Keys.RUN_BASELINE).remove(run.startDate(), durationOf(run));
      run.row.setInBaseline(false);
    }
  }

  void disarm(Run run) {
    step.timers.cancel(run.timers(), TimerKind.LONG_RUNNING);
    dropForecast(run);
  }

  void dropForecast(Run run) {
    step.timers.cancel(run.timers(), TimerKind.FORECAST);
    if (hasForecast(run)) {
      step.table.delete(Keys.forecast(run.key()));
    }
  }

  void forgetRemovedTasks(Version old) {
    old.dag.tasks().stream()
        .filter(task -> step.versions.current().graph.indexOf(task.id()) < 0)
        .forEach(task -> step.table.delete(Keys.taskBaseline(task.id())));
  }

  private boolean hasForecast(Run run) {
    return isPromised(run) && step.table.get(Keys.forecast(run.key()), ForecastRow.class) != null;
  }

  private static boolean isPromised(Run run) {
    Dag.Timeliness timeliness = run.version().dag.timeliness();
    return timeliness.sla() != null || timeliness.deadline() != null;
  }

  /** The earlier of its SLA and its deadline. */
  private static Optional<Instant> promisedEnd(Run run) {
    Duration sla = run.version().dag.timeliness().sla();
    Optional<Instant> deadline = Lateness.deadlineOf(run);
    if (sla == null) {
      return deadline;
    }
    Instant due = run.startDate().plus(sla);
    return Optional.of(Times.earlier(due, deadline.orElse(due)));
  }

  private OptionalLong meanAt(String key, Run run) {
    BaselineRow row = step.table.get(key, BaselineRow.class);
    return row == null
        ? OptionalLong.empty()
        : new Baseline(row, run.version().dag.timeliness().longRunning()).meanMillis(step.now);
  }

  private Baseline baseline(String key) {
    return new Baseline(
        step.table.getOrAdd(key, BaselineRow.class, Baseline::emptyRow),
        step.versions.current().dag.timeliness().longRunning());
  }

  private static long durationOf(Run run) {
    return Duration.between(run.startDate(), requireNonNull(run.row.getEndDate())).toMillis();
  }
}
