package dev.belfry.cli.lookup;

import static java.util.stream.Collectors.joining;

import dev.belfry.callbacks.LongRun;
import dev.belfry.cli.common.Format;
import dev.belfry.cli.common.Settings;
import dev.belfry.cli.common.Subcommand;
import dev.belfry.cli.common.Terminal;
import dev.belfry.client.TopicReader;
import dev.belfry.protocol.RunStatus;
import dev.belfry.schemas.AvroJson;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;

@CommandLine.Command(
    name = "overruns",
    description = "List the runs that are running long, at risk or late now.")
public final class OverrunsCommand implements Subcommand {
  @Mixin Format format = new Format();

  @Override
  public boolean run(Terminal terminal, Settings settings) {
    format.print(
        terminal,
        LongRun.in(TopicReader.statuses(settings.runningCluster(), null), Instant.now()),
        OverrunsCommand::asJson,
        List.of("DAG", "RUN", "CURRENT", "MEAN", "SIGNALS"),
        run ->
            List.of(
                run.dagId(),
                run.status().getRunId(),
                run.current(),
                run.mean(),
                signals(run.status())),
        "No run is running long, at risk or late.");
    return true;
  }

  private static String signals(RunStatus run) {
    return Stream.of(
            run.getLongRunning() ? "running long" : "",
            run.getLate() ? "late" : run.getAtRisk() ? "at risk" : "")
        .filter(word -> !word.isEmpty())
        .collect(joining(", "));
  }

  private static Map<String, @Nullable Object> asJson(LongRun run) {
    Map<String, @Nullable Object> json = AvroJson.fields("dag_id", run.dagId(), run.status());
    json.keySet().removeAll(List.of("waits", "unlisted"));
    json.put("elapsed_ms", run.elapsed().toMillis());
    return json;
  }
}
