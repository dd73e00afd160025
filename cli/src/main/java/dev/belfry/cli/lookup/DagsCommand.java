package dev.belfry.cli.lookup;

import dev.belfry.cli.Format;
import dev.belfry.cli.Settings;
import dev.belfry.cli.Subcommand;
import dev.belfry.cli.Terminal;
import dev.belfry.events.DagChanged;
import dev.belfry.model.Dag;
import dev.belfry.model.Plugins;
import dev.belfry.model.ScheduleSpec;
import dev.belfry.model.document.DagReader;
import dev.belfry.model.timetable.PlannedSlot;
import dev.belfry.model.timetable.Schedule;
import dev.belfry.model.timetable.TimetableFault;
import dev.belfry.schemas.AvroJson;
import dev.belfry.schemas.history.Latest;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;

@CommandLine.Command(name = "dags", description = "List the published DAGs.")
public final class DagsCommand implements Subcommand {
  @Mixin Format format = new Format();

  private record Row(DagChanged publication, boolean paused, @Nullable Instant next) {}

  @Override
  public boolean run(Terminal terminal, Settings settings) {
    Plugins plugins = settings.plugins();
    List<Row> rows =
        Latest.dags(settings.runningCluster(), null).values().stream()
            .map(dag -> new Row(dag.publication(), dag.paused(), nextSlot(dag.document(), plugins)))
            .toList();
    format.print(
        terminal,
        rows,
        DagsCommand::asJson,
        List.of("DAG", "VERSION", "STATE", "NEXT SLOT", "OWNER", "TAGS"),
        row ->
            List.of(
                row.publication().getDagId(),
                String.valueOf(row.publication().getDagVersion()),
                row.paused() ? "paused" : "active",
                Objects.toString(row.next(), ""),
                Objects.toString(row.publication().getOwner(), ""),
                String.join(", ", row.publication().getTags())),
        "No DAG is published.");
    return true;
  }

  /** Null also where this machine lacks the DAG's timetable plugin. */
  private static @Nullable Instant nextSlot(String document, Plugins plugins) {
    Instant now = Instant.now();
    Dag dag = DagReader.readPublished(document).dag();
    ScheduleSpec timetable = dag == null ? null : dag.scheduling().timetable();
    try {
      return dag == null || timetable == null
          ? null
          : PlannedSlot.datesAfter(
                  new Schedule(timetable, dag.scheduling().zone(), plugins), dag.scheduling(), now)
              .findFirst()
              .orElse(null);
    } catch (TimetableFault e) {
      return null;
    }
  }

  private static Map<String, @Nullable Object> asJson(Row row) {
    Map<String, @Nullable Object> json = AvroJson.fields(row.publication());
    json.keySet().retainAll(List.of("dag_id", "dag_version", "owner", "tags", "timezone"));
    json.put("paused", row.paused());
    json.put("next_slot", Objects.toString(row.next(), null));
    return json;
  }
}
