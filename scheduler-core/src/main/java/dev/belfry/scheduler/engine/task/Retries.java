package dev.belfry.scheduler.engine.task;

import static java.util.Objects.requireNonNull;

import dev.belfry.events.Cause;
import dev.belfry.events.TaskState;
import dev.belfry.model.Hook;
import dev.belfry.model.RetryPolicy;
import dev.belfry.model.Task;
import dev.belfry.model.text.Durations;
import dev.belfry.protocol.Wait;
import dev.belfry.scheduler.engine.output.Reasons;
import dev.belfry.scheduler.engine.state.LastAttempt;
import dev.belfry.scheduler.engine.state.TaskRun;
import java.time.Duration;
import java.time.Instant;

/** Decides what follows a failed attempt: the task polls again, retries, or fails. */
public final class Retries {
  private final TaskMachine machine;

  public Retries(TaskMachine machine) {
    this.machine = machine;
  }

  void attemptFailed(TaskRun task, Instant end, Cause cause, String error) {
    attemptFailed(task, end, cause, error, Duration.ZERO);
  }

  /**
   * @param asked how long a server asked to be left alone
   */
  void attemptFailed(TaskRun task, Instant end, Cause cause, String error, Duration asked) {
    LastAttempt attempt = task.attempt();
    Task.Poll poll = task.spec().poll();
    RetryPolicy retry = task.spec().job().retry();
    attempt.noteError(error);
    if (poll != null) {
      Duration left =
          Duration.between(end, requireNonNull(attempt.firstStart()).plus(poll.timeout()));
      if (poll.every().compareTo(left) <= 0) {
        Duration delay = Durations.longer(poll.every(), Durations.shorter(asked, left));
        machine.backOff(task, end, delay, cause, null);
      } else {
        String polled = Durations.format(poll.timeout());
        giveUp(
            task, end, Cause.TIMEOUT, "still not ready after polling for " + polled + ": " + error);
      }
    } else if (attempt.retriesUsed() < retry.retries()) {
      attempt.useRetry();
      machine.backOff(
          task, end, retry.delayBefore(attempt.retriesUsed(), asked), cause, Hook.RETRY);
    } else {
      giveUp(task, end, cause, error);
    }
  }

  void giveUp(TaskRun task, Instant end, Cause cause, String error) {
    task.attempt().noteError(error);
    machine.finish(task, TaskState.FAILED, end, cause, Hook.FAILURE);
  }

  /** For a task that is backing off. */
  public static Wait explain(TaskRun task) {
    return Reasons.passing(
        task,
        "attempt "
            + (task.attempt().number() + 1)
            + " is due at "
            + task.retryAt()
            + "; the last one ended with: "
            + task.attempt().error());
  }
}
