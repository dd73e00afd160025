package dev.belfry.scheduler.engine;

import dev.belfry.commands.CommandResult;
import dev.belfry.scheduler.engine.operator.PoolCommands;
import dev.belfry.scheduler.engine.state.Failures;
import dev.belfry.scheduler.engine.state.Owner;
import dev.belfry.scheduler.engine.state.PoolStore;
import dev.belfry.scheduler.engine.state.ReadyChanges;
import dev.belfry.scheduler.engine.state.RowCodec;
import dev.belfry.scheduler.engine.state.Rows;
import dev.belfry.scheduler.engine.waits.Pool;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One input being applied to one pool. */
final class PoolStep implements Message.PoolHandler {
  private final PoolStore store;
  private final Pool pool;
  private final PoolCommands commands;
  private final Instant now;
  private Optional<CommandResult> onlyAnswer = Optional.empty();

  private PoolStep(PoolStore store, Owner.OfPool owner, Instant now) {
    this.store = store;
    this.pool = new Pool(owner, store);
    this.commands = new PoolCommands(now, owner.name(), store, pool);
    this.now = now;
  }

  /**
   * A pool cannot be published anew as a DAG can. So if a step fails, it is recounted and tried
   * again.
   */
  static Outcome apply(Rows rows, RowCodec codec, Owner.OfPool owner, Input input, Instant now) {
    try {
      return new PoolStep(PoolStore.open(rows, codec, owner, now), owner, now).apply(input);
    } catch (RuntimeException failure) {
      Failures.rethrowIfTransient(failure);
      return new PoolStep(PoolStore.recounted(rows, codec, owner, now), owner, now)
          .apply(input)
          .after(failure);
    }
  }

  private Outcome apply(Input input) {
    Instant wakeBefore = wakeAt();
    if (input instanceof Message.ToPool message) {
      message.deliverTo(this);
    } else {
      pool.grant();
    }
    if (onlyAnswer.isPresent()) {
      return new Outcome(
          Map.of(), List.of(onlyAnswer.get()), wakeBefore, false, ReadyChanges.NONE, null);
    }
    Map<String, byte @Nullable []> changes = store.changes();
    // Each ticket of a withdrawal is also released singly, which changes nothing.
    if (!changes.isEmpty() || !(input instanceof Message.OfPoolRelease)) {
      pool.publishStatus();
    }
    return new Outcome(changes, store.outbox.all(), wakeAt(), false, ReadyChanges.NONE, null);
  }

  @Override
  public void on(Message.OfPoolRequest message) {
    pool.request(message.body());
  }

  @Override
  public void on(Message.OfPoolRelease message) {
    pool.release(message.body());
  }

  @Override
  public void on(Message.OfPoolWithdrawal message) {
    pool.withdraw(message.body());
  }

  @Override
  public void on(Message.OfPoolBacklog message) {
    store.noteBacklog(message.body());
  }

  @Override
  public void on(Message.OfPoolCommand message) {
    onlyAnswer = commands.receive(message.body());
    pool.grant();
  }

  private @Nullable Instant wakeAt() {
    return pool.hasWork() ? now : null;
  }
}
