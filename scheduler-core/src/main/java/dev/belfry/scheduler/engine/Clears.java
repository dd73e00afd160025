package dev.belfry.scheduler.engine;

import static java.util.stream.Collectors.joining;

import dev.belfry.commands.Command;
import dev.belfry.events.TimeRange;
import dev.belfry.text.InvalidValue;
import dev.belfry.text.Spelling;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** The command {@code clear}: which runs it takes, and what it answers. */
record Clears(Step step) {
  private static final int MAX_TASKS = 20_000;
  private static final int MAX_RUNS = 2000;
  private static final int MAX_NAMED_TASKS = 10;

  Answer clear(Command command) {
    if (command.getLatest() && !command.getTasks().isEmpty()) {
      throw new InvalidValue(
          "expected latest or tasks, but found both",
          "clearing a task moves its run to the current version too");
    }
    List<Run> runs = runsOf(command);
    int cleared = 0;
    Set<String> added = new LinkedHashSet<>();
    List<Run> changed = new ArrayList<>();
    List<String> listed = new ArrayList<>();
    List<String> basis = new ArrayList<>();
    for (Run run : runs) {
      String standing = run.standing() + run.outcomesOf(command.getTasks());
      Set<String> started = run.startedTasks();
      Reruns.Change change =
          command.getLatest()
              ? step.reruns.toLatest(run)
              : step.reruns.clear(run, command.getTasks());
      cleared += change.cleared().size();
      change.toRun().forEach(task -> listed.add(runs.size() == 1 ? task : run.id() + " " + task));
      added.addAll(change.added());
      if (change.moved() || !change.cleared().isEmpty()) {
        changed.add(run);
        // A task that has started since the preview would now run twice.
        basis.add(
            standing
                + run.row.getVersion()
                + change.cleared().stream().filter(started::contains).toList());
      }
      if (cleared > MAX_TASKS) {
        throw tooMuch(MAX_TASKS + " tasks");
      }
    }
    String notes =
        keptBack(command.getLatest() ? runs : changed)
            + (command.getLatest() ? "" : othersBehind());
    Answer answer =
        changed.isEmpty()
            ? Answer.unchanged(nothingToDo(runs, command) + notes)
            : whatChanged(changed, cleared, newVersion(changed, added) + notes)
                .with(listed)
                .restingOn(basis, listed);
    return command.getRunId() == null ? answer : answer.about(runs.get(0));
  }

  private List<Run> runsOf(Command command) {
    List<Run> runs;
    if (command.getFrom() != null || command.getTo() != null) {
      if (command.getRunId() != null) {
        throw new InvalidValue("expected a run or a range, but found both");
      }
      TimeRange range = step.commands.rangeOf(command);
      runs = step.runs.between(range.getStart(), range.getEnd(), MAX_RUNS + 1);
    } else if (command.getLatest() && command.getRunId() == null) {
      runs = unfinishedBehind().limit(MAX_RUNS + 1).toList();
    } else {
      runs = List.of(step.commands.runOf(command));
    }
    if (runs.size() > MAX_RUNS) {
      throw tooMuch(MAX_RUNS + " runs");
    }
    return runs;
  }

  private Stream<Run> unfinishedBehind() {
    return step.runs.unfinished("").filter(this::isWorthMoving);
  }

  private boolean isWorthMoving(Run run) {
    return step.moves.isBehind(run) && run.row.getVerdict() == null;
  }

  private String nothingToDo(List<Run> runs, Command command) {
    if (runs.isEmpty()) {
      return command.getFrom() == null
          ? "no unfinished run is on an older version"
          : "there is no run in that range";
    }
    return command.getLatest()
        ? "there is nothing to clear or to move"
        : "there is nothing to clear";
  }

  private static Answer whatChanged(List<Run> runs, int tasks, String notes) {
    String which = runs.size() == 1 ? runs.get(0).id() : Spelling.count(runs.size(), "run");
    return tasks == 0
        ? Answer.applied("moved", "move", which + notes)
        : Answer.applied(
            "cleared", "clear", Spelling.count(tasks, "task") + " of " + which + notes);
  }

  private String newVersion(List<Run> runs, Set<String> added) {
    if (runs.stream().allMatch(step.moves::isBehind)) {
      return "";
    }
    String named = added.stream().limit(MAX_NAMED_TASKS).collect(joining(", "));
    return ", to run on version "
        + step.dag.getVersion()
        + (added.isEmpty() ? "" : ", which adds " + named)
        + (added.size() > MAX_NAMED_TASKS
            ? " and " + (added.size() - MAX_NAMED_TASKS) + " more"
            : "");
  }

  private String keptBack(List<Run> runs) {
    List<Run> kept =
        runs.stream().filter(run -> !run.hasEnded() && step.moves.isBehind(run)).toList();
    if (kept.isEmpty()) {
      return "";
    }
    Run first = kept.get(0);
    return "; "
        + first.id()
        + " stays on version "
        + first.row.getVersion()
        + step.setups
            .anyUp(first)
            .map(setup -> " while its setup " + setup.id() + " is up")
            .orElse("")
        + (kept.size() > 1 ? ", and so do " + (kept.size() - 1) + " more" : "");
  }

  /** A fix does not reach the runs that were waiting behind the one that failed. */
  private String othersBehind() {
    long count =
        step.runs
            .unfinished("")
            .limit(MAX_RUNS)
            .filter(run -> isWorthMoving(run) && step.moves.isPossible(run))
            .count();
    return count == 0
        ? ""
        : "; "
            + Spelling.count(count, "unfinished run")
            + (count == 1 ? " is" : " are")
            + " still on an older version, which `belfry clear "
            + step.dagId
            + " --latest` changes";
  }

  private static InvalidValue tooMuch(String limit) {
    return new InvalidValue(
        "that is over the limit of " + limit + " at once",
        "use a shorter range, or backfill --reprocess, which takes one slot at a time");
  }
}
