package dev.belfry.worker;

import dev.belfry.model.ActionSpec;
import dev.belfry.model.Plugins;
import dev.belfry.plugin.Action;
import dev.belfry.plugin.ActionContext;
import dev.belfry.protocol.AttemptOutcome;
import dev.belfry.schemas.Json;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Calls an {@link Action} from a plugin jar. */
final class PluginAction {
  private final Plugins plugins;
  private final Path workdir;
  private final Map<String, Action> instances = new ConcurrentHashMap<>();

  PluginAction(Plugins plugins, Path workdir) {
    this.workdir = workdir;
    this.plugins = plugins;
  }

  /** The plugin itself is looked for only when the action runs. */
  Supplier<ActionResult> prepare(ActionSpec.FromPlugin spec, Attempt attempt) {
    Map<String, @Nullable Object> config =
        Json.asObject(Rendering.tree(spec.config(), attempt.rendering::pieces));
    return () ->
        attempt.onOtherThread(
            call(spec.name(), new Context(config, attempt.rendering.wholeValues(), attempt::log)));
  }

  private Callable<ActionResult> call(String name, Context context) {
    Action action = instances.computeIfAbsent(name, key -> plugins.create(Action.class, key));
    return () -> {
      try {
        return Plugins.callIn(
            action,
            () -> {
              action.run(context);
              return ActionResult.of(
                      context.skipped ? AttemptOutcome.SKIPPED : AttemptOutcome.SUCCESS, null)
                  .with(context.outputs);
            });
      } catch (Exception e) {
        context.log.accept(org.apache.commons.lang3.exception.ExceptionUtils.getStackTrace(e));
        return ActionResult.failed(e.toString()).with(context.outputs);
      }
    };
  }

  private final class Context implements ActionContext {
    final Map<String, String> outputs = new ConcurrentHashMap<>();
    volatile boolean skipped;

    private final Map<String, @Nullable Object> config;
    private final Map<String, @Nullable Object> values;
    private final Consumer<String> log;

    Context(
        Map<String, @Nullable Object> config,
        Map<String, @Nullable Object> values,
        Consumer<String> log) {
      this.config = config;
      this.values = values;
      this.log = log;
    }

    @Override
    public Map<String, @Nullable Object> config() {
      return config;
    }

    @Override
    public Map<String, @Nullable Object> values() {
      return values;
    }

    @Override
    public Path workdir() {
      return workdir;
    }

    @Override
    public void log(String line) {
      log.accept(line + "\n");
    }

    @Override
    public void output(String key, String value) {
      outputs.put(key, value);
    }

    @Override
    public void skip() {
      skipped = true;
    }
  }
}
