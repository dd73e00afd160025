package dev.belfry.scheduler.engine.operator;

import static java.util.stream.Collectors.joining;

import dev.belfry.commands.Command;
import dev.belfry.scheduler.engine.run.Reruns;
import dev.belfry.scheduler.engine.run.VersionMoves;
import dev.belfry.scheduler.engine.state.DagState;
import dev.belfry.scheduler.engine.state.PhaseSet;
import dev.belfry.scheduler.engine.state.Run;
import dev.belfry.scheduler.engine.state.Runs;
import dev.belfry.scheduler.engine.state.TaskRun;
import dev.belfry.scheduler.engine.task.Setups;
import dev.belfry.text.Spelling;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** The command {@code clear}: which runs it takes, and what it answers. */
public final class Clears {
  private static final int MAX_TASKS = 20_000;
  private static final int MAX_RUNS = 2000;
  private static final int MAX_NAMED_TASKS = 10;

  private final DagState dag;
  private final Runs runs;
  private final Targets targets;
  private final RunClears runClears;
  private final VersionMoves moves;

  public Clears(DagState dag, Runs runs, Targets targets, RunClears runClears, VersionMoves moves) {
    this.dag = dag;
    this.runs = runs;
    this.targets = targets;
    this.runClears = runClears;
    this.moves = moves;
  }

  Answer clear(Command command) {
    if (command.getLatest() && !command.getTasks().isEmpty()) {
      return Answer.refused(
          "expected latest or tasks, but found both",
          "clearing a task moves its run to the current version too");
    }
    if (command.getFrom() != null || command.getTo() != null) {
      return command.getRunId() != null
          ? Answer.refused("expected a run or a range, but found both")
          : targets.withRange(
              command,
              range ->
                  clear(command, runs.between(range.getStart(), range.getEnd(), MAX_RUNS + 1)));
    }
    return command.getLatest() && command.getRunId() == null
        ? clear(command, runs.unfinished().filter(this::isWorthMoving).limit(MAX_RUNS + 1).toList())
        : targets.withRun(command, run -> clear(command, List.of(run)));
  }

  private Answer clear(Command command, List<Run> chosen) {
    if (chosen.size() > MAX_RUNS) {
      return tooMuch(MAX_RUNS + " runs");
    }
    int weight = 0;
    int cleared = 0;
    Set<String> added = new LinkedHashSet<>();
    List<Run> changed = new ArrayList<>();
    List<String> listed = new ArrayList<>();
    List<String> basis = new ArrayList<>();
    for (Run run : chosen) {
      Optional<Answer> refusal = runClears.refusal(run, command);
      if (refusal.isPresent()) {
        return refusal.get();
      }
      String standing = Targets.standingOf(run, command.getTasks());
      Set<String> started =
          run.tasks().in(PhaseSet.BEGUN, PhaseSet.SUCCEEDED).stream()
              .map(TaskRun::id)
              .collect(Collectors.toSet());
      int sizeBefore = run.isArchived() ? 0 : run.graph().size();
      Reruns.Result result = runClears.clear(run, command);
      cleared += result.cleared().size();
      // A move to another version reads every task of the run.
      weight += result.moved() ? Math.max(sizeBefore, run.graph().size()) : result.cleared().size();
      result.toRun().forEach(task -> listed.add(chosen.size() == 1 ? task : run.id() + " " + task));
      added.addAll(result.added());
      if (result.moved() || !result.cleared().isEmpty()) {
        changed.add(run);
        // A task that has started since the preview would now run twice.
        basis.add(
            standing
                + run.versionNumber()
                + result.cleared().stream().filter(started::contains).toList());
      }
      if (weight > MAX_TASKS) {
        return tooMuch(MAX_TASKS + " tasks");
      }
    }
    String notes = command.getLatest() ? keptBack(chosen) : keptBack(changed) + othersBehind();
    Answer answer =
        changed.isEmpty()
            ? Answer.unchanged(nothingToDo(chosen, command) + notes)
            : whatChanged(changed, cleared, newVersion(changed, added) + notes)
                .with(listed)
                .restingOn(basis, listed);
    return command.getRunId() == null ? answer : answer.about(chosen.get(0));
  }

  private boolean isWorthMoving(Run run) {
    return moves.isBehind(run) && !run.isStopping();
  }

  private static String nothingToDo(List<Run> chosen, Command command) {
    if (chosen.isEmpty()) {
      return command.getFrom() == null
          ? "no unfinished run is on an older version"
          : "there is no run in that range";
    }
    return command.getLatest()
        ? "there is nothing to clear or to move"
        : "there is nothing to clear";
  }

  private static Answer whatChanged(List<Run> changed, int tasks, String notes) {
    String which =
        changed.size() == 1 ? changed.get(0).id() : Spelling.count(changed.size(), "run");
    return tasks == 0
        ? Answer.applied("moved", "move", which + notes)
        : Answer.applied(
            "cleared", "clear", Spelling.count(tasks, "task") + " of " + which + notes);
  }

  private String newVersion(List<Run> changed, Set<String> added) {
    if (changed.stream().allMatch(moves::isBehind)) {
      return "";
    }
    String named = added.stream().limit(MAX_NAMED_TASKS).collect(joining(", "));
    return ", to run on version "
        + dag.version()
        + (added.isEmpty() ? "" : ", which adds " + named)
        + (added.size() > MAX_NAMED_TASKS
            ? " and " + (added.size() - MAX_NAMED_TASKS) + " more"
            : "");
  }

  private String keptBack(List<Run> among) {
    List<Run> kept = among.stream().filter(run -> !run.hasEnded() && moves.isBehind(run)).toList();
    if (kept.isEmpty()) {
      return "";
    }
    Run first = kept.get(0);
    return "; "
        + first.id()
        + " stays on version "
        + first.versionNumber()
        + Setups.anyUp(first).map(setup -> " while its setup " + setup.id() + " is up").orElse("")
        + (kept.size() > 1 ? ", and so do " + (kept.size() - 1) + " more" : "");
  }

  /** Someone who publishes a fix and clears the failed run may not know of the runs behind it. */
  private String othersBehind() {
    long count =
        runs.unfinished()
            .limit(MAX_RUNS)
            .filter(run -> isWorthMoving(run) && moves.isPossible(run))
            .count();
    return count == 0
        ? ""
        : "; "
            + Spelling.count(count, "unfinished run")
            + (count == 1 ? " is" : " are")
            + " still on an older version, which `belfry clear "
            + dag.id()
            + " --latest` changes";
  }

  private static Answer tooMuch(String limit) {
    return Answer.refused(
        "that is over the limit of " + limit + " at once",
        "use a shorter range, or backfill --reprocess, which takes one slot at a time");
  }
}
