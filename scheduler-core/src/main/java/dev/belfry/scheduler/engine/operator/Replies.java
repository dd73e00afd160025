package dev.belfry.scheduler.engine.operator;

import dev.belfry.commands.Command;
import dev.belfry.commands.CommandResult;
import dev.belfry.commands.Verdict;
import dev.belfry.protocol.Publication;
import dev.belfry.scheduler.engine.state.AnswerLog;
import dev.belfry.scheduler.engine.state.CommandIds;
import dev.belfry.scheduler.engine.state.Outbox;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Sends the answers to commands and publications, and gives a repeated request its first one again.
 */
public final class Replies {
  /**
   * The answer to a command of which nothing else may be kept: a dry run, an outdated plan or a
   * refusal.
   *
   * @param isBinding whether the answer itself is to be stored
   */
  public record Undo(CommandResult result, boolean isBinding) {}

  private final Instant now;
  private final String dagId;
  private final AnswerLog log;
  private final Outbox outbox;
  private @Nullable Undo undo;

  public Replies(Instant now, String dagId, AnswerLog log, Outbox outbox) {
    this.now = now;
    this.dagId = dagId;
    this.log = log;
    this.outbox = outbox;
  }

  /** Present if this step must be dropped. */
  public Optional<Undo> undo() {
    return Optional.ofNullable(undo);
  }

  /** Returns false if this id has had no answer. */
  public boolean repeat(@Nullable String commandId) {
    Optional<CommandResult> first = Optional.ofNullable(commandId).flatMap(log::find);
    first.ifPresent(outbox::emit);
    return first.isPresent();
  }

  /** The same, where an answer that cannot be read counts as none. */
  public boolean repeatIfReadable(String commandId) {
    Optional<CommandResult> first = log.findIfReadable(commandId);
    first.ifPresent(outbox::emit);
    return first.isPresent();
  }

  public void answer(Command command, Answer answer) {
    CommandResult result = answer.toResult(command, now);
    boolean isBinding = answer.isBinding(command);
    if (!isBinding || answer.verdict() == Verdict.REFUSED) {
      undo = new Undo(result, isBinding);
    }
    if (isBinding) {
      send(result);
    } else {
      outbox.emit(result);
    }
  }

  /** A publication gets an answer only if it has asked for one. */
  public void answer(Publication publication, Answer answer) {
    if (publication.getCommandId() != null) {
      send(answer.toResult(publication.getCommandId(), dagId, now));
    }
  }

  /** Emits it, and stores it for a repeat. */
  public void send(CommandResult result) {
    outbox.emit(result);
    if (!result.getCommandId().isEmpty()) {
      log.keep(result);
    }
  }

  /** Another request has that id, and its answer must stay as it is. So this one is not stored. */
  void refuseTakenId(String commandId) {
    outbox.emit(Answer.refused(CommandIds.TAKEN).toResult(commandId, dagId, now));
  }
}
