package dev.belfry.scheduler.engine;

import dev.belfry.scheduler.engine.state.DagState;
import dev.belfry.scheduler.engine.state.DagTimer;
import dev.belfry.scheduler.engine.state.HeldQueue;
import java.time.Instant;
import org.apache.avro.specific.SpecificRecord;

/**
 * Applies what came for a DAG while it was set aside, and keeps later messages from overtaking
 * that.
 */
final class HeldMessages {
  private static final int MAX_PER_STEP = 100;

  private final Instant now;
  private final DagState dag;
  private final HeldQueue queue;
  private final DagMessages messages;

  HeldMessages(Instant now, DagState dag, HeldQueue queue, DagMessages messages) {
    this.now = now;
    this.dag = dag;
    this.queue = queue;
    this.messages = messages;
  }

  /**
   * A watch or a follow may take back one that is still held. Applied first, it would take back
   * nothing, so it queues behind.
   */
  void applyOrQueue(Message.ToDag message) {
    if ((message instanceof Message.OfWatch || message instanceof Message.OfFollow)
        && dag.timers().due(DagTimer.APPLY_HELD) != null) {
      queue.add(message.body(), message.sentAt(), false);
    } else {
      message.deliverTo(messages);
    }
  }

  /** They come before any timer, which would otherwise declare their attempts lost or late. */
  void applyResults() {
    queue.takeResults(this::apply);
  }

  void applyOthers() {
    queue.takeOthers(MAX_PER_STEP, this::apply);
    applyOthersSoon();
  }

  void applyOthersSoon() {
    if (queue.hasOthers()) {
      dag.timers().set(DagTimer.APPLY_HELD, now);
    }
  }

  private void apply(SpecificRecord body, Instant sentAt) {
    Message.toDag(body, sentAt).ifPresent(message -> message.deliverTo(messages));
  }
}
