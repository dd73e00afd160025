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
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Takes each command to the concern that carries it out, and answers it. A refusal is an {@link
 * InvalidValue}, which undoes the step.
 */
final class Commands {

  private final Step step;
  private @Nullable CommandResult unbinding;

  Commands(Step step) {
    this.step = step;
  }

  /**
   * The answer to a dry run or to an outdated plan, if this step gave one. Nothing else of the step
   * may be kept.
   */
  Optional<CommandResult> unbinding() {
    return Optional.ofNullable(unbinding);
  }

  void receive(Command command, Instant sentAt) {
    if (!answerAgain(command.getCommandId())) {
      answer(command, carryOut(command, sentAt));
    }
  }

  /** Returns false if this id has had no answer. */
  boolean answerAgain(@Nullable String commandId) {
    CommandRow earlier =
        commandId == null ? null : step.table.get(Keys.command(commandId), CommandRow.class);
    if (earlier != null) {
      step.emit(earlier.getResult());
    }
    return earlier != null;
  }

  void answer(Command command, Answer answer) {
    CommandResult result = answer.toResult(command, step.now);
    if (answer.isBinding(command)) {
      remember(result);
    } else {
      unbinding = result;
      step.emit(result);
    }
  }

  void answer(String commandId, Answer answer) {
    remember(answer.toResult(commandId, step.dagId, step.now));
  }

  private void remember(CommandResult result) {
    String commandId = result.getCommandId();
    step.emit(result);
    if (!commandId.isEmpty()) {
      step.table.put(Keys.command(commandId), new CommandRow(result));
      step.timers.once(TimerKind.COMMAND, step.now.plus(Memories.SPAN), Keys.command(commandId));
    }
  }

  /** For an id that another request has, whose answer must stay as it is. */
  void refuseInPassing(String commandId, String reason) {
    step.emit(Answer.refused(reason).toResult(commandId, step.dagId, step.now));
  }

  void forget(String key) {
    step.table.delete(key);
  }

  private Answer carryOut(Command command, Instant sentAt) {
    CommandKind kind = command.getKind();
    if (!step.isPublished()
        && kind != CommandKind.DELETE
        && kind != CommandKind.RETRY_DEAD_LETTERS
        && kind != CommandKind.DISCARD_DEAD_LETTERS) {
      throw new InvalidValue(
          step.dag.getDeleted()
              ? "the DAG " + step.dagId + " has been deleted"
              : "there is no DAG " + step.dagId);
    }
    return switch (kind) {
      case TRIGGER -> new Triggers(step).trigger(command);
      case PAUSE -> step.publishing.pause(sentAt);
      case RESUME -> step.publishing.resume(sentAt);
      case DELETE ->
          step.publishing
              .ownership()
              .objectionToPrune(command.getSource())
              .filter(any -> step.isPublished())
              .map(Answer::refused)
              .orElseGet(() -> step.publishing.delete(sentAt));
      case CANCEL -> cancel(runOf(command));
      case CLEAR -> new Clears(step).clear(command);
      case MARK_SUCCESS -> new Marks(step).mark(runOf(command), command.getTasks(), true);
      case MARK_FAILED -> new Marks(step).mark(runOf(command), command.getTasks(), false);
      case BACKFILL -> step.backfills.start(command, rangeOf(command));
      case CANCEL_BACKFILL -> step.backfills.cancel(command.getBackfillId());
      case DISCARD_DEAD_LETTERS -> step.callbacks.discardDead(command.getCallbackId());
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
    // Tasks that end meanwhile only shorten the list, and a busy run could otherwise never be
    // cancelled.
    String standing = run.standing();
    step.lifecycle.stop(run, RunState.CANCELLED, Cause.OPERATOR);
    return Answer.applied(
            "cancelled",
            "cancel",
            run.id() + " with " + Spelling.count(stopped.size(), "unfinished task"))
        .with(stopped)
        .about(run)
        .restingOn(standing);
  }

  Run runOf(Command command) {
    String runId = command.getRunId();
    if (runId == null) {
      throw new InvalidValue("expected a run_id");
    }
    return step.runs
        .withId(runId)
        .orElseThrow(() -> new InvalidValue(step.dagId + " has no run " + runId));
  }

  TimeRange rangeOf(Command command) {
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
