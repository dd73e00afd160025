package dev.belfry.scheduler.engine.state;

import dev.belfry.model.Task;
import dev.belfry.state.DagRow;
import dev.belfry.state.ReadyRow;
import dev.belfry.state.ReadyTasks;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * The tasks that a worker could be granted now. They follow from their runs' rows alone, so
 * whatever ends or moves a task also takes it off its queue, in the same step.
 */
public final class QueuedTasks {
  /**
   * A run's entry is written with each grant, so it stays small. Lower ranks are counted with the
   * last.
   */
  private static final int MAX_RANKS = 16;

  private final DagRow head;
  private final Runs runs;
  private @Nullable String askedFor;
  private boolean dropsAll;

  QueuedTasks(DagRow head, Runs runs) {
    this.head = head;
    this.runs = runs;
  }

  /** This run's best task on this queue, for which the DAG uses up its turn. */
  public Optional<TaskRun> takeTurn(String runKey, String queue, long turn) {
    askedFor = runKey;
    head.getTurns().put(queue, turn);
    return runs.find(runKey).flatMap(run -> bestOn(queue, run));
  }

  /**
   * Takes all the DAG's tasks off their queues. A run's come back with the next step that reads it.
   */
  public void dropAll() {
    dropsAll = true;
  }

  /** It counts this step's changes only after {@link DagStore#changes}. */
  public ReadyChanges changes() {
    if (head.getSetAside() != null) {
      return ReadyChanges.DROP_ALL;
    }
    Map<String, @Nullable ReadyRow> byRun = new TreeMap<>();
    if (askedFor != null) {
      // A repair may have removed the run, and its entry must not be chosen again.
      byRun.put(askedFor, null);
    }
    for (Run run : runs.loaded()) {
      if (run.tasks().concernsQueues()) {
        byRun.put(run.key().text(), entryOf(run));
      }
    }
    return byRun.isEmpty() && !dropsAll ? ReadyChanges.NONE : new ReadyChanges(dropsAll, byRun);
  }

  private static Optional<TaskRun> bestOn(String queue, Run run) {
    List<TaskRun> found = new ArrayList<>(1);
    visit(
        run,
        index -> {
          if (run.graph().task(index).job().queue().equals(queue)) {
            found.add(run.tasks().at(index));
          }
          return found.isEmpty();
        });
    return found.stream().findFirst();
  }

  private @Nullable ReadyRow entryOf(Run run) {
    List<ReadyTasks> all = new ArrayList<>();
    Map<String, ReadyTasks> lastOnQueue = new HashMap<>();
    visit(
        run,
        index -> {
          Task task = run.graph().task(index);
          String queue = task.job().queue();
          long rank = run.rankAt(task.priority());
          ReadyTasks last = lastOnQueue.get(queue);
          if (last == null || (last.getRank() != rank && all.size() < MAX_RANKS)) {
            last = new ReadyTasks(queue, rank, 0, head.getTurns().getOrDefault(queue, 0L));
            lastOnQueue.put(queue, last);
            all.add(last);
          }
          last.setCount(last.getCount() + 1);
          return true;
        });
    return all.isEmpty() ? null : new ReadyRow(run.logicalDate(), all);
  }

  /**
   * A run that is stopping starts only its teardowns, though its other tasks may still be queued.
   */
  private static void visit(Run run, IntPredicate goesOn) {
    BitSet queued = run.tasks().indexes(PhaseSet.QUEUED);
    if (!queued.isEmpty()) {
      queued.andNot(run.tasks().awaitingChange());
      if (run.isStopping() || run.isDoomed()) {
        queued.and(run.version().teardowns);
      }
      run.version().inStartOrder(queued, goesOn);
    }
  }
}
