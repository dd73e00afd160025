package dev.belfry.scheduler.engine.operator;

import dev.belfry.client.CommandClient;
import dev.belfry.scheduler.engine.alerts.CallbackRetries;
import dev.belfry.scheduler.engine.state.CallbackLedger;
import dev.belfry.scheduler.engine.state.StoredCallback;
import dev.belfry.text.Spelling;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The commands that retry and discard dead letters: the one that is named, or else the first
 * thousand.
 */
public final class DeadLetterCommands {
  private final String dagId;
  private final CallbackLedger ledger;
  private final CallbackRetries retries;

  public DeadLetterCommands(String dagId, CallbackLedger ledger, CallbackRetries retries) {
    this.dagId = dagId;
    this.ledger = ledger;
    this.retries = retries;
  }

  Answer retry(@Nullable String only) {
    return take(
        only, retries::retry, letters -> Answer.applied("sent", "send", letters + " again"));
  }

  Answer discard(@Nullable String only) {
    return take(only, retries::discard, letters -> Answer.applied("discarded", "discard", letters));
  }

  private Answer take(
      @Nullable String only, Consumer<StoredCallback> action, Function<String, Answer> wording) {
    List<String> ids =
        only == null
            ? ledger.deadLetters(CommandClient.MAX_DETAILS)
            : Stream.of(only).filter(ledger::isDeadLetter).toList();
    if (ids.isEmpty()) {
      return Answer.unchanged(
          dagId + " has no " + (only == null ? "dead letters" : "dead letter " + only));
    }
    List<StoredCallback> letters = ids.stream().map(ledger::get).toList();
    List<Integer> attempts = letters.stream().map(StoredCallback::finishedAttempts).toList();
    letters.forEach(action);
    String which = ids.size() == CommandClient.MAX_DETAILS ? "the first " : "";
    return wording
        .apply(which + Spelling.count(ids.size(), "dead letter") + " of " + dagId)
        .with(ids)
        .restingOn(ids, attempts);
  }
}
