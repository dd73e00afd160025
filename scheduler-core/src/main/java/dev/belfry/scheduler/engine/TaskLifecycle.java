package dev.belfry.scheduler.engine;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.belfry.events.Cause;
import dev.belfry.events.TaskState;
import dev.belfry.model.Hook;
import dev.belfry.model.RetryPolicy;
import dev.belfry.model.Task;
import dev.belfry.model.TaskGraph;
import dev.belfry.model.text.Durations;
import dev.belfry.model.text.Times;
import dev.belfry.protocol.WorkerId;
import dev.belfry.state.TaskRow;
import dev.belfry.state.TimerKind;
import java.time.Duration;
import java.time.Instant;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Every change of a task's state. */
final class TaskLifecycle {
  private static final List<TaskSet> PROGRESS =
      List.of(
          TaskSet.UNREVIEWED,
          TaskSet.READY,
          TaskSet.BEGUN,
          TaskSet.ACTIVE,
          TaskSet.HELD_BY_PAST,
          TaskSet.GATED,
          TaskSet.RELEASED);

  private final Step step;

  TaskLifecycle(Step step) {
    this.step = step;
  }

  void queue(TaskRun task) {
    TaskRow row = task.row();
    row.setAttempt(row.getAttempt() + 1);
    forgetAttempt(row);
    task.addTo(TaskSet.BEGUN);
    task.addTo(TaskSet.ACTIVE);
    for (TaskGraph.Bracket bracket : task.run().graph().bracketsFrom(task.index())) {
      task.run().set(TaskSet.RELEASED).or(bracket.between());
    }
    change(task, TaskState.QUEUED, Cause.NORMAL, null);
  }

  void start(TaskRun task, WorkerId worker) {
    TaskRow row = task.row();
    boolean first = row.getFirstStart() == null;
    row.setWorker(worker);
    row.setStartDate(step.now);
    if (first) {
      row.setFirstStart(step.now);
      step.lateness.taskStarted(task);
    }
    step.setups.started(task);
    change(
        task,
        TaskState.RUNNING,
        Cause.NORMAL,
        first || task.spec().poll() == null ? Hook.EXECUTE : null);
  }

  void failAttempt(TaskRun task, Instant end, Cause cause, String error) {
    failAttempt(task, end, cause, error, Duration.ZERO);
  }

  /** An attempt failed in a way that another would not mend. */
  void failForGood(TaskRun task, Instant end, String error) {
    task.row().setError(error);
    endAt(task, TaskState.FAILED, end, Cause.NORMAL, Hook.FAILURE);
  }

  /**
   * An attempt failed. The task polls again, retries, or fails.
   *
   * @param asked how long a server asked to be left alone
   */
  void failAttempt(TaskRun task, Instant end, Cause cause, String error, Duration asked) {
    TaskRow row = task.row();
    row.setError(error);
    Task.Poll poll = task.spec().poll();
    RetryPolicy retry = task.spec().job().retry();
    Duration pollingLeft =
        poll == null
            ? Duration.ZERO
            : Duration.between(end, requireNonNull(row.getFirstStart()).plus(poll.timeout()));
    if (poll != null && poll.every().compareTo(pollingLeft) <= 0) {
      tryAgain(
          task,
          end,
          Durations.longer(poll.every(), Durations.shorter(asked, pollingLeft)),
          cause,
          null);
    } else if (poll != null) {
      row.setError(
          "still not ready after polling for " + Durations.format(poll.timeout()) + ": " + error);
      endAt(task, TaskState.FAILED, end, Cause.TIMEOUT, Hook.FAILURE);
    } else if (row.getRetriesUsed() < retry.retries()) {
      row.setRetriesUsed(row.getRetriesUsed() + 1);
      tryAgain(task, end, retry.delayBefore(row.getRetriesUsed(), asked), cause, Hook.RETRY);
    } else {
      endAt(task, TaskState.FAILED, end, cause, Hook.FAILURE);
    }
  }

  void tryAgain(TaskRun task, Instant end, Duration delay, Cause cause, @Nullable Hook hook) {
    task.row().setEndDate(end);
    task.removeFrom(TaskSet.ACTIVE);
    step.poolTickets.release(task);
    step.timers.set(task.timers(), TimerKind.RETRY, end.plus(delay));
    step.overruns.reconsider(task.run());
    change(task, TaskState.UP_FOR_RETRY, cause, hook);
  }

  /**
   * Ends a task that will not run. It ends when the task that decided so did, however late that is
   * learnt.
   */
  void conclude(TaskRun task, TaskState state) {
    endAt(
        task, state, requireNonNullElse(task.run().row.getEndDate(), step.now), Cause.NORMAL, null);
  }

  /** Ends a task now, and stops its attempt if one is running. */
  void end(TaskRun task, TaskState state, Cause cause, @Nullable Hook hook) {
    step.stops.begin(task);
    endAt(task, state, step.now, cause, hook);
  }

  void endAt(TaskRun task, TaskState state, Instant end, Cause cause, @Nullable Hook hook) {
    Run run = task.run();
    TaskRow row = task.row();
    TaskState previous = row.getState();
    row.setEndDate(end);
    row.setOwed(false);
    row.setState(state);
    TaskSet ending = task.ending().orElseThrow();
    step.lateness.taskEnding(task, ending == TaskSet.SUCCEEDED || ending == TaskSet.SKIPPED, end);
    withdraw(task);
    task.addTo(ending);
    if (!run.hasEnded()) {
      run.row.setEndDate(Times.later(end, requireNonNullElse(run.row.getEndDate(), end)));
    }
    step.events.taskChanged(task, previous, cause, hook);
    step.setups.ended(task);
    reviewDependants(task);
  }

  /** Back to pending, with fresh retries. Attempts go on counting. */
  void reset(TaskRun task) {
    step.stops.begin(task);
    withdraw(task);
    task.addTo(TaskSet.UNREVIEWED);
    if (task.state() != TaskState.PENDING) {
      TaskRow row = task.row();
      step.timers.cancel(task.timers(), TimerKind.TASK_SLA);
      row.setRetriesUsed(0);
      row.setFirstStart(null);
      row.setProgress(List.of());
      forgetOutputs(task);
      forgetAttempt(row);
      change(task, TaskState.PENDING, Cause.OPERATOR, null);
    }
    step.lateness.taskReset(task);
    reviewDependants(task);
  }

  /** Unless it is a setup whose teardown still needs them. */
  void forgetOutputs(TaskRun task) {
    if (!step.setups.isUp(task)) {
      task.row().setOutputs(Map.of());
      task.row().setSealed(Map.of());
    }
  }

  /** Takes it out of every set, line and wait. */
  private void withdraw(TaskRun task) {
    task.removeFromAll(PROGRESS);
    task.removeFromAll(TaskSet.ENDINGS);
    step.poolTickets.release(task);
    step.waits.withdraw(task);
    if (task.peek().getTimers().containsKey(TimerKind.RETRY.name())) {
      step.timers.cancel(task.timers(), TimerKind.RETRY);
    }
  }

  private void reviewDependants(TaskRun task) {
    Run run = task.run();
    BitSet unreviewed = run.set(TaskSet.UNREVIEWED);
    new Upstream(task).addDependantsTo(unreviewed);
    unreviewed.or(run.set(TaskSet.GATED));
    step.previousRuns.taskChanged(task);
    step.watchers.taskChanged(task);
    step.touch(run);
  }

  private void change(TaskRun task, TaskState state, Cause cause, @Nullable Hook hook) {
    TaskState previous = task.row().getState();
    task.row().setState(state);
    step.events.taskChanged(task, previous, cause, hook);
    step.touch(task.run());
  }

  private static void forgetAttempt(TaskRow row) {
    row.setStartDate(null);
    row.setEndDate(null);
    row.setError(null);
    row.setLogTail(null);
  }
}
