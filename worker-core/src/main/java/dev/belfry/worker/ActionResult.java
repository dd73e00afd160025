package dev.belfry.worker;

import dev.belfry.protocol.AttemptOutcome;
import java.time.Duration;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How an attempt at an action ended. Secrets are masked in all of it.
 *
 * @param retryAfter how long the other side asked to be left alone
 */
public record ActionResult(
    AttemptOutcome outcome,
    @Nullable String error,
    Map<String, String> outputs,
    Duration retryAfter) {
  static final ActionResult SUCCESS =
      new ActionResult(AttemptOutcome.SUCCESS, null, Map.of(), Duration.ZERO);

  public static ActionResult of(AttemptOutcome outcome, @Nullable String error) {
    return new ActionResult(outcome, error, Map.of(), Duration.ZERO);
  }

  static ActionResult failed(String error) {
    return of(AttemptOutcome.FAILED, error);
  }

  ActionResult with(Map<String, String> written) {
    return new ActionResult(outcome, error, written, retryAfter);
  }

  public boolean isFailure() {
    return outcome != AttemptOutcome.SUCCESS && outcome != AttemptOutcome.SKIPPED;
  }
}
