package dev.belfry.scheduler.engine.operator;

import dev.belfry.commands.Command;
import dev.belfry.commands.CommandKind;
import dev.belfry.scheduler.engine.state.DagState;
import dev.belfry.schemas.BelfryException;
import dev.belfry.text.InvalidValue;
import java.time.Instant;
import java.util.EnumSet;
import java.util.Set;

/** Takes each command for a DAG to the class that carries it out. */
public final class Commands {
  private static final Set<CommandKind> FOR_ANY_ID =
      EnumSet.of(
          CommandKind.DELETE, CommandKind.RETRY_DEAD_LETTERS, CommandKind.DISCARD_DEAD_LETTERS);

  private final DagState dag;
  private final Replies replies;
  private final Targets targets;
  private final Publishing publishing;
  private final DagSwitches switches;
  private final Triggers triggers;
  private final Cancels cancels;
  private final Clears clears;
  private final Marks marks;
  private final BackfillCommands backfills;
  private final DeadLetterCommands deadLetters;

  public Commands(
      DagState dag,
      Replies replies,
      Targets targets,
      Publishing publishing,
      DagSwitches switches,
      Triggers triggers,
      Cancels cancels,
      Clears clears,
      Marks marks,
      BackfillCommands backfills,
      DeadLetterCommands deadLetters) {
    this.dag = dag;
    this.replies = replies;
    this.targets = targets;
    this.publishing = publishing;
    this.switches = switches;
    this.triggers = triggers;
    this.cancels = cancels;
    this.clears = clears;
    this.marks = marks;
    this.backfills = backfills;
    this.deadLetters = deadLetters;
  }

  public void receive(Command command, Instant sentAt) {
    if (!replies.repeat(command.getCommandId())) {
      replies.answer(command, answerTo(command, sentAt));
    }
  }

  private Answer answerTo(Command command, Instant sentAt) {
    if (!dag.isPublished() && !FOR_ANY_ID.contains(command.getKind())) {
      return Answer.refused(
          dag.isDeleted()
              ? "the DAG " + dag.id() + " has been deleted"
              : "there is no DAG " + dag.id());
    }
    try {
      return carryOut(command, sentAt);
    } catch (InvalidValue unparsed) {
      // A date or a param is read by the same code as a document's, which throws.
      return Answer.refused(BelfryException.describe(unparsed));
    }
  }

  private Answer carryOut(Command command, Instant sentAt) {
    return switch (command.getKind()) {
      case TRIGGER -> triggers.trigger(command);
      case PAUSE -> switches.pause(sentAt);
      case RESUME -> switches.resume(sentAt);
      case DELETE ->
          publishing
              .objectionTo(command)
              .filter(any -> dag.isPublished())
              .map(Answer::refused)
              .orElseGet(() -> switches.delete(sentAt));
      case CANCEL -> targets.withRun(command, cancels::cancel);
      case CLEAR -> clears.clear(command);
      case MARK_SUCCESS ->
          targets.withRun(command, run -> marks.mark(run, command.getTasks(), true));
      case MARK_FAILED ->
          targets.withRun(command, run -> marks.mark(run, command.getTasks(), false));
      case BACKFILL -> targets.withRange(command, range -> backfills.start(command, range));
      case CANCEL_BACKFILL -> backfills.cancel(command.getBackfillId());
      case DISCARD_DEAD_LETTERS -> deadLetters.discard(command.getCallbackId());
      case RETRY_DEAD_LETTERS -> deadLetters.retry(command.getCallbackId());
      case SET_POOL, UNKNOWN -> Answer.refused("this scheduler does not know that kind of command");
    };
  }
}
