package dev.belfry.scheduler.engine.waits;

import dev.belfry.scheduler.engine.run.RunObserver;
import dev.belfry.scheduler.engine.run.RunQueue;
import dev.belfry.scheduler.engine.state.Places;
import dev.belfry.scheduler.engine.state.Run;
import dev.belfry.scheduler.engine.state.Runs;
import dev.belfry.scheduler.engine.state.TaskFlag;
import dev.belfry.scheduler.engine.state.TaskRun;
import dev.belfry.scheduler.engine.task.TaskObserver;
import java.util.Arrays;
import java.util.BitSet;

/** Has a run looked at again when the run before it changes. */
public final class NextRuns implements RunObserver, TaskObserver {
  private final Runs runs;
  private final Places places;
  private final RunQueue queue;

  public NextRuns(Runs runs, Places places, RunQueue queue) {
    this.runs = runs;
    this.places = places;
    this.queue = queue;
  }

  @Override
  public void outcomeChanged(Run run) {
    if (places.parked() == 0 && !places.hasWaiters()) {
      return;
    }
    runs.after(run.key())
        .ifPresent(
            next -> {
              if (next.isParked()) {
                queue.refile(next);
              }
              next.tasks().reviewAllIn(TaskFlag.HELD_BY_PAST);
              next.noteChange();
            });
  }

  @Override
  public void outcomeChanged(TaskRun task) {
    if (task.isDone() && places.hasWaiters()) {
      runs.after(task.run().key())
          .filter(next -> next.tasks().anyIn(TaskFlag.HELD_BY_PAST))
          .flatMap(next -> next.tasks().withId(task.id()))
          .ifPresent(NextRuns::reviewAround);
    }
  }

  /**
   * Thousands of tasks may be held, so only those are looked at that can have waited for this one:
   * itself, those above it by {@code wait_for_downstream}, and setups.
   */
  private static void reviewAround(TaskRun task) {
    Run run = task.run();
    BitSet affected = run.tasks().indexes(TaskFlag.GATED);
    affected.set(task.index());
    Arrays.stream(run.graph().upstream(task.index())).forEach(affected::set);
    affected.and(run.tasks().indexes(TaskFlag.HELD_BY_PAST));
    run.tasks().review(affected);
    run.noteChange();
  }
}
