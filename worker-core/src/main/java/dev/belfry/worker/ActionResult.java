package dev.belfry.worker;

import dev.belfry.protocol.AttemptId;
import dev.belfry.protocol.AttemptOutcome;
import dev.belfry.protocol.AttemptResult;
import dev.belfry.protocol.WorkerId;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How an attempt at an action ended. Once the runner returns it, secrets are masked in all of it.
 *
 * @param sealed those outputs that hold a secret, whole and encrypted
 * @param logTail the end of the log of an attempt that failed
 */
public record ActionResult(
    AttemptOutcome outcome,
    @Nullable String error,
    Map<String, String> outputs,
    Map<String, String> sealed,
    @Nullable String logTail,
    Retry retry) {
  /**
   * What decides whether and how the action is tried again.
   *
   * @param isFutile whether another attempt would fail in the same way
   * @param after how long the other side asked to be left alone
   * @param progress what is done, and must not be repeated
   */
  public record Retry(
      boolean isFutile, Duration after, @Nullable Integer exitStatus, List<String> progress) {
    static final Retry DEFAULT = new Retry(false, Duration.ZERO, null, List.of());
    static final Retry FUTILE = new Retry(true, Duration.ZERO, null, List.of());

    Retry with(List<String> done) {
      return new Retry(isFutile, after, exitStatus, done);
    }
  }

  static final ActionResult SUCCESS = of(AttemptOutcome.SUCCESS, null);

  public static ActionResult of(AttemptOutcome outcome, @Nullable String error) {
    return new ActionResult(outcome, error, Map.of(), Map.of(), null, Retry.DEFAULT);
  }

  static ActionResult failed(String error) {
    return of(AttemptOutcome.FAILED, error);
  }

  static ActionResult failed(String error, Retry retry) {
    return new ActionResult(AttemptOutcome.FAILED, error, Map.of(), Map.of(), null, retry);
  }

  ActionResult with(Map<String, String> written) {
    return new ActionResult(outcome, error, written, sealed, logTail, retry);
  }

  /** The same attempt, with all that it wrote, judged otherwise. */
  public ActionResult as(AttemptOutcome other, String reason) {
    return new ActionResult(other, reason, outputs, sealed, logTail, retry);
  }

  /** An attempt that has already failed keeps its own error. */
  ActionResult orFailed(String reason) {
    return isFailure() ? this : as(AttemptOutcome.FAILED, reason);
  }

  public boolean isFailure() {
    return outcome != AttemptOutcome.SUCCESS && outcome != AttemptOutcome.SKIPPED;
  }

  public AttemptResult report(AttemptId attempt, WorkerId worker, Instant end, Duration took) {
    return new AttemptResult(
        attempt,
        worker,
        outcome,
        end,
        error,
        outputs,
        sealed,
        logTail,
        retry.isFutile(),
        retry.exitStatus(),
        retry.after().toMillis(),
        retry.progress(),
        took.toMillis(),
        null);
  }
}
