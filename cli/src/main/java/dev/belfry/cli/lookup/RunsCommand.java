package dev.belfry.cli.lookup;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.belfry.cli.common.Format;
import dev.belfry.cli.common.Settings;
import dev.belfry.cli.common.Subcommand;
import dev.belfry.cli.common.Terminal;
import dev.belfry.client.history.Latest;
import dev.belfry.client.history.PublishedDag;
import dev.belfry.events.DagRunStateChanged;
import dev.belfry.events.RunState;
import dev.belfry.model.text.Durations;
import dev.belfry.schemas.AvroJson;
import dev.belfry.schemas.BelfryException;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@CommandLine.Command(name = "runs", description = "List the runs that changed last.")
public final class RunsCommand implements Subcommand {
  @Parameters(arity = "0..1", paramLabel = "DAG")
  @Nullable String dag;

  @Option(
      names = "--state",
      split = ",",
      paramLabel = "STATE",
      description = "queued, running, success, failed or cancelled.")
  List<RunState> states = new ArrayList<>();

  @Option(
      names = {"-n", "--limit"},
      paramLabel = "N",
      description = "Default: 50.")
  int limit = 50;

  @Mixin Format format = new Format();

  @Override
  public boolean run(Terminal terminal, Settings settings) {
    if (limit < 1) {
      throw new WrongUsage("--limit must be at least 1");
    }
    List<DagRunStateChanged> runs =
        Latest.runs(
            settings.runningCluster(),
            dag,
            run -> states.isEmpty() || states.contains(run.getState()),
            limit);
    if (runs.isEmpty()
        && dag != null
        && PublishedDag.read(settings.runningCluster(), dag).isEmpty()) {
      throw new BelfryException("there is no DAG " + dag);
    }
    format.print(
        terminal,
        runs,
        RunsCommand::asJson,
        List.of("DAG", "RUN", "STATE", "STARTED", "TOOK", "NOTE"),
        RunsCommand::asCells,
        "There is no such run.");
    return true;
  }

  private static Map<String, @Nullable Object> asJson(DagRunStateChanged run) {
    Map<String, @Nullable Object> json = AvroJson.fields(run);
    json.keySet()
        .removeAll(List.of("event_id", "sequence", "occurred_at", "callbacks", "previous_state"));
    return json;
  }

  private static List<String> asCells(DagRunStateChanged run) {
    Instant start = run.getStartDate();
    String note =
        Stream.of(
                run.getSlaMissed() ? "missed its SLA" : "",
                run.getFailedTasks().isEmpty()
                    ? ""
                    : "failed: " + String.join(", ", run.getFailedTasks()))
            .filter(part -> !part.isEmpty())
            .collect(joining("; "));
    return List.of(
        run.getDagId(),
        run.getRunId(),
        AvroJson.word(run.getState()),
        start == null ? "" : start.truncatedTo(ChronoUnit.SECONDS).toString(),
        start == null
            ? ""
            : Durations.format(
                Duration.between(start, requireNonNullElse(run.getEndDate(), Instant.now()))),
        note);
  }
}
