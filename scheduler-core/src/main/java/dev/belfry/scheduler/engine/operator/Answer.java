package dev.belfry.scheduler.engine.operator;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.belfry.client.CommandClient;
import dev.belfry.commands.Command;
import dev.belfry.commands.CommandResult;
import dev.belfry.commands.Verdict;
import dev.belfry.scheduler.engine.state.Run;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * What a command did, or why it did nothing.
 *
 * @param intent the message for a dry run
 * @param basis all that decides what it does, beyond the request. Once that differs, a preview is
 *     outdated
 */
public record Answer(
    Verdict verdict,
    String message,
    String intent,
    List<String> details,
    @Nullable String runId,
    List<?> basis) {
  private static final int MAX_MESSAGE_CHARS = 2000;

  private Answer(Verdict verdict, String message) {
    this(verdict, message, message, List.of(), null, List.of());
  }

  /** For a publication, which has no dry run. */
  static Answer published(String message) {
    return new Answer(Verdict.APPLIED, message);
  }

  /** As in {@code applied("paused", "pause", dagId)}. */
  static Answer applied(String did, String wouldDo, String rest) {
    return inSentences(did + " " + rest, wouldDo + " " + rest);
  }

  /** For one whose two wordings differ in more than their first word. */
  static Answer inSentences(String did, String wouldDo) {
    return new Answer(Verdict.APPLIED, did, "would " + wouldDo, List.of(), null, List.of());
  }

  static Answer unchanged(String message) {
    return new Answer(Verdict.UNCHANGED, message);
  }

  /** Whatever the command has changed by then is undone. */
  public static Answer refused(String message) {
    return new Answer(Verdict.REFUSED, message);
  }

  static Answer refused(String problem, @Nullable String remedy) {
    return refused(remedy == null ? problem : problem + "; " + remedy);
  }

  Answer with(List<String> listed) {
    return new Answer(
        verdict,
        message,
        intent,
        listed.stream().limit(CommandClient.MAX_DETAILS).toList(),
        runId,
        basis);
  }

  Answer about(Run run) {
    return new Answer(verdict, message, intent, details, run.id(), basis);
  }

  /**
   * Another scheduler may take the confirmation, so each fact's text must be the same everywhere.
   */
  Answer restingOn(Object... facts) {
    return new Answer(verdict, message, intent, details, runId, List.of(facts));
  }

  /** A refusal may quote its input, which can be of any length. */
  CommandResult toResult(String commandId, String dagId, Instant now) {
    return new CommandResult(
        commandId, dagId, now, verdict, shortened(message), details, runId, false, null);
  }

  CommandResult toResult(Command command, Instant now) {
    CommandResult result = toResult(command.getCommandId(), command.getDagId(), now);
    result.setDryRun(command.getDryRun());
    if (isBinding(command) || verdict == Verdict.REFUSED) {
      return result;
    }
    result.setPlan(planOf(command));
    result.setMessage(shortened(intent));
    if (isOutdated(command)) {
      result.setVerdict(Verdict.REFUSED);
      result.setMessage(
          shortened(
              "nothing was done, because that is no longer what was previewed; now "
                  + (verdict == Verdict.APPLIED ? "it " : "")
                  + intent));
    }
    return result;
  }

  /**
   * Whether a repeat of the command must get this answer again. That is not so for a dry run, nor
   * for a confirmation that fails, which may be sent again with a new plan.
   */
  boolean isBinding(Command command) {
    return !command.getDryRun() && !isOutdated(command);
  }

  private boolean isOutdated(Command command) {
    return command.getPlan() != null && !command.getPlan().equals(planOf(command));
  }

  private String planOf(Command command) {
    return UUID.nameUUIDFromBytes(
            (CommandClient.requestOf(command) + verdict + basis).getBytes(UTF_8))
        .toString();
  }

  private static String shortened(String text) {
    return StringUtils.abbreviate(text, MAX_MESSAGE_CHARS);
  }
}
