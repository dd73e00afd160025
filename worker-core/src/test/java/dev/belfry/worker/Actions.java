package dev.belfry.worker;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.model.ActionSpec;
import dev.belfry.model.Job;
import dev.belfry.model.Plugins;
import dev.belfry.model.StoredForm;
import dev.belfry.model.document.DagDocument;
import dev.belfry.model.document.DagReader;
import dev.belfry.model.template.ContextNames;
import dev.belfry.schemas.ClientConfig;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** Runs actions that tests write as they would in a document. */
@SuppressWarnings("JdkObsolete") // The log is written and read by different threads.
final class Actions {
  final Map<String, String> environment = new HashMap<>(Map.of("PATH", System.getenv("PATH")));
  final Map<String, String> config = new HashMap<>();
  final Map<String, Object> values =
      new HashMap<>(Map.of("dag_id", "d", "run_id", "r", "task_id", "t", "ds", "2026-01-31"));
  final StringBuffer log = new StringBuffer();

  List<String> progress = List.of();
  Map<String, Object> shown;
  private final Path folder;
  private ActionRunner runner;

  Actions(Path folder) {
    this.folder = folder;
  }

  Actions with(Object value) {
    values.put("params", Map.of("v", value));
    return this;
  }

  Execution execution(Duration timeout, Duration lease) {
    return new Execution(
        timeout,
        lease,
        Duration.ofMillis(500),
        new Execution.Log() {
          @Override
          public void append(String text) {
            log.append(text);
          }

          @Override
          public void action(Supplier<Map<String, Object>> rendered) {
            shown = rendered.get();
          }
        });
  }

  ActionResult shell(String script) {
    return shell(script, execution(null, null));
  }

  ActionResult shell(String script, Execution execution) {
    return run(new ActionSpec.Shell(script, Map.of(), null, List.of()), execution);
  }

  ActionResult run(String yaml) {
    DagDocument read =
        DagReader.readOne(
            "{dag_id: d, params: {v: null}, tasks: {a: {" + yaml + "}}}",
            new DagReader.Surroundings(null, null, Instant.EPOCH));
    assertThat(read.errors()).isEmpty();
    Job job = read.dag().tasks().get(0).job();
    return run(job.action(), execution(job.timeout(), null));
  }

  /** Makes the result's outputs those of the task {@code up}, as the scheduler would. */
  void passOn(ActionResult result) {
    values.put("outputs", Map.of("up", result.outputs()));
    values.put(ContextNames.SEALED_OUTPUTS, Map.of("up", result.sealed()));
  }

  private ActionResult run(ActionSpec action, Execution execution) {
    var settings =
        ActionSettings.of(
            folder, folder, folder, environment, Plugins.NONE, new ClientConfig(config));
    if (runner == null || !config.isEmpty()) {
      runner = new ActionRunner(settings);
    }
    return runner.run(
        new Work(StoredForm.write(action), () -> values, "the-key", progress), execution);
  }
}
