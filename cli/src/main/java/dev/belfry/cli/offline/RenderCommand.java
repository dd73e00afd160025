package dev.belfry.cli.offline;

import dev.belfry.cli.common.Format;
import dev.belfry.cli.common.Settings;
import dev.belfry.cli.common.Subcommand;
import dev.belfry.cli.common.Terminal;
import dev.belfry.events.TaskStateChanged;
import dev.belfry.model.Dag;
import dev.belfry.model.Plugins;
import dev.belfry.model.Task;
import dev.belfry.model.document.DagDocument;
import dev.belfry.model.text.YamlText;
import dev.belfry.protocol.AttemptId;
import dev.belfry.protocol.AttemptResult;
import dev.belfry.protocol.Grant;
import dev.belfry.scheduler.local.LocalDag;
import dev.belfry.scheduler.local.LocalRun;
import dev.belfry.schemas.BelfryException;
import dev.belfry.worker.ActionRunner;
import dev.belfry.worker.ActionSettings;
import dev.belfry.worker.Work;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;

@CommandLine.Command(
    name = "render",
    description = "Print each task's action with its templates filled in, and run nothing.")
public final class RenderCommand implements Subcommand {
  @Mixin LocalOptions options = new LocalOptions();
  @Mixin Format format = new Format();

  private record Rendered(@Nullable Map<String, Object> action, @Nullable String error) {}

  @Override
  public boolean run(Terminal terminal, Settings settings) {
    List<DagDocument> documents = options.documents(terminal, settings);
    if (options.needOneDag()) {
      options.requireOne(documents);
    }
    ActionSettings actions = settings.actions(Path.of(""), Path.of(""));
    var runner = new ActionRunner(actions);
    boolean allWell = true;
    for (DagDocument document : documents) {
      Dag dag = document.dag();
      if (dag != null && documents.size() > 1 && !format.json) {
        terminal.line("# " + dag.id());
      }
      allWell &= dag != null && show(dag, render(dag, runner, actions.plugins()), terminal);
    }
    return allWell;
  }

  /** The engine hands out each task as it would to a worker, so the context is the real one. */
  private Map<String, Rendered> render(Dag dag, ActionRunner runner, Plugins plugins) {
    dag.requireTask(options.task);
    Map<String, Map<String, String>> given = options.givenOutputs(dag);
    Map<String, Rendered> rendered = new HashMap<>();
    var worker =
        new LocalRun.Worker() {
          @Override
          public void start(Grant grant, Consumer<AttemptResult> report) {
            if (options.wants(grant.getAttempt().getTaskId())) {
              rendered.put(grant.getAttempt().getTaskId(), render(grant, runner));
            }
            report.accept(LocalOptions.standIn(grant, given));
          }

          @Override
          public void stop(AttemptId attempt) {}
        };
    new LocalRun(
            LocalDag.reaching(dag, task -> options.wants(task.id())),
            plugins,
            worker,
            event -> {
              if (event.record() instanceof TaskStateChanged task && task.getError() != null) {
                rendered.putIfAbsent(task.getTaskId(), new Rendered(null, task.getError()));
              }
            })
        .run(options.trigger(dag));
    return rendered;
  }

  private static Rendered render(Grant grant, ActionRunner runner) {
    try {
      return new Rendered(runner.render(Work.of(grant)), null);
    } catch (BelfryException e) {
      return new Rendered(null, LocalOptions.withHint(BelfryException.describe(e)));
    }
  }

  private boolean show(Dag dag, Map<String, Rendered> rendered, Terminal terminal) {
    boolean allWell = true;
    for (Task task : dag.tasks()) {
      if (options.wants(task.id())) {
        Rendered own =
            rendered.getOrDefault(task.id(), new Rendered(null, "the run ended before its turn"));
        allWell &= own.error() == null;
        show(dag, task, own, terminal);
      }
    }
    return allWell;
  }

  private void show(Dag dag, Task task, Rendered rendered, Terminal terminal) {
    Map<String, Object> action = rendered.action();
    if (format.json) {
      Map<String, @Nullable Object> line = new LinkedHashMap<>();
      line.put("dag_id", dag.id());
      line.put("task_id", task.id());
      line.put(action != null ? "action" : "error", action != null ? action : rendered.error());
      terminal.json(line);
    } else if (action != null) {
      terminal.verbatim(YamlText.write(Map.of(task.id(), action)));
    } else {
      terminal.note(task.id() + ": " + rendered.error());
    }
  }
}
