package dev.belfry.scheduler.engine.run;

import dev.belfry.model.TaskGraph;
import dev.belfry.scheduler.engine.state.Run;
import dev.belfry.scheduler.engine.state.RunTasks;
import dev.belfry.scheduler.engine.state.TaskRun;
import dev.belfry.scheduler.engine.task.Observers;
import dev.belfry.scheduler.engine.task.Setups;
import dev.belfry.scheduler.engine.task.Stops;
import dev.belfry.scheduler.engine.task.Teardowns;
import java.util.BitSet;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Puts tasks of a run back to pending, on the current version if the run can move there. */
public final class Reruns {
  /**
   * What became of one run.
   *
   * @param added the tasks that it gained by moving to the current version
   */
  public record Result(List<String> cleared, boolean moved, List<String> added) {
    public static final Result NONE = new Result(List.of(), false, List.of());

    public List<String> toRun() {
      return Stream.concat(cleared.stream(), added.stream()).distinct().toList();
    }
  }

  private final Stops stops;
  private final Teardowns teardowns;
  private final RunMachine machine;
  private final VersionMoves moves;
  private final Observers<RunObserver> observers;

  public Reruns(
      Stops stops,
      Teardowns teardowns,
      RunMachine machine,
      VersionMoves moves,
      Observers<RunObserver> observers) {
    this.stops = stops;
    this.teardowns = teardowns;
    this.machine = machine;
    this.moves = moves;
    this.observers = observers;
  }

  /** Reruns what did not succeed, or every task if asked to or if all did. */
  public Result reprocess(Run run, boolean everything) {
    RunTasks tasks = run.tasks();
    return rerun(
        run,
        () ->
            withDownstream(
                run,
                everything || tasks.unsuccessful().isEmpty()
                    ? tasks.allIndexes()
                    : tasks.unsuccessful()));
  }

  /**
   * Resets the chosen tasks, with the setups and teardowns that they need.
   *
   * @param chosen asked once the run is on the version that it will run
   */
  public Result rerun(Run run, Supplier<BitSet> chosen) {
    boolean hadEnded = run.hasEnded();
    disturb(run);
    boolean moved = moves.isPossible(run);
    List<String> added = moved ? moves.toCurrent(run) : List.of();
    BitSet tasks = chosen.get();
    if (moved) {
      tasks.or(withoutSetup(run));
    }
    reset(run, Setups.widen(run, tasks));
    // A new version may have brought tasks, and may have taken away all that had failed.
    BitSet pending = hadEnded && tasks.isEmpty() ? run.tasks().unfinished() : tasks;
    return new Result(run.tasks().among(pending).stream().map(TaskRun::id).toList(), moved, added);
  }

  /** Resets exactly these, and queues the run again if it had ended. */
  public void reset(Run run, BitSet tasks) {
    disturb(run);
    if (run.hasEnded()) {
      machine.reopen(run);
    }
    teardowns.resetAround(run, tasks);
    observers.tell(observer -> observer.workCameBack(run));
  }

  /** It must come before any change that an operator makes to a run. */
  public void disturb(Run run) {
    observers.tell(observer -> observer.disturbing(run));
    run.noteClearedOrMarked();
    stops.adopt(run);
  }

  public static BitSet withDownstream(Run run, BitSet tasks) {
    tasks.or(run.graph().descendants(tasks, any -> true));
    return tasks;
  }

  /** The pending tasks that a new version has put between a setup and a teardown that has run. */
  private static BitSet withoutSetup(Run run) {
    var tasks = new BitSet();
    for (TaskGraph.Bracket bracket : run.graph().brackets()) {
      TaskRun teardown = run.tasks().at(bracket.teardown());
      if (teardown.hasEnded() || teardown.hasBegun()) {
        tasks.or(bracket.between());
      }
    }
    tasks.and(run.tasks().unfinished());
    return tasks;
  }
}
