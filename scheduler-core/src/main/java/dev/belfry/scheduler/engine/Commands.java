package dev.belfry.scheduler.engine;

import dev.belfry.commands.Command;
import dev.belfry.commands.CommandKind;
import dev.belfry.commands.CommandResult;
import dev.belfry.events.Cause;
import dev.belfry.events.RunState;
import dev.belfry.events.TimeRange;
import dev.belfry.model.text.Times;
import dev.belfry.schemas.AvroJson;
import dev.belfry.state.CommandRow;
import dev.belfry.state.TimerKind;
import dev.belfry.text.InvalidValue;
import dev.belfry.text.Spelling;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import org.apache.avro.specific.SpecificRecord;

/**
 * Takes each command to the concern that carries it out, and answers it. A refusal is an {@link
 * InvalidValue}, which undoes the step.
 */
final class Commands {
  /** How long a repeated command gets its first answer again. */
  private static final Duration MEMORY = Duration.ofDays(7);

  private static final int MOST_CLEARED_TASKS = 20_000;
  private static final int MOST_CLEARED_RUNS = 2000;

  private final Step step;

  Commands(Step step) {
    this.step = step;
  }

  static SpecificRecord answerIn(Outcome outcome) {
    return outcome.outputs().stream()
        .filter(CommandResult.class::isInstance)
        .findFirst()
        .orElseThrow();
  }

  void receive(Command command, Instant sentAt) {
    String key = Keys.command(command.getCommandId());
    CommandRow earlier = step.table.get(key, CommandRow.class);
    if (earlier != null) {
      step.emit(earlier.getResult());
      return;
    }
    CommandResult result =
        carryOut(command, sentAt).toResult(command.getCommandId(), step.dagId, step.now);
    step.emit(result);
    if (step.dag.getVersion() > 0 && !command.getCommandId().isEmpty()) {
      step.table.put(key, new CommandRow(result));
      step.timers.once(TimerKind.COMMAND, step.now.plus(MEMORY), key);
    }
  }

  void answer(String commandId, Answer answer) {
    step.emit(answer.toResult(commandId, step.dagId, step.now));
  }

  void forget(String key) {
    step.table.delete(key);
  }

  private Answer carryOut(Command command, Instant sentAt) {
    CommandKind kind = command.getKind();
    if (!step.isPublished()
        && kind != CommandKind.DELETE
        && kind != CommandKind.RETRY_DEAD_LETTERS) {
      throw new InvalidValue(
          step.dag.getDeleted()
              ? "the DAG " + step.dagId + " has been deleted"
              : "there is no DAG " + step.dagId);
    }
    return switch (kind) {
      case TRIGGER -> new Triggers(step).trigger(command);
      case PAUSE -> step.publishing.pause(sentAt);
      case RESUME -> step.publishing.resume(sentAt);
      case DELETE -> step.publishing.delete(sentAt);
      case CANCEL -> cancel(runOf(command));
      case CLEAR ->
          command.getFrom() == null && command.getTo() == null
              ? clear(List.of(runOf(command)), command).about(runOf(command))
              : clear(runsIn(command), command);
      case MARK_SUCCESS -> new Marks(step).mark(runOf(command), command.getTasks(), true);
      case MARK_FAILED -> new Marks(step).mark(runOf(command), command.getTasks(), false);
      case BACKFILL -> step.backfills.start(command, rangeOf(command));
      case CANCEL_BACKFILL -> step.backfills.cancelAll();
      case RETRY_DEAD_LETTERS -> step.callbacks.retryDead(command.getCallbackId());
      case SET_POOL, UNKNOWN ->
          throw new InvalidValue("this scheduler does not know that kind of command");
    };
  }

  private Answer cancel(Run run) {
    if (run.hasEnded()) {
      return Answer.unchanged(
              run.id() + " has already ended as " + AvroJson.word(run.row.getState()))
          .about(run);
    }
    if (run.row.getVerdict() != null) {
      return Answer.unchanged(run.id() + " is already stopping; only its teardown is left")
          .about(run);
    }
    List<String> stopped =
        run.tasks(run.unfinished()).stream()
            .filter(task -> !task.isTeardown())
            .map(TaskRun::id)
            .toList();
    step.lifecycle.stop(run, RunState.CANCELLED, Cause.OPERATOR);
    return Answer.applied(
            "cancelled " + run.id() + " with " + Spelling.count(stopped.size(), "unfinished task"))
        .with(stopped)
        .about(run);
  }

  private Answer clear(List<Run> runs, Command command) {
    List<String> cleared = new ArrayList<>();
    int runCount = 0;
    for (Run run : runs) {
      List<String> tasks = step.reruns.clear(run, command.getTasks());
      tasks.forEach(task -> cleared.add(runs.size() == 1 ? task : run.id() + " " + task));
      runCount += tasks.isEmpty() ? 0 : 1;
      if (cleared.size() > MOST_CLEARED_TASKS) {
        throw tooMuchToClear(MOST_CLEARED_TASKS + " tasks");
      }
    }
    if (cleared.isEmpty()) {
      return Answer.unchanged(
          runs.isEmpty() ? "there is no run in that range" : "there is nothing to clear");
    }
    return Answer.applied(
            "cleared "
                + Spelling.count(cleared.size(), "task")
                + " of "
                + (runs.size() == 1 ? runs.get(0).id() : Spelling.count(runCount, "run")))
        .with(cleared);
  }

  private List<Run> runsIn(Command command) {
    if (command.getRunId() != null) {
      throw new InvalidValue("expected a run or a range, but found both");
    }
    TimeRange range = rangeOf(command);
    List<Run> runs = step.runs.between(range.getStart(), range.getEnd(), MOST_CLEARED_RUNS + 1);
    if (runs.size() > MOST_CLEARED_RUNS) {
      throw tooMuchToClear(MOST_CLEARED_RUNS + " runs");
    }
    return runs;
  }

  private static InvalidValue tooMuchToClear(String limit) {
    return new InvalidValue(
        "that is over the limit of " + limit + " at once",
        "use backfill --reprocess, which takes one slot at a time");
  }

  private Run runOf(Command command) {
    String runId = command.getRunId();
    if (runId == null) {
      throw new InvalidValue("expected a run_id");
    }
    return step.runs
        .withId(runId)
        .orElseThrow(() -> new InvalidValue(step.dagId + " has no run " + runId));
  }

  private TimeRange rangeOf(Command command) {
    if (command.getFrom() == null || command.getTo() == null) {
      throw new InvalidValue("expected both from and to");
    }
    ZoneId zone = step.versions.current().scheduling().zone();
    var range =
        new TimeRange(Times.parse(command.getFrom(), zone), Times.parseEnd(command.getTo(), zone));
    if (range.getEnd().isBefore(range.getStart())) {
      throw new InvalidValue("the range ends before it begins");
    }
    return range;
  }
}
