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
import dev.belfry.scheduler.engine.state.Walk;
import dev.belfry.scheduler.engine.state.Walks;
import dev.belfry.scheduler.engine.state.WatchList;
import dev.belfry.scheduler.engine.task.TaskObserver;
import java.time.Instant;
import java.util.List;

/** The awaited side of {@code wait_for}. It tells each watching DAG whenever its answer changes. */
public final class IncomingWaits implements RunObserver, TaskObserver, ScheduleObserver {
  /** With this many watches on what has changed, later steps review them. */
  private static final int MANY = 100;

  private final Instant now;
  private final WatchList watches;
  private final Outbox outbox;
  private final WatchCheck check;
  private final RunQueue queue;
  private final Walks walks;

  public IncomingWaits(
      Instant now,
      WatchList watches,
      Outbox outbox,
      WatchCheck check,
      RunQueue queue,
      Walks walks) {
    this.now = now;
    this.watches = watches;
    this.outbox = outbox;
    this.check = check;
    this.queue = queue;
    this.walks = walks;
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
    reviewFrom(run.logicalDate(), watches.first(MANY));
  }

  @Override
  public void outcomeChanged(TaskRun task) {
    reviewFrom(task.run().logicalDate(), watches.firstOnTask(task.id(), MANY));
  }

  @Override
  public void slotsWereSkipped() {
    reviewAll();
  }

  public void reviewAll() {
    List<StoredWatch> candidates = watches.first(MANY);
    if (mustWait(candidates)) {
      walks.reviewWatchesLater(null);
    } else {
      candidates.forEach(this::review);
    }
  }

  public void reviewAll(Walk walk) {
    watches.walk(
        walk,
        stored -> {
          walk.since().ifPresent(changed -> forgetFrom(changed, stored));
          review(stored);
        });
  }

  /** Goes on with one that an earlier step had no budget for. */
  public void resume(String subject) {
    watches
        .find(subject)
        .ifPresent(
            stored -> {
              walks
                  .reviewOfWatches()
                  .flatMap(Walk::since)
                  .ifPresent(changed -> forgetFrom(changed, stored));
              review(stored);
            });
  }

  private void reviewFrom(Instant changed, List<StoredWatch> candidates) {
    if (mustWait(candidates)) {
      walks.reviewWatchesLater(changed);
      return;
    }
    for (StoredWatch stored : candidates) {
      if (!stored.watch().getAt().isBefore(changed)) {
        forgetFrom(changed, stored);
        review(stored);
      }
    }
  }

  /**
   * While a review of all is under way, a watch may count as met a run that has been cleared since.
   */
  private boolean mustWait(List<StoredWatch> candidates) {
    return candidates.size() == MANY
        || (!candidates.isEmpty() && walks.reviewOfWatches().isPresent());
  }

  private static void forgetFrom(Instant changed, StoredWatch stored) {
    stored
        .metThrough()
        .ifPresent(known -> stored.noteMetThrough(Times.earlier(known, changed.minusMillis(1))));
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
