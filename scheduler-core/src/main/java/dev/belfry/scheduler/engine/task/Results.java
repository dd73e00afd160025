package dev.belfry.scheduler.engine.task;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.belfry.events.Cause;
import dev.belfry.events.TaskState;
import dev.belfry.model.Hook;
import dev.belfry.model.Limits;
import dev.belfry.model.text.Times;
import dev.belfry.protocol.AttemptResult;
import dev.belfry.scheduler.engine.state.Runs;
import dev.belfry.scheduler.engine.state.TaskRun;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import org.apache.commons.lang3.StringUtils;

/** Takes what workers report of their attempts. A result from anyone but the grantee is dropped. */
public final class Results {
  private static final int MAX_ERROR_CHARS = 4000;

  private final Instant now;
  private final Runs runs;
  private final TaskMachine machine;
  private final Retries retries;
  private final Stops stops;
  private final Observers<TaskObserver> observers;
  private final BulkChanges bulk;

  public Results(
      Instant now,
      Runs runs,
      TaskMachine machine,
      Retries retries,
      Stops stops,
      Observers<TaskObserver> observers,
      BulkChanges bulk) {
    this.now = now;
    this.runs = runs;
    this.machine = machine;
    this.retries = retries;
    this.stops = stops;
    this.observers = observers;
    this.bulk = bulk;
  }

  /**
   * Ends the attempt, or confirms that it has stopped.
   *
   * @param writtenAt when Kafka took the result, which the attempt cannot have ended after
   */
  public void receive(AttemptResult result, Instant writtenAt) {
    runs.taskAt(result.getAttempt()).ifPresent(bulk::catchUp);
    stops
        .confirm(result.getAttempt(), result.getWorker())
        .filter(stopped -> stopped.state() != TaskState.PENDING || Setups.isUp(stopped))
        .ifPresent(stopped -> keepOutputs(stopped, result));
    TaskRun task = runs.taskRunning(result.getAttempt(), result.getWorker()).orElse(null);
    if (task != null) {
      Instant start = requireNonNull(task.attempt().startDate());
      // The worker's clock may be wrong in either direction, but the length that it measured holds.
      Instant end =
          Times.later(
              start.plusMillis(Math.max(0, result.getDurationMs())),
              Times.earlier(result.getEndedAt(), writtenAt));
      keepOutputs(task, result);
      end(task, result, start, Times.later(start, Times.earlier(end, now)));
    }
  }

  private void end(TaskRun task, AttemptResult result, Instant start, Instant end) {
    String error =
        StringUtils.abbreviate(
            requireNonNullElse(result.getError(), "the attempt failed"), MAX_ERROR_CHARS);
    task.attempt().noteLogTail(result.getLogTail());
    switch (result.getOutcome()) {
      case SUCCESS -> {
        observers.tell(observer -> observer.attemptSucceeded(task, start, end));
        machine.finish(task, TaskState.SUCCESS, end, Cause.NORMAL, Hook.SUCCESS);
      }
      case SKIPPED -> machine.finish(task, TaskState.SKIPPED, end, Cause.NORMAL, null);
      case TIMED_OUT -> retries.attemptFailed(task, end, Cause.TIMEOUT, error);
      case LOST -> retries.attemptFailed(task, end, Cause.LOST, error);
      case NOT_STARTED -> machine.backOff(task, end, Duration.ZERO, Cause.LOST, null);
      case FAILED, UNKNOWN -> {
        task.attempt().noteProgress(result.getProgress());
        if (result.getPermanent() || (task.spec().poll() != null && couldNotRun(result))) {
          retries.giveUp(task, end, Cause.NORMAL, error);
        } else {
          retries.attemptFailed(
              task, end, Cause.NORMAL, error, Duration.ofMillis(result.getWaitMs()));
        }
      }
    }
  }

  /** To a task that polls, a failure means "not ready yet". A command that is missing does not. */
  private static boolean couldNotRun(AttemptResult result) {
    Integer status = result.getExitStatus();
    return status != null && (status == 126 || status == 127);
  }

  /**
   * A teardown may have to undo what each attempt of its setup made, so a setup's outputs add up.
   */
  private static void keepOutputs(TaskRun task, AttemptResult result) {
    boolean isSetup = !task.run().graph().bracketsFrom(task.index()).isEmpty();
    Map<String, String> outputs = new HashMap<>(isSetup ? task.outputs().masked() : Map.of());
    outputs.putAll(result.getOutputs());
    long chars =
        outputs.entrySet().stream()
            .mapToLong(output -> output.getKey().length() + output.getValue().length())
            .sum();
    if (chars <= 2L * Limits.VALUES_BYTES) {
      Map<String, String> sealed = new HashMap<>(isSetup ? task.outputs().sealed() : Map.of());
      sealed.keySet().removeAll(result.getOutputs().keySet());
      sealed.putAll(result.getSealed());
      task.outputs().replace(outputs, sealed);
    }
  }
}
