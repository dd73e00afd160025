package dev.belfry.scheduler.engine.operator;

import dev.belfry.commands.Command;
import dev.belfry.events.RunState;
import dev.belfry.scheduler.engine.run.Reruns;
import dev.belfry.scheduler.engine.run.VersionMoves;
import dev.belfry.scheduler.engine.state.PhaseSet;
import dev.belfry.scheduler.engine.state.Run;
import dev.belfry.scheduler.engine.state.RunTasks;
import dev.belfry.scheduler.engine.state.Version;
import dev.belfry.scheduler.engine.state.Versions;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** What {@code clear} does to one run. */
public final class RunClears {
  private final Versions versions;
  private final Targets targets;
  private final Reruns reruns;
  private final VersionMoves moves;

  public RunClears(Versions versions, Targets targets, Reruns reruns, VersionMoves moves) {
    this.versions = versions;
    this.targets = targets;
    this.reruns = reruns;
    this.moves = moves;
  }

  Optional<Answer> refusal(Run run, Command command) {
    if (command.getLatest() && run.is(RunState.SUCCESS)) {
      return Optional.empty();
    }
    if (run.isStopping() && !run.isChanging()) {
      return Optional.of(
          Answer.refused(run.id() + " is stopping", "try again once its teardown has ended"));
    }
    return Targets.refusalIfChanging(run)
        .or(() -> targets.refusalIfArchived(run))
        .or(
            () ->
                command.getTasks().stream()
                    .flatMap(id -> refusalOfTask(run, id).stream())
                    .findFirst());
  }

  private Optional<Answer> refusalOfTask(Run run, String id) {
    Version target = moves.isPossible(run) ? versions.current() : run.version();
    return target.graph.indexOf(id) < 0 && run.graph().indexOf(id) >= 0
        ? Optional.of(
            Answer.refused(
                "clearing moves "
                    + run.id()
                    + " to version "
                    + target.number
                    + ", which has no task '"
                    + id
                    + "'",
                "clear the run without naming a task"))
        : Targets.refusalIfMissing(run, target, id);
  }

  /** It must have no refusal. */
  Reruns.Result clear(Run run, Command command) {
    if (command.getLatest()) {
      return toLatest(run);
    }
    return command.getTasks().isEmpty() ? clearFailed(run) : clearNamed(run, command.getTasks());
  }

  /** Clears the tasks that failed, or all in a run that has ended without any. */
  private Reruns.Result clearFailed(Run run) {
    RunTasks tasks = run.tasks();
    if (!run.hasEnded() && tasks.unsuccessful().isEmpty()) {
      return Reruns.Result.NONE;
    }
    boolean everything = run.is(RunState.SUCCESS) || tasks.unsuccessful().isEmpty();
    return reruns.rerun(
        run,
        () -> Reruns.withDownstream(run, everything ? tasks.allIndexes() : tasks.unsuccessful()));
  }

  private Reruns.Result clearNamed(Run run, List<String> taskIds) {
    Supplier<BitSet> chosen = () -> Reruns.withDownstream(run, Targets.indexesOf(run, taskIds));
    boolean changesNothing =
        !run.hasEnded() && !moves.isPossible(run) && !chosen.get().intersects(notPending(run));
    return changesNothing ? Reruns.Result.NONE : reruns.rerun(run, chosen);
  }

  private static BitSet notPending(Run run) {
    BitSet tasks = run.tasks().ended();
    tasks.or(run.tasks().indexes(PhaseSet.BEGUN));
    return tasks;
  }

  /** Moves the run to the current version, and clears only what did not succeed. */
  private Reruns.Result toLatest(Run run) {
    if (run.is(RunState.SUCCESS)
        || (run.tasks().unsuccessful().isEmpty() && (run.hasEnded() || !moves.isPossible(run)))) {
      return Reruns.Result.NONE;
    }
    return reruns.rerun(
        run,
        () -> {
          BitSet tasks = Reruns.withDownstream(run, run.tasks().unsuccessful());
          tasks.andNot(run.tasks().indexes(PhaseSet.SUCCEEDED));
          return tasks;
        });
  }
}
