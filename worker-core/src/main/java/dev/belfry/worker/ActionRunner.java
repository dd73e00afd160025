package dev.belfry.worker;

import dev.belfry.client.Threads;
import dev.belfry.model.ActionSpec;
import dev.belfry.model.StoredForm;
import dev.belfry.model.text.Durations;
import dev.belfry.protocol.AttemptOutcome;
import dev.belfry.schemas.BelfryException;
import dev.belfry.templates.OverLimit;
import dev.belfry.templates.web.Escapes;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.apache.commons.lang3.StringUtils;

/** Runs actions on the calling thread, any number at once. */
public final class ActionRunner implements WorkRunner, AutoCloseable {
  private static final int MAX_ERROR_CHARS = 1000;
  private static final ScheduledThreadPoolExecutor TIMEOUTS =
      new ScheduledThreadPoolExecutor(1, Threads.named("timeouts"));

  static {
    TIMEOUTS.setRemoveOnCancelPolicy(true);
  }

  private final ActionSettings settings;
  private final ShellAction shell;
  private final PluginAction plugins;

  public ActionRunner(ActionSettings settings) {
    this.settings = settings;
    this.shell = new ShellAction(settings);
    this.plugins = new PluginAction(settings.plugins(), settings.workdir());
  }

  /** The action as an attempt would run it, or else throws what that attempt would fail with. */
  public Map<String, Object> render(Work work) {
    var attempt = new Attempt(work, new Execution(null, null, Duration.ZERO, text -> {}), settings);
    try {
      ActionSpec action = StoredForm.readAction(work.action());
      var unused = prepare(action, attempt);
      return ShownAction.of(action, attempt);
    } catch (BelfryException e) {
      throw new BelfryException(attempt.masker.mask(BelfryException.describe(e)));
    }
  }

  @Override
  public ActionResult run(Work work, Execution execution) {
    Future<?> timeout = stopAtTimeout(execution);
    try {
      var attempt = new Attempt(work, execution, settings);
      ActionResult result = run(attempt);
      attempt.endLog();
      return Outputs.sealed(masked(result, attempt), attempt.masker, settings.seal());
    } catch (RuntimeException e) {
      return ActionResult.failed(
          BelfryException.describe(e), ActionResult.Retry.DEFAULT.with(work.progress()));
    } finally {
      timeout.cancel(false);
    }
  }

  private ActionResult run(Attempt attempt) {
    try {
      ActionSpec action = StoredForm.readAction(attempt.work.action());
      Supplier<ActionResult> prepared = prepare(action, attempt);
      attempt.execution.log.action(() -> ShownAction.of(action, attempt));
      return prepared.get();
    } catch (OverLimit | Rendering.Outdated e) {
      return attempt
          .execution
          .stopReason()
          .orElse(ActionResult.failed(BelfryException.describe(e), ActionResult.Retry.FUTILE));
    } catch (RuntimeException | LinkageError | StackOverflowError e) {
      return ActionResult.failed(BelfryException.describe(e));
    }
  }

  /** Renders all that can be rendered beforehand, and does nothing else. */
  private Supplier<ActionResult> prepare(ActionSpec action, Attempt attempt) {
    if (action instanceof ActionSpec.Shell script) {
      return shell.prepare(script, attempt);
    }
    if (action instanceof ActionSpec.Http request) {
      return new HttpAction(settings.web(), request, attempt)::run;
    }
    if (action instanceof ActionSpec.Email email) {
      return new EmailAction(settings.mailer()).prepare(email, attempt);
    }
    if (action instanceof ActionSpec.FromPlugin plugin) {
      return plugins.prepare(plugin, attempt);
    }
    return () -> ActionResult.SUCCESS;
  }

  /** Ends the shells that wait for more work. The JVM would linger at its exit while they live. */
  @Override
  public void close() {
    shell.closeIdle();
  }

  private static Future<?> stopAtTimeout(Execution execution) {
    Duration limit = execution.timeout;
    return limit == null
        ? CompletableFuture.completedFuture(true)
        : TIMEOUTS.schedule(
            () ->
                execution.stop(
                    AttemptOutcome.TIMED_OUT,
                    "stopped after its execution_timeout of " + Durations.format(limit)),
            limit.toMillis(),
            TimeUnit.MILLISECONDS);
  }

  /** Masks before it shortens, since half a secret would not be recognized. */
  private static ActionResult masked(ActionResult result, Attempt attempt) {
    String error = result.error();
    if (error != null) {
      error = attempt.masker.mask(Escapes.withoutTerminalCodes(attempt.masker.mask(error)));
      error = StringUtils.abbreviate(Escapes.oneLine(error).strip(), MAX_ERROR_CHARS);
    }
    ActionResult.Retry retry = result.retry();
    // An attempt that never got as far as the work passes on what was done before it.
    boolean addsNothing = retry.progress().isEmpty() && !retry.isFutile();
    return new ActionResult(
        result.outcome(),
        error,
        result.outputs(),
        Map.of(),
        result.isFailure() ? attempt.tail.text() : null,
        addsNothing ? retry.with(attempt.work.progress()) : retry);
  }
}
