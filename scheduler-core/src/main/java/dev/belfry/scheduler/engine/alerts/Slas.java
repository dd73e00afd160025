package dev.belfry.scheduler.engine.alerts;

import static java.util.Objects.requireNonNull;

import dev.belfry.events.RunState;
import dev.belfry.events.RunType;
import dev.belfry.events.SlaKind;
import dev.belfry.scheduler.engine.output.Statuses;
import dev.belfry.scheduler.engine.run.RunObserver;
import dev.belfry.scheduler.engine.state.Run;
import dev.belfry.scheduler.engine.state.RunTimer;
import dev.belfry.scheduler.engine.state.TaskRun;
import dev.belfry.scheduler.engine.state.TaskTimer;
import dev.belfry.scheduler.engine.task.TaskObserver;
import java.time.Duration;
import java.time.Instant;

/**
 * The {@code sla} of runs and of tasks, each a timer from the start. After an outage, work is
 * reported long after it ended. So an end settles the timer by its own time, before that can fire.
 */
public final class Slas implements RunObserver, TaskObserver {
  private final Instant now;
  private final AlertEvents events;
  private final Statuses statuses;

  public Slas(Instant now, AlertEvents events, Statuses statuses) {
    this.now = now;
    this.events = events;
    this.statuses = statuses;
  }

  @Override
  public void started(Run run) {
    Duration sla = run.version().dag.timeliness().sla();
    if (sla != null && run.type() != RunType.BACKFILL) {
      run.timers().set(RunTimer.SLA, now.plus(sla));
    }
  }

  @Override
  public void starting(TaskRun task, boolean isFirst) {
    Duration sla = task.spec().sla();
    if (isFirst && sla != null && task.run().type() != RunType.BACKFILL) {
      task.timers().set(TaskTimer.SLA, now.plus(sla));
    }
  }

  @Override
  public void ending(Run run, RunState outcome, Instant end) {
    Instant due = run.timers().cancel(RunTimer.SLA);
    if (due != null && end.isAfter(due)) {
      miss(run, due);
    }
  }

  @Override
  public void ending(TaskRun task, boolean isDone, Instant end) {
    Instant due = task.timers().cancel(TaskTimer.SLA);
    if (due != null && end.isAfter(due)) {
      miss(task, due);
    }
  }

  public void miss(Run run, Instant due) {
    run.alerts().noteSlaMissed();
    events.missed(run, null, SlaKind.RUN, due, Duration.between(run.startDate(), due));
    statuses.changed(run);
  }

  public void miss(TaskRun task, Instant due) {
    Instant start = requireNonNull(task.attempt().firstStart());
    events.missed(task.run(), task, SlaKind.TASK, due, Duration.between(start, due));
  }
}
