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
import dev.belfry.state.TimerRow;
import java.time.Instant;
import org.apache.avro.specific.SpecificRecord;

/** Takes each input and each timer to the concern that acts on it. */
record Inputs(Step step) {
  Outcome apply(Input input) {
    if (input instanceof Input.Message message && step.held.mustQueue(message.body())) {
      step.held.hold(message, false);
    } else if (input instanceof Input.Message message) {
      receive(message);
    } else if (input instanceof Input.Definition definition) {
      step.publishing.publish(definition.dag(), "", null, step.now);
    } else if (input instanceof Input.Wake wake) {
      wake(Times.earlier(wake.upTo(), step.now));
    } else if (input instanceof Input.WorkerJoined joined) {
      step.patrol.workerJoined(joined.worker(), joined.restarted());
    } else if (input instanceof Input.Refresh && step.isPublished()) {
      // New time zone rules may have moved its next slot.
      step.slots.checkSoon();
    }
    step.settle();
    return step.finish();
  }

  void receive(Input.Message message) {
    SpecificRecord body = message.body();
    Instant sentAt = Times.earlier(message.sentAt(), step.now);
    if (body instanceof Claim claim) {
      step.attempts.claim(claim);
    } else if (body instanceof AttemptResult result) {
      step.attempts.end(result, sentAt);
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
  private void wake(Instant upTo) {
    step.timers.fireDue(
        upTo,
        () -> step.slots.wake(upTo),
        timer -> {
          fire(timer);
          step.settle();
        });
  }

  private void fire(TimerRow timer) {
    Run run = timer.getRunKey().isEmpty() ? null : step.runs.get(timer.getRunKey());
    if (run == null) {
      switch (timer.getKind()) {
        case SLOT_DEADLINE -> step.slotDeadlines.raiseDue();
        case CONTINUE -> step.admission.reconsider();
        case SWEEP -> step.publishing.cancelRunsOfDeleted();
        case STOP -> step.stops.leaseEnded(timer.getSubject());
        case RETENTION -> step.forgetting.forgetDeletedDag();
        case HELD -> step.held.applyOthers();
        case OLD_LETTERS -> step.callbacks.dropOldLetters(timer.getSubject());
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
