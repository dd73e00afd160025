package dev.belfry.worker;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.belfry.model.ActionSpec;
import dev.belfry.model.Limits;
import dev.belfry.model.StoredForm;
import dev.belfry.model.text.Durations;
import dev.belfry.protocol.AttemptOutcome;
import dev.belfry.schemas.BelfryException;
import dev.belfry.schemas.Threads;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Runs actions on the calling thread, any number at once. Whatever goes wrong is a result, never an
 * exception.
 */
public final class ActionRunner {
  private static final int LONGEST_ERROR = 1000;

  private static final ExecutorService BLOCKING =
      Executors.newCachedThreadPool(Threads.named("action"));
  private static final ScheduledThreadPoolExecutor TIMEOUTS =
      new ScheduledThreadPoolExecutor(1, Threads.named("timeouts"));

  static {
    TIMEOUTS.setRemoveOnCancelPolicy(true);
  }

  private final ActionSettings settings;
  private final ShellAction shell;
  private final HttpAction http = new HttpAction();
  private final PluginAction plugins;

  public ActionRunner(ActionSettings settings) {
    this.settings = settings;
    this.shell = new ShellAction(settings);
    this.plugins = new PluginAction(settings.plugins(), settings.workdir());
  }

  /**
   * Makes one attempt.
   *
   * @param action in its stored form
   * @param key the same on each repeat of this piece of work
   */
  public ActionResult run(
      String action,
      Supplier<Map<String, @Nullable Object>> values,
      String key,
      Execution execution) {
    var secrets = new Secrets(settings);
    Masker masker = secrets.masker();
    Duration limit = execution.timeout;
    Future<?> timeout =
        limit == null
            ? CompletableFuture.completedFuture(true)
            : TIMEOUTS.schedule(
                () ->
                    execution.stop(
                        AttemptOutcome.TIMED_OUT,
                        "stopped after its execution_timeout of " + Durations.format(limit)),
                limit.toMillis(),
                TimeUnit.MILLISECONDS);
    ActionResult result;
    try {
      result =
          run(
              StoredForm.readAction(action),
              new Rendering(values.get(), secrets),
              key,
              execution,
              text -> execution.log.accept(masker.maskMore(text)));
    } catch (RuntimeException | LinkageError | StackOverflowError e) {
      result = ActionResult.failed(BelfryException.describe(e));
    } finally {
      timeout.cancel(false);
    }
    execution.log.accept(masker.rest());
    return masked(result, masker);
  }

  private ActionResult run(
      ActionSpec action,
      Rendering rendering,
      String key,
      Execution execution,
      Consumer<String> log) {
    if (action instanceof ActionSpec.Shell script) {
      return shell.run(script, rendering, key, execution, log);
    }
    if (action instanceof ActionSpec.Http request) {
      return http.run(request, rendering, key, execution, log);
    }
    if (action instanceof ActionSpec.Email email) {
      return interruptibly(
          new EmailAction(settings.mailer()).prepare(email, rendering, key), execution);
    }
    if (action instanceof ActionSpec.FromPlugin plugin) {
      return interruptibly(plugins.prepare(plugin, rendering, log), execution);
    }
    return ActionResult.SUCCESS;
  }

  /** On another thread, so that work that ignores its interruption can be left behind. */
  private static ActionResult interruptibly(Callable<ActionResult> work, Execution execution) {
    var result = new CompletableFuture<ActionResult>();
    Future<?> running =
        BLOCKING.submit(
            () -> {
              try {
                result.complete(work.call());
              } catch (Throwable e) {
                result.complete(ActionResult.failed(BelfryException.describe(e)));
              }
            });
    return execution.await(result, () -> running.cancel(true));
  }

  /** Masks before it shortens, since half a secret would not be recognized. */
  private static ActionResult masked(ActionResult result, Masker masker) {
    Map<String, String> outputs = new HashMap<>();
    result.outputs().forEach((name, value) -> outputs.put(masker.mask(name), masker.mask(value)));
    String error =
        result.error() == null
            ? null
            : org.apache.commons.lang3.StringUtils.abbreviate(
                Escapes.oneLine(masker.mask(result.error())).strip(), LONGEST_ERROR);
    long bytes =
        outputs.entrySet().stream()
            .mapToLong(output -> (output.getKey() + output.getValue()).getBytes(UTF_8).length)
            .sum();
    return bytes > Limits.VALUES_BYTES
        ? ActionResult.failed(Outputs.TOO_LARGE)
        : new ActionResult(result.outcome(), error, outputs, result.retryAfter());
  }
}
