package dev.belfry.scheduler.engine;

import dev.belfry.commands.CommandResult;
import dev.belfry.model.text.Times;
import dev.belfry.scheduler.engine.state.DagStore;
import dev.belfry.scheduler.engine.state.ReadyChanges;
import dev.belfry.scheduler.engine.task.TaskExecutors;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One input being applied to one DAG. */
final class DagStep implements Input.Handler {
  final DagStore store;
  final Wiring parts;
  final HeldMessages held;

  DagStep(DagStore store, EngineSettings settings, TaskExecutors executors, Instant upSince) {
    this.store = store;
    this.parts = new Wiring(store, settings, executors, upSince);
    this.held =
        new HeldMessages(store.now, store.dag, store.held, new DagMessages(store.now, parts));
  }

  /** Brings the rows up to this release and this clock. It comes before any input. */
  void catchUp() {
    Duration jump = store.timeShift.takeTime();
    parts.migration().run();
    parts.clockJumps().allowFor(jump);
  }

  /** The same for a DAG that was set aside. If what was wrong still is, it throws. */
  void comeBack() {
    store.versions.stored().forEach(store.versions::get);
    store.dag.comeBack(store.now);
    catchUp();
    parts.comeback().run();
    held.applyResults();
  }

  Outcome apply(Input.ToDag input) {
    input.deliverTo(this);
    parts.settler.settle();
    return finish();
  }

  @Override
  public void on(Message.ToDag message) {
    held.applyOrQueue(message);
  }

  @Override
  public void on(Input.Definition definition) {
    parts.newVersions.publish(definition.dag(), "", null, store.now);
  }

  /** Due slots come before any timer. */
  @Override
  public void on(Input.Wake wake) {
    Instant upTo = Times.earlier(wake.upTo(), store.now);
    store.dueTimers.fire(
        upTo,
        () -> parts.slots.wake(upTo),
        new DagTimers(store, parts, held),
        parts.settler::settle);
  }

  /** New time zone rules may have moved its next slot. */
  @Override
  public void on(Input.Refresh refresh) {
    if (store.dag.isPublished()) {
      store.slots.checkBy(store.now);
    }
  }

  @Override
  public void on(Input.WorkerJoined joined) {
    parts.watchdog.workerJoined(joined.worker());
  }

  @Override
  public void on(Input.WorkerLeft left) {
    parts.watchdog.workerLeft(left.worker(), left.unansweredFrom());
  }

  @Override
  public void on(Input.FreeSlot slot) {
    store
        .queued
        .takeTurn(slot.runKey(), slot.queue(), slot.turn())
        .ifPresent(task -> parts.grants.grant(task, slot.worker(), slot.credit()));
  }

  Outcome finish() {
    Map<String, byte @Nullable []> changes = store.changes();
    return new Outcome(
        changes, store.outbox.all(), store.wakeAt(), store.isBusy(), store.queued.changes(), null);
  }

  /** For a step that has changed nothing. */
  Outcome finishWithOnly(CommandResult answer) {
    return new Outcome(
        Map.of(), List.of(answer), store.wakeAt(), store.isBusy(), ReadyChanges.NONE, null);
  }
}
