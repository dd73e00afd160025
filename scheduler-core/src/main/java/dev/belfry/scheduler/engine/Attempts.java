package dev.belfry.scheduler.engine;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.belfry.events.Cause;
import dev.belfry.events.TaskState;
import dev.belfry.model.ActionSpec;
import dev.belfry.model.Hook;
import dev.belfry.model.Job;
import dev.belfry.model.Limits;
import dev.belfry.model.Task;
import dev.belfry.model.text.Times;
import dev.belfry.protocol.AttemptId;
import dev.belfry.protocol.AttemptResult;
import dev.belfry.protocol.Claim;
import dev.belfry.protocol.Grant;
import dev.belfry.protocol.GrantKind;
import dev.belfry.protocol.Offer;
import dev.belfry.protocol.WorkerId;
import dev.belfry.state.TaskRow;
import dev.belfry.text.InvalidValue;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** Offer, claim, grant and result: the scheduler alone decides who owns an attempt. */
final class Attempts {
  private static final Duration FIRST_REOFFER = Duration.ofSeconds(30);
  private static final int MAX_DOUBLINGS = 5;

  private static final int MAX_ERROR_CHARS = 4000;

  /** Runs the no-ops, for which three trips through Kafka would buy nothing. */
  private static final WorkerId SCHEDULER = new WorkerId("scheduler", "");

  private final Step step;

  Attempts(Step step) {
    this.step = step;
  }

  void offer(TaskRun task) {
    step.tasks.queue(task);
    task.row().setOffers(0);
    offerAgain(task);
  }

  /**
   * An offer can be dropped on its way, so it is repeated, ever more rarely, until someone claims
   * it.
   */
  void offerAgain(TaskRun task) {
    TaskRow row = task.row();
    String queue = task.spec().job().queue();
    boolean served = step.engine.queueIsServed.test(queue);
    if (served && endsInScheduler(task.spec())) {
      step.tasks.start(task, SCHEDULER);
      step.tasks.endAt(task, TaskState.SUCCESS, step.now, Cause.NORMAL, Hook.SUCCESS);
      return;
    }
    step.patrol.checkAt(
        task,
        step.now.plus(FIRST_REOFFER.multipliedBy(1L << Math.min(row.getOffers(), MAX_DOUBLINGS))));
    if (served) {
      row.setOffers(row.getOffers() + 1);
      step.emit(new Offer(idOf(task), queue));
    }
  }

  boolean endsInScheduler(Task task) {
    return step.engine.settings.endsNoops() && task.job().action() instanceof ActionSpec.Noop;
  }

  void claim(Claim claim) {
    TaskRun task =
        find(claim.getAttempt()).filter(found -> found.state() == TaskState.QUEUED).orElse(null);
    if (task == null) {
      tell(claim.getAttempt(), claim.getWorker(), GrantKind.REFUSE);
      return;
    }
    Job job = task.spec().job();
    Duration lease = step.engine.settings.workerTimeout();
    step.tasks.start(task, claim.getWorker());
    step.patrol.checkAt(task, step.now.plus(lease));
    try {
      step.emit(
          new Grant(
              claim.getAttempt(),
              claim.getWorker(),
              GrantKind.START,
              task.run().version().textOf(job.action()),
              TemplateValues.forTask(task, step.events.urlOf(task.run())),
              job.timeout() == null ? null : job.timeout().toMillis(),
              lease.toMillis(),
              task.row().getProgress(),
              task.run().row.getKeySalt()));
    } catch (InvalidValue e) {
      tell(claim.getAttempt(), claim.getWorker(), GrantKind.REFUSE);
      step.tasks.failAttempt(task, step.now, Cause.NORMAL, e.problem());
    }
  }

  /**
   * @param writtenAt when Kafka took the result, which it cannot have ended after
   */
  void end(AttemptResult result, Instant writtenAt) {
    step.stops
        .of(result.getAttempt(), result.getWorker())
        .flatMap(step.stops::end)
        .filter(stopped -> stopped.state() != TaskState.PENDING || step.setups.isUp(stopped))
        .ifPresent(stopped -> keepOutputs(stopped, result));
    TaskRun task = runningOn(result.getAttempt(), result.getWorker()).orElse(null);
    if (task != null) {
      Instant start = requireNonNull(task.row().getStartDate());
      // The worker's clock may be wrong in either direction, but the length that it measured is
      // right.
      Instant end =
          Times.later(
              start.plusMillis(Math.max(0, result.getDurationMs())),
              Times.earlier(result.getEndedAt(), writtenAt));
      keepOutputs(task, result);
      end(task, result, start, Times.later(start, Times.earlier(end, step.now)));
    }
  }

  private void end(TaskRun task, AttemptResult result, Instant start, Instant end) {
    String error =
        org.apache.commons.lang3.StringUtils.abbreviate(
            requireNonNullElse(result.getError(), "the attempt failed"), MAX_ERROR_CHARS);
    task.row().setLogTail(result.getLogTail());
    switch (result.getOutcome()) {
      case SUCCESS -> {
        step.overruns.attemptSucceeded(task, start, end);
        step.tasks.endAt(task, TaskState.SUCCESS, end, Cause.NORMAL, Hook.SUCCESS);
      }
      case SKIPPED -> step.tasks.endAt(task, TaskState.SKIPPED, end, Cause.NORMAL, null);
      case TIMED_OUT -> step.tasks.failAttempt(task, end, Cause.TIMEOUT, error);
      case LOST -> step.tasks.failAttempt(task, end, Cause.LOST, error);
      case NOT_STARTED -> step.tasks.tryAgain(task, end, Duration.ZERO, Cause.LOST, null);
      case FAILED, UNKNOWN -> {
        task.row().setProgress(result.getProgress());
        if (result.getPermanent() || (task.spec().poll() != null && couldNotRun(result))) {
          step.tasks.failForGood(task, end, error);
        } else {
          step.tasks.failAttempt(
              task, end, Cause.NORMAL, error, Duration.ofMillis(result.getWaitMs()));
        }
      }
    }
  }

  /** A command that is missing or not executable does not mean "not ready yet". */
  private static boolean couldNotRun(AttemptResult result) {
    Integer status = result.getExitStatus();
    return status != null && (status == 126 || status == 127);
  }

  /**
   * A setup keeps what its earlier attempts wrote, since its teardown may have to undo that too.
   */
  private static void keepOutputs(TaskRun task, AttemptResult result) {
    boolean isSetup = !task.run().graph().bracketsFrom(task.index()).isEmpty();

    Map<String, String> outputs = new HashMap<>(isSetup ? task.row().getOutputs() : Map.of());
    outputs.putAll(result.getOutputs());
    long chars =
        outputs.entrySet().stream()
            .mapToLong(output -> output.getKey().length() + output.getValue().length())
            .sum();
    if (chars <= 2L * Limits.VALUES_BYTES) {
      Map<String, String> sealed = new HashMap<>(isSetup ? task.row().getSealed() : Map.of());
      sealed.keySet().removeAll(result.getOutputs().keySet());
      sealed.putAll(result.getSealed());
      task.row().setOutputs(outputs);
      task.row().setSealed(sealed);
    }
  }

  /** The task that this attempt is running, if that worker was granted it. */
  Optional<TaskRun> runningOn(AttemptId attempt, WorkerId worker) {
    return find(attempt)
        .filter(
            task ->
                task.state() == TaskState.RUNNING
                    && Objects.equals(worker, task.peek().getWorker()));
  }

  void tell(AttemptId attempt, WorkerId worker, GrantKind kind) {
    step.emit(new Grant(attempt, worker, kind, "", "{}", null, 0L, List.of(), 0L));
  }

  private Optional<TaskRun> find(AttemptId attempt) {
    return step.runs
        .withId(attempt.getRunId())
        .flatMap(run -> run.task(attempt.getTaskId()))
        .filter(task -> task.peek().getAttempt() == attempt.getAttempt());
  }

  AttemptId idOf(TaskRun task) {
    return new AttemptId(step.dagId, task.run().id(), task.id(), task.row().getAttempt());
  }
}
