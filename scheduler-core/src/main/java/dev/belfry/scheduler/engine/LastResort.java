package dev.belfry.scheduler.engine;

import dev.belfry.events.DagChange;
import dev.belfry.scheduler.engine.alerts.CallbackRetries;
import dev.belfry.scheduler.engine.operator.Answer;
import dev.belfry.scheduler.engine.operator.Replies;
import dev.belfry.scheduler.engine.state.DagStore;
import java.time.Duration;
import java.util.List;
import org.apache.commons.lang3.StringUtils;

/**
 * Sets aside a DAG whose steps cannot be taken, and answers for it meanwhile. It parses no version
 * and relies on no row, so it cannot fail for the reason that the step did.
 */
final class LastResort implements Input.Handler, Message.DagHandler {
  private static final Duration RETRY = Duration.ofMinutes(1);
  private static final int MAX_REASON_CHARS = 1000;

  private final DagStep step;
  private final DagStore store;
  private final Replies replies;
  private final String reason;
  private final boolean suspect;

  /**
   * @param reason why the input could not be applied, if that was tried
   * @param suspect whether the fault may lie with the input itself
   */
  LastResort(DagStep step, String reason, boolean suspect) {
    this.step = step;
    this.store = step.store;
    this.replies = step.parts.replies;
    this.reason = reason;
    this.suspect = suspect;
  }

  void setAside(String cause, boolean awaitsUpgrade) {
    if (store.dag.setAsideBecause() == null) {
      announce(step, cause, awaitsUpgrade);
      store.dag.tryComebackAt(store.now.plus(RETRY));
    }
  }

  /** Its tasks will not start, so other DAGs must not wait behind them in their pools. */
  static void announce(DagStep step, String cause, boolean awaitsUpgrade) {
    String shortened = StringUtils.abbreviate(cause, MAX_REASON_CHARS);
    step.store.dag.setAside(shortened, awaitsUpgrade);
    step.parts.switches.announce(DagChange.PAUSED, List.of(shortened));
    step.store.damagedRows.releaseIdlePermits();
  }

  Outcome take(Input.ToDag input) {
    input.deliverTo(this);
    return step.finish();
  }

  @Override
  public void on(Message.ToDag message) {
    message.deliverTo((Message.DagHandler) this);
  }

  @Override
  public void on(Input.Definition definition) {
    tryAgainIn(RETRY);
  }

  @Override
  public void on(Input.Wake wake) {
    tryAgainIn(RETRY);
  }

  /** This may be the release that can read it. */
  @Override
  public void on(Input.Refresh refresh) {
    tryAgainIn(Duration.ZERO);
  }

  /** What the worker ran before is found lost when its lease runs out, after the comeback. */
  @Override
  public void on(Input.WorkerJoined joined) {}

  @Override
  public void on(Input.WorkerLeft left) {}

  /** Its tasks leave their queues with this step. */
  @Override
  public void on(Input.FreeSlot slot) {}

  @Override
  public void on(Message.OfResult message) {
    store.damagedRows.releasePermit(message.body().getAttempt(), message.body().getWorker());
    hold(message);
  }

  /** The comeback renews every lease. */
  @Override
  public void on(Message.OfHeartbeat message) {}

  @Override
  public void on(Message.OfDelivery message) {
    if (!CallbackRetries.isGarbage(message.body())) {
      hold(message);
    }
  }

  @Override
  public void on(Message.OfPublication message) {
    String commandId = message.body().getCommandId();
    step.parts.stateEvents.dagChanged(
        DagChange.REJECTED, null, List.of(StringUtils.abbreviate(reason, MAX_REASON_CHARS)));
    if (commandId != null && !replies.repeatIfReadable(commandId)) {
      replies.answer(message.body(), Answer.refused(reason));
    }
  }

  @Override
  public void on(Message.OfCommand message) {
    if (!replies.repeatIfReadable(message.body().getCommandId())) {
      replies.answer(
          message.body(),
          Answer.refused(
              store.dag.id()
                  + " is set aside, because "
                  + store.dag.setAsideBecause()
                  + "; upgrade the scheduler, publish the DAG again, or delete it"));
    }
  }

  /** Its ticket has been released, and the comeback asks again. */
  @Override
  public void on(Message.OfPoolAnswer message) {}

  @Override
  public void on(Message.OfWatch message) {
    hold(message);
  }

  @Override
  public void on(Message.OfWatchAnswer message) {
    hold(message);
  }

  @Override
  public void on(Message.OfFollow message) {
    hold(message);
  }

  @Override
  public void on(Message.OfSuccess message) {
    hold(message);
  }

  private void hold(Message message) {
    store.held.add(message.body(), message.sentAt(), suspect);
  }

  private void tryAgainIn(Duration delay) {
    if (store.dag.expectsComeback()) {
      store.dag.tryComebackAt(store.now.plus(delay));
    }
  }
}
