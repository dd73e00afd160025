package dev.belfry.model.document;

import dev.belfry.model.ActionSpec;
import dev.belfry.model.Hook;
import dev.belfry.model.Job;
import dev.belfry.model.Limits;
import dev.belfry.model.RetryPolicy;
import dev.belfry.model.template.Occasion;
import dev.belfry.model.text.Durations;
import dev.belfry.model.text.Field;
import dev.belfry.model.text.Node;
import dev.belfry.model.text.Scalars;
import java.time.Duration;
import java.util.ArrayList;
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

  private record Read(Job job, List<TemplateScope.OutputUse> uses) {}

  private record ReadAction(ActionSpec spec, TemplateScope scope) {}

  private record Callbacks(Node list, Occasion occasion) {}

  private final Field taskDefaults;
  private final ActionDefaults actions;
  private final TemplateChecks templates;
  private final List<OutputChecks.Uses> outputUses = new ArrayList<>();

  /** Every task may inherit the same list from default_args, so each is read once. */
  private final Map<Callbacks, List<Read>> callbackLists = new HashMap<>();

  /** The same for an action that tasks inherit whole, once it has been read without an error. */
  private @Nullable ReadAction inheritedAction;

  JobReader(Field dag, TemplateChecks templates) {
    this.taskDefaults = dag.get("default_args");
    this.actions = new ActionDefaults(dag);
    this.templates = templates;
  }

  static Field inherited(Field task, Field defaults, String key) {
    return task.get(key).isWritten() ? task.get(key) : defaults.get(key);
  }

  Job task(Field task) {
    Read read = read(actionOfTask(task), key -> inherited(task, taskDefaults, key));
    return noted(read, task.name(), null);
  }

  /** Those of a task, or with null those of the DAG. */
  Map<Hook, List<Job>> callbacks(@Nullable String task, Function<String, Field> keys) {
    Map<Hook, List<Job>> callbacks = new EnumMap<>(Hook.class);
    for (Hook hook : task == null ? Hook.ofDags() : Hook.ofTasks()) {
      Field list = keys.apply(hook.key());
      if (list.isSet()) {
        var occasion =
            new Occasion(
                task == null ? Occasion.Kind.DAG_CALLBACK : Occasion.Kind.TASK_CALLBACK, hook);
        callbacks.put(
            hook,
            callbackLists
                .computeIfAbsent(
                    new Callbacks(list.node(), occasion), key -> callbackList(list, occasion))
                .stream()
                .map(read -> noted(read, task, hook))
                .toList());
      }
    }
    return callbacks;
  }

  Job listener(Field action) {
    return callback(action, new Occasion(Occasion.Kind.LISTENER, null)).job();
  }

  long inheritedSize() {
    return actions.size();
  }

  List<OutputChecks.Uses> outputUses() {
    return outputUses;
  }

  void warnOfUnusedDefaults() {
    actions.warnOfUnused();
  }

  private Job noted(Read read, @Nullable String task, @Nullable Hook hook) {
    if (!read.uses().isEmpty()) {
      outputUses.add(new OutputChecks.Uses(task, hook, read.uses()));
    }
    return read.job();
  }

  private List<Read> callbackList(Field list, Occasion occasion) {
    if (list.items().size() > Limits.ACTIONS_PER_CALLBACK) {
      list.error("it is over the limit of " + Limits.ACTIONS_PER_CALLBACK + " actions", null);
    }
    return list.items().stream().map(callback -> callback(callback, occasion)).toList();
  }

  private Read callback(Field callback, Occasion occasion) {
    Read read =
        read(
            action(callback.withKeys(KEYS), actions.ofCallback(callback), occasion), callback::get);
    if (read.job().retry().retries() == 0) {
      TaskChecks.warnOfRetryTiming(callback, "the callback has no retries");
    }
    return read;
  }

  private ReadAction actionOfTask(Field task) {
    boolean inherits = !ActionDefaults.hasOwn(task);
    if (inherits && inheritedAction != null) {
      return inheritedAction;
    }
    int errorsBefore = task.problems().errorCount();
    ReadAction read = action(task, actions.ofTask(task), new Occasion(Occasion.Kind.TASK, null));
    if (inherits && task.problems().errorCount() == errorsBefore) {
      inheritedAction = read;
    }
    return read;
  }

  private ReadAction action(Field holder, Optional<Field> written, Occasion occasion) {
    var scope = new TemplateScope(templates, occasion);
    if (written.isEmpty()) {
      holder.error("it has no action", "add one of " + String.join(", ", ActionReader.KEYS));
    }
    return new ReadAction(
        written.map(new ActionReader(scope)::read).orElseGet(ActionSpec.Noop::new), scope);
  }

  private static Read read(ReadAction action, Function<String, Field> keys) {
    TemplateScope scope = action.scope();
    var job =
        new Job(
            action.spec(),
            scope.uses().stream().map(TemplateScope.OutputUse::task).distinct().toList(),
            keys.apply("queue").as(Scalars::kafkaName).orElse(Job.DEFAULT_QUEUE),
            retry(keys, scope.isForCallback() ? RetryPolicy.FOR_CALLBACKS : RetryPolicy.FOR_TASKS),
            timeout(keys.apply("execution_timeout"), action.spec(), scope.isForCallback()));
    return new Read(job, scope.uses());
  }

  private static RetryPolicy retry(Function<String, Field> keys, RetryPolicy usual) {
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
    return retry;
  }

  /** A callback always has a limit, and by default one that leaves its request all its time. */
  private static @Nullable Duration timeout(Field field, ActionSpec action, boolean isCallback) {
    Duration limit = field.positiveDuration().orElse(null);
    Duration request = action instanceof ActionSpec.Http http ? http.timeout() : null;
    if (limit != null && request != null && request.compareTo(limit) > 0) {
      field.warn(
          "it ends the request before its own timeout of " + Durations.format(request), null);
    }
    if (limit != null || !isCallback) {
      return limit;
    }
    return request != null && request.compareTo(CALLBACK_TIMEOUT) > 0
        ? request.plusSeconds(1)
        : CALLBACK_TIMEOUT;
  }
}
