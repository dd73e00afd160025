package dev.belfry.scheduler.engine.alerts;

import dev.belfry.events.OverrunKind;
import dev.belfry.events.RunState;
import dev.belfry.events.RunType;
import dev.belfry.model.Dag;
import dev.belfry.model.Task;
import dev.belfry.model.text.Times;
import dev.belfry.scheduler.engine.output.Statuses;
import dev.belfry.scheduler.engine.run.RunObserver;
import dev.belfry.scheduler.engine.state.Baselines;
import dev.belfry.scheduler.engine.state.Run;
import dev.belfry.scheduler.engine.state.RunTimer;
import dev.belfry.scheduler.engine.state.TaskRun;
import dev.belfry.scheduler.engine.task.TaskExecutors;
import dev.belfry.scheduler.engine.task.TaskObserver;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * Warns of a run that is predicted to miss its SLA or its deadline.
 *
 * <p>Working out the critical path on each report would cost the square of a run's size. But a
 * report only shortens what is left. So the timer is set for when the prediction would reach the
 * due time if nothing ended, and the path is worked out only then, or when work comes back.
 */
public final class Forecasts implements RunObserver, TaskObserver {
  private final Instant now;
  private final Baselines baselines;
  private final TaskExecutors executors;
  private final AlertEvents events;
  private final Statuses statuses;

  public Forecasts(
      Instant now,
      Baselines baselines,
      TaskExecutors executors,
      AlertEvents events,
      Statuses statuses) {
    this.now = now;
    this.baselines = baselines;
    this.executors = executors;
    this.events = events;
    this.statuses = statuses;
  }

  /** If any task has too little history for a mean, the run gets no forecast. */
  @Override
  public void started(Run run) {
    if (run.type() == RunType.BACKFILL || promisedEnd(run).isEmpty()) {
      return;
    }
    List<Long> means = new ArrayList<>();
    for (Task task : run.version().dag.tasks()) {
      OptionalLong mean =
          switch (executors.of(task)) {
            case SCHEDULER -> OptionalLong.of(0);
            case WORKER -> baselines.meanOfTask(task.id(), run.version());
          };
      if (mean.isEmpty()) {
        return;
      }
      means.add(mean.getAsLong());
    }
    run.alerts().noteTaskMeans(means);
    run.timers().set(RunTimer.FORECAST, now);
  }

  public void predict(Run run) {
    List<Long> means = run.alerts().taskMeans().orElse(null);
    Instant due = promisedEnd(run).filter(now::isBefore).orElse(null);
    if (means == null || due == null) {
      return;
    }
    CriticalPath path = CriticalPath.of(run, means);
    Instant growing = now.plusMillis(path.fromNowMillis());
    if (path.fixedEnd().isAfter(due) || !growing.isBefore(due)) {
      run.alerts().noteAtRisk();
      events.overrun(run, OverrunKind.SLA_AT_RISK, Times.later(path.fixedEnd(), growing), due);
      statuses.changed(run);
      drop(run);
    } else if (path.fromNowMillis() > 0) {
      run.timers().set(RunTimer.FORECAST, due.minusMillis(path.fromNowMillis()));
    }
  }

  @Override
  public void attemptSucceeded(TaskRun task, Instant start, Instant end) {
    baselines.addAttempt(task.id(), start, end);
  }

  @Override
  public void backingOff(TaskRun task) {
    workCameBack(task.run());
  }

  @Override
  public void workCameBack(Run run) {
    if (run.is(RunState.RUNNING) && hasForecast(run)) {
      run.timers().set(RunTimer.FORECAST, now);
    }
  }

  @Override
  public void stopping(Run run, RunState verdict) {
    drop(run);
  }

  /** Its means go by the tasks' places in the old document. */
  @Override
  public void leavingVersion(Run run) {
    drop(run);
  }

  @Override
  public void ended(Run run) {
    drop(run);
  }

  private static void drop(Run run) {
    run.timers().cancel(RunTimer.FORECAST);
    if (hasForecast(run)) {
      run.alerts().dropTaskMeans();
    }
  }

  /** Most DAGs promise nothing, and then the store need not be asked. */
  private static boolean hasForecast(Run run) {
    Dag.Timeliness timeliness = run.version().dag.timeliness();
    return (timeliness.sla() != null || timeliness.deadline() != null)
        && run.alerts().taskMeans().isPresent();
  }

  /** The earlier of its SLA and its deadline. */
  private static Optional<Instant> promisedEnd(Run run) {
    Duration sla = run.version().dag.timeliness().sla();
    Optional<Instant> deadline = Deadlines.of(run);
    if (sla == null) {
      return deadline;
    }
    Instant due = run.startDate().plus(sla);
    return Optional.of(Times.earlier(due, deadline.orElse(due)));
  }
}
