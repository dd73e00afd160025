package dev.belfry.scheduler.engine;

import static java.util.Objects.requireNonNull;

import dev.belfry.events.RunState;
import dev.belfry.events.RunType;
import dev.belfry.events.SlaKind;
import dev.belfry.state.TimerKind;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * SLAs and deadlines of runs and tasks. Each is a timer. Work that is reported after an outage is
 * judged by when it ended, so its timer is settled here before it can fire.
 */
final class Lateness {
  private final Step step;

  Lateness(Step step) {
    this.step = step;
  }

  void runCreated(Run run, Instant runAfter) {
    if (run.row.getType() == RunType.BACKFILL
        || runAfter.isBefore(requireNonNull(step.dag.getFirstPublishedAt()))) {
      return;
    }
    run.row.setDeadlinesFrom(runAfter);
    run.row.setDeadlineMissed(
        run.row.getType() == RunType.SCHEDULED
            && step.slotDeadlines.wasRaised(run.row.getLogicalDate()));
    deadlineOf(run)
        .filter(due -> !run.row.getDeadlineMissed())
        .ifPresent(due -> step.timers.set(run.timers(), TimerKind.DEADLINE, due));
    for (TaskRun task : run.tasks(run.version().withDeadline)) {
      deadlineOf(task)
          .ifPresent(due -> step.timers.set(task.timers(), TimerKind.TASK_DEADLINE, due));
    }
  }

  /** A rerun can still miss a deadline that lies ahead. One that has passed is settled. */
  void runRequeued(Run run) {
    Optional<Instant> due = deadlineOf(run);
    if (due.isEmpty()) {
      step.timers.cancel(run.timers(), TimerKind.DEADLINE);
    }
    due.filter(time -> !run.row.getDeadlineMissed() && !time.isBefore(step.now))
        .ifPresent(time -> step.timers.set(run.timers(), TimerKind.DEADLINE, time));
  }

  void taskReset(TaskRun task) {
    deadlineOf(task)
        .filter(due -> !task.peek().getDeadlineMissed() && !due.isBefore(step.now))
        .ifPresent(due -> step.timers.set(task.timers(), TimerKind.TASK_DEADLINE, due));
  }

  void runStarted(Run run) {
    Duration sla = run.version().dag.timeliness().sla();
    if (sla != null && run.row.getType() != RunType.BACKFILL) {
      step.timers.set(run.timers(), TimerKind.SLA, step.now.plus(sla));
    }
  }

  void taskStarted(TaskRun task) {
    Duration sla = task.spec().sla();
    if (sla != null && task.run().row.getType() != RunType.BACKFILL) {
      step.timers.set(task.timers(), TimerKind.TASK_SLA, step.now.plus(sla));
    }
  }

  void runEnding(Run run, RunState outcome, Instant end) {
    Instant slaDue = step.timers.cancel(run.timers(), TimerKind.SLA);
    if (slaDue != null && end.isAfter(slaDue)) {
      missSla(run, slaDue);
    }
    Instant deadline = run.timers().due(TimerKind.DEADLINE);
    if (deadline != null && (outcome == RunState.SUCCESS || end.isAfter(deadline))) {
      step.timers.cancel(run.timers(), TimerKind.DEADLINE);
      if (end.isAfter(deadline)) {
        missDeadline(run);
      }
    }
  }

  void taskEnding(TaskRun task, boolean done, Instant end) {
    Instant slaDue = step.timers.cancel(task.timers(), TimerKind.TASK_SLA);
    if (slaDue != null && end.isAfter(slaDue)) {
      missSla(task, slaDue);
    }
    Instant deadline = task.timers().due(TimerKind.TASK_DEADLINE);
    if (deadline != null && (done || end.isAfter(deadline))) {
      step.timers.cancel(task.timers(), TimerKind.TASK_DEADLINE);
      if (end.isAfter(deadline)) {
        missDeadline(task);
      }
    }
  }

  void runCancelled(Run run) {
    step.timers.cancel(run.timers(), TimerKind.DEADLINE);
    run.tasks(run.version().withDeadline)
        .forEach(task -> step.timers.cancel(task.timers(), TimerKind.TASK_DEADLINE));
  }

  void missSla(Run run, Instant due) {
    run.row.setSlaMissed(true);
    step.events.slaMissed(run, null, SlaKind.RUN, due, Duration.between(run.startDate(), due));
    step.explanations.changed(run);
  }

  void missSla(TaskRun task, Instant due) {
    step.events.slaMissed(
        task.run(),
        task,
        SlaKind.TASK,
        due,
        Duration.between(requireNonNull(task.row().getFirstStart()), due));
  }

  void missDeadline(Run run) {
    deadlineOf(run)
        .ifPresent(
            due -> {
              run.row.setDeadlineMissed(true);
              step.events.slaMissed(
                  run,
                  null,
                  SlaKind.DEADLINE,
                  due,
                  requireNonNull(run.version().dag.timeliness().deadline()));
              step.explanations.changed(run);
            });
  }

  void missDeadline(TaskRun task) {
    deadlineOf(task)
        .ifPresent(
            due -> {
              task.row().setDeadlineMissed(true);
              step.events.slaMissed(
                  task.run(), task, SlaKind.DEADLINE, due, requireNonNull(task.spec().deadline()));
            });
  }

  static Optional<Instant> deadlineOf(Run run) {
    return deadline(run, run.version().dag.timeliness().deadline());
  }

  private static Optional<Instant> deadlineOf(TaskRun task) {
    return deadline(task.run(), task.spec().deadline());
  }

  private static Optional<Instant> deadline(Run run, @Nullable Duration limit) {
    return limit == null
        ? Optional.empty()
        : Optional.ofNullable(run.row.getDeadlinesFrom()).map(from -> from.plus(limit));
  }
}
