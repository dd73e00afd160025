package dev.belfry.scheduler.engine;

import dev.belfry.commands.CommandResult;
import dev.belfry.commands.Verdict;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a command did, or why it did nothing. */
record Answer(Verdict verdict, String message, List<String> details, @Nullable String runId) {
  static final int MOST_DETAILS = 1000;

  static Answer applied(String message) {
    return new Answer(Verdict.APPLIED, message, List.of(), null);
  }

  static Answer unchanged(String message) {
    return new Answer(Verdict.UNCHANGED, message, List.of(), null);
  }

  static Answer refused(String message) {
    return new Answer(Verdict.REFUSED, message, List.of(), null);
  }

  Answer with(List<String> listed) {
    return new Answer(verdict, message, listed.stream().limit(MOST_DETAILS).toList(), runId);
  }

  Answer about(Run run) {
    return new Answer(verdict, message, details, run.id());
  }

  /** A refusal may quote its input, which can be of any length. */
  CommandResult toResult(String commandId, String dagId, Instant now) {
    return new CommandResult(
        commandId,
        dagId,
        now,
        verdict,
        org.apache.commons.lang3.StringUtils.abbreviate(message, 2000),
        details,
        runId);
  }
}
