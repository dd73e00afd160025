package dev.belfry.scheduler.engine.waits;

import dev.belfry.model.text.Times;
import dev.belfry.protocol.Watch;
import dev.belfry.protocol.WatchAnswer;
import dev.belfry.protocol.WatchState;
import dev.belfry.scheduler.engine.run.RunObserver;
import dev.belfry.scheduler.engine.run.RunQueue;
import dev.belfry.scheduler.engine.schedule.ScheduleObserver;
import dev.belfry.scheduler.engine.state.Outbox;
import dev.belfry.scheduler.engine.state.Run;
import dev.belfry.scheduler.engine.state.StoredWatch;
import dev.belfry.scheduler.engine.state.TaskRun;
import dev.belfry.scheduler.engine.state.WatchList;
import dev.belfry.scheduler.engine.task.TaskObserver;
import java.time.Instant;
import java.util.List;

/** The awaited side of {@code wait_for}. It tells each watching DAG whenever its answer changes. */
public final class IncomingWaits implements RunObserver, TaskObserver, ScheduleObserver {
  private final Instant now;
  private final WatchList watches;
  private final Outbox outbox;
  private final WatchCheck check;
  private final RunQueue queue;

  public IncomingWaits(
      Instant now, WatchList watches, Outbox outbox, WatchCheck check, RunQueue queue) {
    this.now = now;
    this.watches = watches;
    this.outbox = outbox;
    this.check = check;
    this.queue = queue;
  }

  public void receive(Watch watch) {
    if (watch.getWithdrawn()) {
      watches.remove(watch);
    } else {
      StoredWatch stored = watches.add(watch);
      // A run may now have to give way to the one that is watched.
      queue.reconsider();
      review(stored);
    }
  }

  @Override
  public void outcomeChanged(Run run) {
    reviewFrom(run.logicalDate(), watches.all());
  }

  @Override
  public void outcomeChanged(TaskRun task) {
    reviewFrom(task.run().logicalDate(), watches.onTask(task.id()));
  }

  @Override
  public void slotsWereSkipped() {
    reviewAll();
  }

  public void reviewAll() {
    watches.all().forEach(this::review);
  }

  /** Goes on with one that an earlier step had no budget for. */
  public void resume(String subject) {
    watches.find(subject).ifPresent(this::review);
  }

  private void reviewFrom(Instant changed, List<StoredWatch> candidates) {
    for (StoredWatch stored : candidates) {
      if (!stored.watch().getAt().isBefore(changed)) {
        stored
            .metThrough()
            .ifPresent(
                known -> stored.noteMetThrough(Times.earlier(known, changed.minusMillis(1))));
        review(stored);
      }
    }
  }

  private void review(StoredWatch stored) {
    WatchAnswer answer = outbox.hasBudget() ? check.answer(stored).orElse(null) : null;
    if (answer == null) {
      watches.reviewAt(stored, now);
    } else if (stored.noteAnswer(answer)) {
      outbox.send(stored.watch().getTicket().getDagId(), answer);
      if (answer.getState() == WatchState.MET) {
        watches.remove(stored.watch());
      }
    }
  }
}
