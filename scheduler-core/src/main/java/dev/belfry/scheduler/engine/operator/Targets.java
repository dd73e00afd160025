package dev.belfry.scheduler.engine.operator;

import dev.belfry.commands.Command;
import dev.belfry.events.TimeRange;
import dev.belfry.model.Task;
import dev.belfry.model.text.Durations;
import dev.belfry.model.text.Times;
import dev.belfry.scheduler.engine.state.DagState;
import dev.belfry.scheduler.engine.state.Run;
import dev.belfry.scheduler.engine.state.RunIds;
import dev.belfry.scheduler.engine.state.Runs;
import dev.belfry.scheduler.engine.state.TaskRun;
import dev.belfry.scheduler.engine.state.Version;
import dev.belfry.scheduler.engine.state.Versions;
import dev.belfry.text.Spelling;
import java.time.Duration;
import java.time.ZoneId;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * Finds the run, the tasks or the range that a command names, or the refusal if it cannot have
 * them.
 */
public final class Targets {
  private final Duration retention;
  private final DagState dag;
  private final Versions versions;
  private final Runs runs;

  public Targets(Duration retention, DagState dag, Versions versions, Runs runs) {
    this.retention = retention;
    this.dag = dag;
    this.versions = versions;
    this.runs = runs;
  }

  Answer withRun(Command command, Function<Run, Answer> action) {
    String runId = command.getRunId();
    return runId == null
        ? Answer.refused("expected a run_id")
        : runs.withId(runId)
            .map(action)
            .orElseGet(() -> Answer.refused(dag.id() + " has no run " + runId));
  }

  Answer withRange(Command command, Function<TimeRange, Answer> action) {
    if (command.getFrom() == null || command.getTo() == null) {
      return Answer.refused("expected both from and to");
    }
    ZoneId zone = versions.current().scheduling().zone();
    var range =
        new TimeRange(Times.parse(command.getFrom(), zone), Times.parseEnd(command.getTo(), zone));
    return range.getEnd().isBefore(range.getStart())
        ? Answer.refused("the range ends before it begins")
        : action.apply(range);
  }

  Optional<Answer> refusalIfArchived(Run run) {
    return run.isArchived()
        ? Optional.of(
            Answer.refused(
                run.id()
                    + " ended over "
                    + Durations.format(retention)
                    + " ago, and its tasks are no longer kept",
                RunIds.isOfSlot(run.id()) ? "use backfill --reprocess" : "trigger a new run"))
        : Optional.empty();
  }

  /** A clear or a mark goes by how the tasks stand, which is not known until then. */
  static Optional<Answer> refusalIfChanging(Run run) {
    return run.isChanging() && !run.isArchived()
        ? Optional.of(
            Answer.refused(
                run.id() + " is still having its tasks cancelled, marked or cleared",
                "try again in a moment"))
        : Optional.empty();
  }

  static Optional<Answer> refusalIfMissing(Run run, Version version, String taskId) {
    return version.graph.indexOf(taskId) >= 0
        ? Optional.empty()
        : Optional.of(
            Answer.refused(
                run.id() + " has no task '" + taskId + "'",
                Spelling.hint(taskId, version.dag.tasks().stream().map(Task::id).toList())
                    .orElse(null)));
  }

  static BitSet indexesOf(Run run, List<String> taskIds) {
    var indexes = new BitSet();
    taskIds.forEach(id -> indexes.set(run.graph().indexOf(id)));
    return indexes;
  }

  /**
   * What a preview about this run rests on. A busy run could never be confirmed if that changed
   * whenever a task moved on. So it changes only when the run ends, or is cleared, marked or
   * replaced.
   */
  static String standingOf(Run run) {
    return List.of(
            run.id(),
            run.createdAfter(),
            run.timesClearedOrMarked(),
            run.hasEnded() ? run.state() : String.valueOf(run.verdict()))
        .toString();
  }

  /** The same, and how each of these tasks has ended, if it has. */
  static String standingOf(Run run, List<String> taskIds) {
    return standingOf(run)
        + taskIds.stream()
            .map(id -> run.tasks().withId(id).filter(TaskRun::hasEnded).map(TaskRun::state))
            .toList();
  }
}
