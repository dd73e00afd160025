package dev.belfry.worker;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.model.ActionSpec;
import dev.belfry.model.Hook;
import dev.belfry.model.Job;
import dev.belfry.model.Plugins;
import dev.belfry.model.StoredForm;
import dev.belfry.model.document.DagDocument;
import dev.belfry.model.document.DagReader;
import dev.belfry.schemas.ClientConfig;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;

/** Runs actions that tests write as they would in a document. */
@SuppressWarnings("JdkObsolete") // The log is written and read by different threads.
final class Actions {
  final Map<String, String> environment = new HashMap<>(Map.of("PATH", System.getenv("PATH")));
  final Map<String, String> config = new HashMap<>();
  final Map<String, Object> values =
      new HashMap<>(Map.of("dag_id", "d", "run_id", "r", "task_id", "t", "ds", "2026-01-31"));
  final StringBuffer log = new StringBuffer();

  private final Path folder;
  private ActionRunner runner;

  Actions(Path folder) {
    this.folder = folder;
  }

  Actions with(String value) {
    values.put("params", Map.of("v", value));
    return this;
  }

  Execution execution(Duration timeout, Duration lease) {
    return new Execution(timeout, lease, Duration.ofMillis(500), log::append);
  }

  ActionResult shell(String script) {
    return shell(script, execution(null, null));
  }

  ActionResult shell(String script, Execution execution) {
    return run(new ActionSpec.Shell(script, Map.of(), null), execution);
  }

  ActionResult run(String yaml) {
    String document =
        "{dag_id: d, params: {v: ''}, tasks: {a: {noop: true}}, on_success_callback: {"
            + yaml
            + "}}";
    DagDocument read =
        DagReader.readOne(document, new DagReader.Surroundings(null, null, Instant.EPOCH));
    assertThat(read.errors()).isEmpty();
    Job job = read.dag().callbacks().get(Hook.SUCCESS).get(0);
    return run(job.action(), execution(job.timeout(), null));
  }

  private ActionResult run(ActionSpec action, Execution execution) {
    var settings =
        new ActionSettings(
            folder,
            folder,
            folder,
            environment,
            Plugins.NONE,
            new Mailer(new ClientConfig(config)));
    if (runner == null || !config.isEmpty()) {
      runner = new ActionRunner(settings);
    }
    return runner.run(StoredForm.write(action), () -> values, "the-key", execution);
  }
}
