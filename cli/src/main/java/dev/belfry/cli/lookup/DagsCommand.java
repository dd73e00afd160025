package dev.belfry.cli.lookup;

import static java.util.Objects.requireNonNullElse;

import dev.belfry.cli.common.Documents;
import dev.belfry.cli.common.Format;
import dev.belfry.cli.common.Settings;
import dev.belfry.cli.common.Subcommand;
import dev.belfry.cli.common.Terminal;
import dev.belfry.client.history.PublishedDag;
import dev.belfry.model.Dag;
import dev.belfry.model.Plugins;
import dev.belfry.model.ScheduleSpec;
import dev.belfry.model.text.Times;
import dev.belfry.model.timetable.PlannedSlot;
import dev.belfry.model.timetable.Schedule;
import dev.belfry.model.timetable.TimetableFault;
import dev.belfry.protocol.InForce;
import dev.belfry.schemas.AvroJson;
import dev.belfry.schemas.BelfryException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;

@CommandLine.Command(name = "dags", description = "List the published DAGs.")
public final class DagsCommand implements Subcommand {
  @Mixin Format format = new Format();

  private record Row(Dag dag, InForce inForce, @Nullable Instant next) {}

  @Override
  public boolean run(Terminal terminal, Settings settings) {
    Plugins plugins = settings.plugins();
    List<Row> rows = new ArrayList<>();
    List<String> unreadable = new ArrayList<>();
    for (PublishedDag published : PublishedDag.read(settings.runningCluster(), null).values()) {
      try {
        Dag dag = Documents.dagOf(published);
        rows.add(
            new Row(
                dag,
                published.inForce(),
                nextSlot(dag, published.inForce().getUsedThrough(), plugins)));
      } catch (BelfryException e) {
        unreadable.add("belfry: " + e.getMessage());
      }
    }
    format.print(
        terminal,
        rows,
        DagsCommand::asJson,
        List.of("DAG", "VERSION", "STATE", "NEXT SLOT", "OWNER", "TAGS", "SOURCE"),
        row ->
            List.of(
                row.dag().id(),
                String.valueOf(row.inForce().getDagVersion()),
                row.inForce().getPaused() ? "paused" : "active",
                Objects.toString(row.next(), ""),
                Objects.toString(row.dag().about().owner(), ""),
                String.join(", ", row.dag().about().tags()),
                Objects.toString(row.inForce().getSource(), "")),
        unreadable.isEmpty() ? "No DAG is published." : "No DAG can be shown.");
    unreadable.forEach(terminal::note);
    return unreadable.isEmpty();
  }

  /** Null also where this machine lacks the DAG's timetable plugin. */
  private static @Nullable Instant nextSlot(
      Dag dag, @Nullable Instant usedThrough, Plugins plugins) {
    Instant after = Times.later(Instant.now(), requireNonNullElse(usedThrough, Instant.MIN));
    ScheduleSpec timetable = dag.scheduling().timetable();
    try {
      return timetable == null
          ? null
          : PlannedSlot.datesAfter(
                  new Schedule(timetable, dag.scheduling().zone(), plugins),
                  dag.scheduling(),
                  after)
              .findFirst()
              .orElse(null);
    } catch (TimetableFault e) {
      return null;
    }
  }

  private static Map<String, @Nullable Object> asJson(Row row) {
    Map<String, @Nullable Object> json = AvroJson.fields("dag_id", row.dag().id(), row.inForce());
    json.remove("used_through");
    json.put("owner", row.dag().about().owner());
    json.put("tags", row.dag().about().tags());
    json.put("timezone", row.dag().scheduling().zone().getId());
    json.put("next_slot", Objects.toString(row.next(), null));
    return json;
  }
}
