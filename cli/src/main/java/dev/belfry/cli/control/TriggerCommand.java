package dev.belfry.cli.control;

import static java.util.Objects.requireNonNull;

import dev.belfry.cli.common.EventLines;
import dev.belfry.cli.common.Settings;
import dev.belfry.cli.common.Subcommand;
import dev.belfry.cli.common.Terminal;
import dev.belfry.client.Cluster;
import dev.belfry.client.CommandClient;
import dev.belfry.client.Topic;
import dev.belfry.client.history.EventHistory;
import dev.belfry.client.history.EventQuery;
import dev.belfry.client.history.Latest;
import dev.belfry.commands.Command;
import dev.belfry.commands.CommandKind;
import dev.belfry.commands.CommandResult;
import dev.belfry.commands.Verdict;
import dev.belfry.events.DagRunStateChanged;
import dev.belfry.events.RunState;
import dev.belfry.events.TaskState;
import dev.belfry.events.TaskStateChanged;
import dev.belfry.schemas.AvroJson;
import dev.belfry.schemas.Event;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@CommandLine.Command(name = "trigger", description = "Start a run now.")
public final class TriggerCommand implements Subcommand {
  @Parameters(paramLabel = "DAG")
  String dag = "";

  @Option(
      names = {"-p", "--param"},
      paramLabel = "NAME=VALUE",
      description = "Read as the type of the param's default; a list or a mapping as JSON.")
  Map<String, String> params = new LinkedHashMap<>();

  @Option(names = "--run-id", paramLabel = "ID", description = "Repeating one creates nothing.")
  @Nullable String runId;

  @Option(names = "--logical-date", paramLabel = "T", description = "Default: now.")
  @Nullable String logicalDate;

  @Option(names = "--wait", description = "Follow the run, and exit 0 only if it succeeds.")
  boolean wait;

  @Mixin Sending sending = new Sending();

  private @Nullable DagRunStateChanged last;

  @Override
  public boolean run(Terminal terminal, Settings settings) {
    Command command = CommandClient.command(CommandKind.TRIGGER, dag);
    command.setTextParams(params);
    command.setRunId(runId);
    command.setLogicalDate(logicalDate);
    CommandResult result = sending.send(command, terminal, settings);
    return Sending.accepted(result)
        && (!wait || sending.dryRun || follow(result, terminal, settings.runningCluster()));
  }

  private boolean follow(CommandResult result, Terminal terminal, Cluster cluster) {
    Instant since = result.getVerdict() == Verdict.APPLIED ? result.getOccurredAt() : null;
    try (var history =
        new EventHistory(
            cluster,
            new EventQuery(
                Set.of(Topic.DAG_RUN_EVENTS, Topic.TASK_EVENTS, Topic.SLA_EVENTS),
                dag,
                since,
                null))) {
      Consumer<Event> watch =
          event -> {
            if (Objects.equals(result.getRunId(), event.record().get("run_id"))) {
              see(event, terminal);
            }
          };
      history.read(watch, () -> {});
      history.follow(
          watch,
          () -> {
            if (last != null && Latest.hasEnded(last.getState())) {
              history.stop();
            }
          });
    }
    DagRunStateChanged end = requireNonNull(last);
    if (sending.format.json) {
      terminal.json(AvroJson.typed(end));
    } else {
      terminal.line(end.getRunId() + " ended as " + AvroJson.word(end.getState()));
    }
    return end.getState() == RunState.SUCCESS;
  }

  private void see(Event event, Terminal terminal) {
    if (event.record() instanceof DagRunStateChanged run) {
      last = run;
    } else if (!(event.record() instanceof TaskStateChanged task
        && task.getState() == TaskState.QUEUED)) {
      terminal.note(EventLines.live().of(event));
    }
  }
}
