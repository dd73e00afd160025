package dev.belfry.scheduler.engine.alerts;

import static java.util.Objects.requireNonNull;

import dev.belfry.events.RunState;
import dev.belfry.events.RunType;
import dev.belfry.events.SlaKind;
import dev.belfry.scheduler.engine.output.Statuses;
import dev.belfry.scheduler.engine.run.RunObserver;
import dev.belfry.scheduler.engine.state.DagState;
import dev.belfry.scheduler.engine.state.Run;
import dev.belfry.scheduler.engine.state.RunTimer;
import dev.belfry.scheduler.engine.state.SlotPosition;
import dev.belfry.scheduler.engine.state.TaskFlag;
import dev.belfry.scheduler.engine.state.TaskRun;
import dev.belfry.scheduler.engine.state.TaskTimer;
import dev.belfry.scheduler.engine.state.Timer;
import dev.belfry.scheduler.engine.state.TimerSet;
import dev.belfry.scheduler.engine.task.TaskObserver;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The {@code deadline} of runs and of tasks, each a timer from when the run was due. Only success
 * meets one, so it stays set after a failure: someone may clear the run in time.
 */
public final class Deadlines implements RunObserver, TaskObserver {
  private final Instant now;
  private final DagState dag;
  private final SlotPosition position;
  private final AlertEvents events;
  private final Statuses statuses;

  public Deadlines(
      Instant now, DagState dag, SlotPosition position, AlertEvents events, Statuses statuses) {
    this.now = now;
    this.dag = dag;
    this.position = position;
    this.events = events;
    this.statuses = statuses;
  }

  @Override
  public void created(Run run, Instant dueAt) {
    if (run.type() == RunType.BACKFILL || dueAt.isBefore(dag.firstPublishedAt())) {
      return;
    }
    run.alerts().countDeadlinesFrom(dueAt);
    if (run.type() == RunType.SCHEDULED && position.wasDeadlineRaised(run.logicalDate())) {
      run.alerts().noteDeadlineMissed();
    } else {
      of(run).ifPresent(due -> run.timers().set(RunTimer.DEADLINE, due));
    }
    for (TaskRun task : run.tasks().among(run.version().withDeadline)) {
      of(task).ifPresent(due -> task.timers().set(TaskTimer.DEADLINE, due));
    }
  }

  /** A rerun can still miss a deadline that lies ahead. One that has passed is settled. */
  @Override
  public void reopened(Run run) {
    Optional<Instant> due = of(run);
    if (due.isEmpty()) {
      run.timers().cancel(RunTimer.DEADLINE);
    }
    due.filter(time -> !run.alerts().hasMissedDeadline() && !time.isBefore(now))
        .ifPresent(time -> run.timers().set(RunTimer.DEADLINE, time));
  }

  @Override
  public void wasReset(TaskRun task) {
    // The run may have been cancelled while the task awaited its reset.
    of(task)
        .filter(due -> task.run().verdict() != RunState.CANCELLED || task.run().hasEnded())
        .filter(due -> !task.hasMissedDeadline() && !due.isBefore(now))
        .ifPresent(due -> task.timers().set(TaskTimer.DEADLINE, due));
  }

  @Override
  public void movedVersion(Run run) {
    reopened(run);
    run.tasks().in(TaskFlag.UNREVIEWED).forEach(this::wasReset);
  }

  @Override
  public void stopping(Run run, RunState verdict) {
    if (verdict == RunState.CANCELLED) {
      run.timers().cancel(RunTimer.DEADLINE);
      run.tasks()
          .among(run.version().withDeadline)
          .forEach(task -> task.timers().cancel(TaskTimer.DEADLINE));
    }
  }

  @Override
  public void ending(Run run, RunState outcome, Instant end) {
    settle(run.timers(), RunTimer.DEADLINE, outcome == RunState.SUCCESS, end, () -> miss(run));
  }

  @Override
  public void ending(TaskRun task, boolean isDone, Instant end) {
    settle(task.timers(), TaskTimer.DEADLINE, isDone, end, () -> miss(task));
  }

  /** After an outage, an end may be reported with its deadline's timer still waiting to fire. */
  private static <T extends Timer> void settle(
      TimerSet<T> timers, T timer, boolean succeeded, Instant end, Runnable miss) {
    Instant due = timers.due(timer);
    if (due != null && (succeeded || end.isAfter(due))) {
      timers.cancel(timer);
      if (end.isAfter(due)) {
        miss.run();
      }
    }
  }

  public void miss(Run run) {
    of(run)
        .ifPresent(
            due -> {
              Duration limit = requireNonNull(run.version().dag.timeliness().deadline());
              run.alerts().noteDeadlineMissed();
              events.missed(run, null, SlaKind.DEADLINE, due, limit);
              statuses.changed(run);
            });
  }

  public void miss(TaskRun task) {
    of(task)
        .ifPresent(
            due -> {
              task.noteDeadlineMissed();
              events.missed(
                  task.run(), task, SlaKind.DEADLINE, due, requireNonNull(task.spec().deadline()));
            });
  }

  static Optional<Instant> of(Run run) {
    return after(run, run.version().dag.timeliness().deadline());
  }

  private static Optional<Instant> of(TaskRun task) {
    return after(task.run(), task.spec().deadline());
  }

  private static Optional<Instant> after(Run run, @Nullable Duration limit) {
    return limit == null
        ? Optional.empty()
        : run.alerts().deadlinesFrom().map(from -> from.plus(limit));
  }
}
