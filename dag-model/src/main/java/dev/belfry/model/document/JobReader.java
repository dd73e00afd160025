package dev.belfry.model.document;

import dev.belfry.model.ActionSpec;
import dev.belfry.model.Hook;
import dev.belfry.model.Job;
import dev.belfry.model.Limits;
import dev.belfry.model.RetryPolicy;
import dev.belfry.model.text.Durations;
import dev.belfry.model.text.Field;
import dev.belfry.model.text.Node;
import dev.belfry.model.text.Scalars;
import java.time.Duration;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads what tasks and callbacks share: an action, its queue, its retries and its timeout. */
final class JobReader {
  static final List<String> KEYS =
      Stream.concat(
              ActionReader.KEYS.stream(),
              Stream.of(
                  "queue",
                  "retries",
                  "retry_delay",
                  "retry_backoff",
                  "max_retry_delay",
                  "execution_timeout"))
          .toList();

  private static final Duration CALLBACK_TIMEOUT = Duration.ofMinutes(1);

  record Read(Job job, List<TemplateScope.OutputUse> uses) {}

  private record ReadAction(ActionSpec action, List<TemplateScope.OutputUse> uses) {}

  private final TemplateScope.Offered offered;

  // Every task may inherit the same node from default_args, so each is read once.
  private final Map<Node, ReadAction> taskActions = new HashMap<>();
  private final Map<Node, List<Job>> callbackLists = new HashMap<>();

  JobReader(TemplateScope.Offered offered) {
    this.offered = offered;
  }

  Read task(Field task, Field defaults) {
    Optional<Field> field = actionOf(task).or(() -> actionOf(defaults));
    ReadAction read =
        field
            .map(action -> taskActions.computeIfAbsent(action.place(), node -> read(action, false)))
            .orElseGet(() -> missing(task));
    return new Read(
        job(read, key -> inherited(task, defaults, key), RetryPolicy.FOR_TASKS, null), read.uses());
  }

  Map<Hook, List<Job>> callbacks(List<Hook> hooks, Function<String, Field> keys) {
    Map<Hook, List<Job>> callbacks = new EnumMap<>(Hook.class);
    for (Hook hook : hooks) {
      Field list = keys.apply(hook.key());
      if (list.isSet()) {
        callbacks.put(hook, callbackLists.computeIfAbsent(list.node(), node -> callbackList(list)));
      }
    }
    return callbacks;
  }

  Job callback(Field callback) {
    callback.withKeys(KEYS);
    ReadAction read =
        actionOf(callback).map(action -> read(action, true)).orElseGet(() -> missing(callback));
    return job(read, callback::get, RetryPolicy.FOR_CALLBACKS, CALLBACK_TIMEOUT);
  }

  static Field inherited(Field task, Field defaults, String key) {
    return task.get(key).isWritten() ? task.get(key) : defaults.get(key);
  }

  private List<Job> callbackList(Field list) {
    if (list.items().size() > Limits.ACTIONS_PER_CALLBACK) {
      list.error("it is over the limit of " + Limits.ACTIONS_PER_CALLBACK + " actions", null);
    }
    return list.items().stream().map(this::callback).toList();
  }

  private static Optional<Field> actionOf(Field holder) {
    List<Field> actions =
        ActionReader.KEYS.stream().map(holder::get).filter(Field::isWritten).toList();
    if (actions.size() > 1) {
      holder.error(
          "it has both " + actions.get(0).name() + " and " + actions.get(1).name(),
          "keep one action");
    }
    return actions.stream().findFirst();
  }

  private ReadAction read(Field action, boolean forCallback) {
    var scope = new TemplateScope(offered, forCallback);
    return new ReadAction(new ActionReader(scope).read(action), scope.outputUses());
  }

  private static ReadAction missing(Field holder) {
    holder.error("it has no action", "add one of " + String.join(", ", ActionReader.KEYS));
    return new ReadAction(new ActionSpec.Noop(), List.of());
  }

  private static Job job(
      ReadAction read,
      Function<String, Field> keys,
      RetryPolicy usual,
      @Nullable Duration usualTimeout) {
    Duration delay = keys.apply("retry_delay").duration().orElse(usual.delay());
    var retry =
        new RetryPolicy(
            keys.apply("retries").number(0, 1_000_000).orElse(usual.retries()),
            delay,
            keys.apply("retry_backoff").as(Scalars::factor).orElse(usual.backoff()),
            keys.apply("max_retry_delay").duration().orElse(usual.maxDelay()));
    if (delay.compareTo(retry.maxDelay()) > 0) {
      keys.apply("retry_delay")
          .warn("max_retry_delay caps it at " + Durations.format(retry.maxDelay()), null);
    }
    return new Job(
        read.action(),
        read.uses().stream().map(TemplateScope.OutputUse::task).distinct().toList(),
        keys.apply("queue").as(Scalars::kafkaName).orElse(Job.DEFAULT_QUEUE),
        retry,
        keys.apply("execution_timeout").positiveDuration().orElse(usualTimeout));
  }
}
