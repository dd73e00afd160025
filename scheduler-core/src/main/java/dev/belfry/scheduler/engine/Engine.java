package dev.belfry.scheduler.engine;

import dev.belfry.commands.Command;
import dev.belfry.events.Cause;
import dev.belfry.events.RunState;
import dev.belfry.model.text.Times;
import dev.belfry.protocol.AttemptResult;
import dev.belfry.protocol.Claim;
import dev.belfry.protocol.DeliveryReport;
import dev.belfry.protocol.Follow;
import dev.belfry.protocol.Heartbeat;
import dev.belfry.protocol.PoolAnswer;
import dev.belfry.protocol.Publication;
import dev.belfry.protocol.RunSucceeded;
import dev.belfry.protocol.Watch;
import dev.belfry.protocol.WatchAnswer;
import dev.belfry.schemas.BelfryException;
import dev.belfry.schemas.registry.RegistryUnavailableException;
import dev.belfry.state.TimerRow;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.apache.avro.specific.SpecificRecord;

/**
 * Decides what one input does to one DAG or pool. It keeps nothing between steps but parsed
 * documents.
 */
public final class Engine {
  public static final String POOL_PREFIX = "pool/";

  private static final Duration SUSPENSION = Duration.ofMinutes(1);

  final EngineSettings settings;
  final RowCodec codec;
  final Predicate<String> queueIsServed;
  final VersionCache versions = new VersionCache();

  /**
   * @param queueIsServed whether a worker has ever announced a queue
   */
  public Engine(EngineSettings settings, RowCodec codec, Predicate<String> queueIsServed) {
    this.settings = settings;
    this.codec = codec;
    this.queueIsServed = queueIsServed;
  }

  public Outcome apply(Rows rows, String owner, Input input, Moment moment) {
    return apply(rows, owner, input, moment, Function.identity());
  }

  /**
   * A step that fails costs its own input or its own DAG's schedule, visibly, and nothing else.
   *
   * @param prepare gets an outcome ready to be written; if it throws, the step has failed
   */
  public <T> T apply(
      Rows rows, String owner, Input input, Moment moment, Function<Outcome, T> prepare) {
    if (owner.startsWith(POOL_PREFIX)) {
      return prepare.apply(
          new Pool(new Table(rows, codec, owner), owner, moment.now()).apply(input));
    }
    try {
      var step = new Step(this, rows, owner, moment);
      Outcome outcome = decide(step, input);
      if (input instanceof Input.Message message
          && message.body() instanceof Command command
          && command.getDryRun()) {
        return prepare.apply(
            new Step(this, rows, owner, moment).finishWithOnly(Commands.answerIn(outcome)));
      }
      T prepared = prepare.apply(outcome);
      step.versions.shareNewest();
      return prepared;
    } catch (RuntimeException failure) {
      rethrowIfPassing(failure);
      return recover(() -> new Step(this, rows, owner, moment), input, failure, prepare);
    }
  }

  private <T> T recover(
      Supplier<Step> fresh, Input input, RuntimeException failure, Function<Outcome, T> prepare) {
    String reason =
        failure instanceof BelfryException
            ? BelfryException.describe(failure)
            : "the scheduler failed: " + failure;
    Step step = fresh.get();
    if (input instanceof Input.Message message && message.body() instanceof Command command) {
      step.commands.answer(command.getCommandId(), Answer.refused(reason));
    } else if (input instanceof Input.Message message
        && message.body() instanceof Publication publication) {
      step.publishing.reject(publication, List.of(reason));
    } else if (!(input instanceof Input.Message message
        && message.body() instanceof DeliveryReport)) {
      try {
        // Without its timetable, the DAG's other timers and its runs can go on.
        step.publishing.halt(reason);
        return prepare.apply(decide(step, input).after(failure));
      } catch (RuntimeException again) {
        rethrowIfPassing(again);
        step = fresh.get();
        step.publishing.halt(reason);
        step.dag.setSuspendedUntil(step.now.plus(SUSPENSION));
      }
    }
    return prepare.apply(step.finish().after(failure));
  }

  private static void rethrowIfPassing(RuntimeException failure) {
    if (failure instanceof Rows.Failure
        || failure instanceof RegistryUnavailableException
        || Thread.currentThread().isInterrupted()) {
      throw failure;
    }
  }

  private static Outcome decide(Step step, Input input) {
    if (input instanceof Input.Message message) {
      receive(step, message.body(), Times.earlier(message.sentAt(), step.now));
    } else if (input instanceof Input.Definition definition) {
      step.publishing.publish(definition.dag(), "", step.now);
    } else if (input instanceof Input.Wake wake) {
      wake(step, Times.earlier(wake.upTo(), step.now));
    } else if (input instanceof Input.WorkerJoined joined) {
      step.patrol.workerJoined(joined.worker(), joined.restarted());
    }
    step.settle();
    return step.finish();
  }

  private static void receive(Step step, SpecificRecord body, Instant sentAt) {
    if (body instanceof Claim claim) {
      step.attempts.claim(claim);
    } else if (body instanceof AttemptResult result) {
      step.attempts.end(result);
    } else if (body instanceof Heartbeat heartbeat) {
      step.patrol.heartbeat(heartbeat);
    } else if (body instanceof DeliveryReport report) {
      step.callbacks.report(report);
    } else if (body instanceof Publication publication) {
      step.publishing.receive(publication, sentAt);
    } else if (body instanceof Command command) {
      step.commands.receive(command, sentAt);
    } else if (body instanceof PoolAnswer answer) {
      step.poolTickets.answered(answer);
    } else if (body instanceof Watch watch) {
      step.watchers.receive(watch);
    } else if (body instanceof WatchAnswer answer) {
      step.waits.answered(answer);
    } else if (body instanceof Follow follow) {
      step.followers.receive(follow);
    } else if (body instanceof RunSucceeded success) {
      step.followers.arrived(success);
    }
  }

  /**
   * Due slots come before other timers. A timer that is set meanwhile waits for the next wake, and
   * so for new reports.
   */
  private static void wake(Step step, Instant upTo) {
    step.dag.setSuspendedUntil(null);
    step.timers.fireDue(
        upTo,
        () -> step.slots.wake(upTo),
        timer -> {
          fire(step, timer);
          step.settle();
        });
  }

  private static void fire(Step step, TimerRow timer) {
    Run run = timer.getRunKey().isEmpty() ? null : step.runs.get(timer.getRunKey());
    if (run == null) {
      switch (timer.getKind()) {
        case SLOT_DEADLINE -> step.slotDeadlines.raiseDue();
        case CONTINUE -> step.admission.reconsider();
        case SWEEP -> step.publishing.cancelRunsOfDeleted();
        case WATCH -> step.watchers.review(timer.getSubject());
        case CALLBACK -> step.callbacks.due(timer.getSubject());
        case COMMAND -> step.commands.forget(timer.getSubject());
        case EXPLAIN -> step.explanations.publishDag();
        default -> {}
      }
    } else if (timer.getSubject().isEmpty()) {
      switch (timer.getKind()) {
        case CONTINUE -> step.touch(run);
        case SLA -> step.lateness.missSla(run, timer.getDue());
        case DEADLINE -> step.lateness.missDeadline(run);
        case TIMEOUT -> step.lifecycle.stop(run, RunState.FAILED, Cause.TIMEOUT);
        case LONG_RUNNING -> step.overruns.warnLongRunning(run);
        case FORECAST -> step.overruns.forecast(run);
        case PATROL -> step.patrol.check(run);
        case EXPLAIN -> step.explanations.publish(run);
        case RETENTION -> step.retention.shrink(run);
        default -> {}
      }
    } else {
      run.task(timer.getSubject())
          .ifPresent(
              task -> {
                switch (timer.getKind()) {
                  case RETRY -> step.flow.retry(task);
                  case TASK_SLA -> step.lateness.missSla(task, timer.getDue());
                  case TASK_DEADLINE -> step.lateness.missDeadline(task);
                  case WAIT_TIMEOUT -> step.waits.timeOut(task);
                  default -> {}
                }
              });
    }
  }
}
