package dev.belfry.cli.offline;

import dev.belfry.cli.common.EventLines;
import dev.belfry.cli.common.Format;
import dev.belfry.cli.common.Settings;
import dev.belfry.cli.common.Subcommand;
import dev.belfry.cli.common.Terminal;
import dev.belfry.client.history.Latest;
import dev.belfry.commands.Command;
import dev.belfry.events.DagRunStateChanged;
import dev.belfry.events.RunState;
import dev.belfry.events.TaskState;
import dev.belfry.events.TaskStateChanged;
import dev.belfry.model.Dag;
import dev.belfry.model.Plugins;
import dev.belfry.model.Task;
import dev.belfry.model.document.DagDocument;
import dev.belfry.model.document.DagFiles;
import dev.belfry.scheduler.local.LocalDag;
import dev.belfry.scheduler.local.LocalRun;
import dev.belfry.schemas.BelfryException;
import dev.belfry.schemas.Event;
import dev.belfry.schemas.Json;
import dev.belfry.worker.ActionRunner;
import dev.belfry.worker.ActionSettings;
import dev.belfry.worker.Seal;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.apache.commons.io.FileUtils;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@CommandLine.Command(
    name = "run",
    description = "Really run a DAG, or one task, here and now, with no server and no callbacks.")
public final class RunCommand implements Subcommand {
  @Mixin LocalOptions options = new LocalOptions();

  @Option(
      names = "--workdir",
      paramLabel = "DIR",
      description = "Where shell actions run. Default: the file's folder.")
  @Nullable Path workdir;

  @Mixin Format format = new Format();

  @Override
  public boolean run(Terminal terminal, Settings settings) {
    List<DagDocument> documents = options.documents(terminal, settings);
    options.requireOne(documents);
    Dag dag = documents.get(0).dag();
    if (dag == null) {
      return false;
    }
    dag.requireTask(options.task);
    // What is sealed here is opened here.
    settings.use(settings.config().with(Map.of(Seal.SETTING, Seal.newKey())));
    Path scratch = scratchFolder();
    try {
      ActionSettings actions =
          settings.actions(workdir != null ? workdir : DagFiles.folderOf(options.file), scratch);
      try (var runner = new ActionRunner(actions)) {
        return run(dag, runner, terminal, actions.plugins(), scratch);
      }
    } finally {
      FileUtils.deleteQuietly(scratch.toFile());
    }
  }

  private boolean run(
      Dag dag, ActionRunner runner, Terminal terminal, Plugins plugins, Path scratch) {
    Map<String, Map<String, String>> given = options.givenOutputs(dag);
    if (options.task != null && given.containsKey(options.task)) {
      throw new WrongUsage("--output stands in for " + options.task + ", which is the task to run");
    }
    Set<String> real = new HashSet<>();
    for (Task task : dag.tasks()) {
      if (options.wants(task.id()) && !given.containsKey(task.id())) {
        real.add(task.id());
        if (!task.order().waitFor().isEmpty()) {
          terminal.note(task.id() + " does not wait for other DAGs here.");
        }
      }
    }
    var run =
        new LocalRun(
            options.task == null
                ? LocalDag.whole(dag)
                : LocalDag.reaching(dag, task -> options.wants(task.id())),
            plugins,
            new LocalWorker(runner, real, given, terminal, format.json),
            event -> tell(event, real, terminal));
    Command trigger = options.trigger(dag);
    // An id of its own, or a server would know the idempotency keys from the last time.
    trigger.setRunId("manual__" + Instant.now().truncatedTo(ChronoUnit.MILLIS));
    return untilEndOrSignal(run, trigger, terminal, scratch) == RunState.SUCCESS;
  }

  /** Ctrl-C cancels the run, and waits for its teardowns. */
  private static RunState untilEndOrSignal(
      LocalRun run, Command trigger, Terminal terminal, Path scratch) {
    var ended = new CompletableFuture<Void>();
    Runtime.getRuntime()
        .addShutdownHook(
            new Thread(
                () -> {
                  if (!ended.isDone()) {
                    terminal.note("Stopping…");
                    run.cancel();
                    ended.join();
                    FileUtils.deleteQuietly(scratch.toFile());
                  }
                }));
    try {
      return run.run(trigger);
    } finally {
      ended.complete(null);
    }
  }

  private void tell(Event event, Set<String> real, Terminal terminal) {
    boolean isShown =
        event.record() instanceof TaskStateChanged task
            ? real.contains(task.getTaskId()) && task.getState() != TaskState.QUEUED
            : event.record() instanceof DagRunStateChanged run && Latest.hasEnded(run.getState());
    if (isShown && format.json) {
      terminal.verbatimAtOnce(event.toJson() + "\n");
    } else if (isShown) {
      terminal.note(EventLines.live().withoutRun(event));
      if (event.record() instanceof TaskStateChanged task) {
        task.getOutputs()
            .forEach(
                (key, value) ->
                    terminal.note(
                        "  outputs."
                            + task.getTaskId()
                            + "."
                            + key
                            + " = "
                            + StringUtils.abbreviate(Json.write(value), 200)));
      }
    }
  }

  private static Path scratchFolder() {
    try {
      return Files.createTempDirectory("belfry-run");
    } catch (IOException e) {
      throw new BelfryException(
          "cannot create a temporary folder: " + BelfryException.describe(e), e);
    }
  }
}
