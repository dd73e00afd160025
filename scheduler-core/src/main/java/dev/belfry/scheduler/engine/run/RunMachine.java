package dev.belfry.scheduler.engine.run;

import static dev.belfry.scheduler.engine.state.RunPhase.ARCHIVED;
import static dev.belfry.scheduler.engine.state.RunPhase.ENDED;
import static dev.belfry.scheduler.engine.state.RunPhase.QUEUED;
import static dev.belfry.scheduler.engine.state.RunPhase.RUNNING;
import static dev.belfry.scheduler.engine.state.RunPhase.STOPPING;
import static dev.belfry.scheduler.engine.state.RunPhase.WITHDRAWN;

import dev.belfry.events.Cause;
import dev.belfry.events.RunState;
import dev.belfry.events.RunType;
import dev.belfry.model.timetable.PlannedSlot;
import dev.belfry.scheduler.engine.output.StateEvents;
import dev.belfry.scheduler.engine.state.Places;
import dev.belfry.scheduler.engine.state.Run;
import dev.belfry.scheduler.engine.state.RunPhase;
import dev.belfry.scheduler.engine.state.RunTimer;
import dev.belfry.scheduler.engine.state.Runs;
import dev.belfry.scheduler.engine.task.BulkChanges;
import dev.belfry.scheduler.engine.task.Observers;
import dev.belfry.scheduler.engine.task.Setups;
import dev.belfry.scheduler.engine.task.Transitions;
import java.time.Duration;
import java.time.Instant;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Every change of a run's phase. Others decide when one is due; this class carries it out. */
public final class RunMachine {
  public enum Change {
    START,
    STOP,
    END,
    OVERRULE,
    REOPEN,
    ARCHIVE
  }

  public static final Transitions<RunPhase, Change> TABLE =
      new Transitions<RunPhase, Change>()
          // The change, the phase that it leads to, and the phases that it may follow.
          .allow(Change.START, RUNNING, QUEUED)
          .allow(Change.STOP, WITHDRAWN, QUEUED, WITHDRAWN)
          .allow(Change.STOP, STOPPING, RUNNING, STOPPING)
          .allow(Change.END, ENDED, RUNNING, STOPPING, WITHDRAWN)
          .allow(Change.OVERRULE, ENDED, ENDED)
          .allow(Change.OVERRULE, ARCHIVED, ARCHIVED)
          .allow(Change.REOPEN, QUEUED, ENDED)
          .allow(Change.ARCHIVE, ARCHIVED, ENDED);

  private final Instant now;
  private final Runs runs;
  private final Places places;
  private final RunQueue queue;

  private final StateEvents events;
  private final Observers<RunObserver> observers;
  private final BulkChanges bulk;

  public RunMachine(
      Instant now,
      Runs runs,
      Places places,
      RunQueue queue,
      StateEvents events,
      Observers<RunObserver> observers,
      BulkChanges bulk) {
    this.now = now;
    this.runs = runs;
    this.places = places;
    this.queue = queue;

    this.events = events;
    this.observers = observers;
    this.bulk = bulk;
  }

  /**
   * Makes a queued run. For a slot whose run is archived, it takes the place of that one.
   *
   * @param slot for a run that has none, its {@code runAfter} is now
   */
  public Run create(
      RunType type, String runId, PlannedSlot slot, Map<String, @Nullable Object> params) {
    RunState replaced =
        Runs.hasSlot(type) ? runs.ofSlot(slot.logicalDate()).map(Run::state).orElse(null) : null;
    Run run = runs.add(type, runId, slot, replaced != null);
    run.inputs().store(params, slot.values());
    run.enterQueued();
    announceQueued(run, replaced, replaced == null ? Cause.NORMAL : Cause.OPERATOR);
    if (replaced == null) {
      observers.tell(observer -> observer.created(run, slot.runAfter()));
    }
    return run;
  }

  /** Queues a run that has ended, for another execution. */
  public void reopen(Run run) {
    RunState previous = run.state();
    change(run, Change.REOPEN, run::enterQueued);
    run.alerts().forgetWarnings();
    run.timers().cancel(RunTimer.ARCHIVE);
    announceQueued(run, previous, Cause.OPERATOR);
    observers.tell(observer -> observer.reopened(run));
  }

  /** Admission has given it a place. */
  void start(Run run) {
    queue.remove(run);
    places.occupy();
    change(run, Change.START, () -> run.enterRunning(now));
    events.runChanged(run, RunState.QUEUED, Cause.NORMAL);
    Duration timeout = run.version().dag.timeliness().timeout();
    if (timeout != null) {
      run.timers().set(RunTimer.TIMEOUT, now.plus(timeout));
    }
    observers.tell(observer -> observer.started(run));
    run.tasks().review(run.tasks().unfinished());
    run.noteChange();
  }

  /** Cancels all that has not ended but the teardowns. The run takes the verdict once those end. */
  public void stop(Run run, RunState verdict, Cause cause) {
    change(run, Change.STOP, () -> run.enterStopping(verdict, cause));
    run.timers().cancel(RunTimer.TIMEOUT);
    Setups.expectNoRepeat(run);
    observers.tell(observer -> observer.stopping(run, verdict));
    bulk.cancelUnfinished(run);
  }

  /** Marks these tasks a success, and then the run. */
  public void markSuccessful(Run run, BitSet tasks) {
    if (!tasks.isEmpty()) {
      bulk.markSuccessful(run, tasks);
    }
    if (!run.hasEnded()) {
      stop(run, RunState.SUCCESS, Cause.OPERATOR);
    } else if (!run.tasks().anyAwaitsChange()) {
      overrule(run, RunState.SUCCESS);
    }
  }

  /**
   * Goes on with a change to many of its tasks. Returns false if some are left for a later step.
   */
  boolean finishChanges(Run run) {
    if (!run.isChanging() || run.isArchived()) {
      return true;
    }
    bulk.goOn(run);
    if (run.tasks().anyAwaitsChange()
        || (run.phase() == WITHDRAWN && !run.tasks().unfinished().isEmpty())) {
      run.timers().setNoLaterThan(RunTimer.ADVANCE, now);
      return false;
    }
    if (run.hasEnded()) {
      // Only a mark changes the tasks of a run and leaves it ended.
      overrule(run, RunState.SUCCESS);
      queue.reconsider();
    } else if (!run.isStopping()) {
      observers.tell(observer -> observer.workCameBack(run));
    }
    return true;
  }

  /**
   * It ends when its last task did, which after an outage is before the scheduler learns of that.
   */
  void endIfDone(Run run) {
    if (TABLE.find(run.phase(), Change.END).isEmpty() || !run.tasks().unfinished().isEmpty()) {
      return;
    }
    boolean anyFailed = !run.tasks().unsuccessful().isEmpty();
    // A teardown may fail after the run was marked a success, and leave something running.
    boolean keepsVerdict = run.verdict() != RunState.SUCCESS || !anyFailed;
    RunState outcome =
        keepsVerdict && run.verdict() != null
            ? run.verdict()
            : anyFailed ? RunState.FAILED : RunState.SUCCESS;
    Instant end = run.endDate().orElse(now);
    observers.tell(observer -> observer.ending(run, outcome, end));

    RunState previous = run.state();
    if (previous == RunState.RUNNING) {
      places.vacate(run);
    } else {
      queue.remove(run);
    }
    List.of(RunTimer.TIMEOUT, RunTimer.ADVANCE, RunTimer.WATCHDOG).forEach(run.timers()::cancel);
    change(run, Change.END, () -> run.enterEnded(outcome, end));
    if (!keepsVerdict) {
      run.dropVerdict();
    }
    announceOutcome(run, previous, run.verdictCause());
    observers.tell(observer -> observer.ended(run));
    queue.reconsider();
  }

  /** Gives a run that has ended another outcome. */
  public void overrule(Run run, RunState outcome) {
    RunState previous = run.state();
    observers.tell(observer -> observer.ending(run, outcome, now));
    change(run, Change.OVERRULE, () -> run.enterEnded(outcome, run.endDate().orElse(now)));
    announceOutcome(run, previous, Cause.OPERATOR);
  }

  void archive(Run run) {
    change(run, Change.ARCHIVE, run::enterArchived);
  }

  /** A run's phase follows from its row. What is written there must lead where the table says. */
  private static void change(Run run, Change change, Runnable write) {
    RunPhase expected = TABLE.next(run.phase(), change);
    write.run();
    if (run.phase() != expected) {
      throw new IllegalStateException(change + " led to " + run.phase() + ", not to " + expected);
    }
  }

  private void announceQueued(Run run, @Nullable RunState previous, Cause cause) {
    events.runChanged(run, previous, cause);
    queue.add(run);
    observers.tell(observer -> observer.outcomeChanged(run));
    run.noteChange();
  }

  private void announceOutcome(Run run, RunState previous, Cause cause) {
    events.runChanged(run, previous, cause);
    observers.tell(observer -> observer.outcomeChanged(run));
  }
}
