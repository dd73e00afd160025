package dev.belfry.cli.offline;

import static java.util.Objects.requireNonNullElse;

import dev.belfry.cli.common.Documents;
import dev.belfry.cli.common.EventLines;
import dev.belfry.cli.common.Format;
import dev.belfry.cli.common.Settings;
import dev.belfry.cli.common.Subcommand;
import dev.belfry.cli.common.Terminal;
import dev.belfry.client.Cluster;
import dev.belfry.client.history.PublishedDag;
import dev.belfry.model.Dag;
import dev.belfry.model.Plugins;
import dev.belfry.model.document.DagFiles;
import dev.belfry.model.document.DagReader;
import dev.belfry.model.text.Scalars;
import dev.belfry.model.text.Times;
import dev.belfry.model.timetable.PlannedSlot;
import dev.belfry.model.timetable.Schedule;
import dev.belfry.schemas.BelfryException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "next", description = "Show a DAG's next slots.")
public final class NextCommand implements Subcommand {
  private static final DateTimeFormatter WITH_DAY =
      DateTimeFormatter.ofPattern("EEE uuuu-MM-dd HH:mm:ss xxx", Locale.ENGLISH);
  private static final int MAX_SLOTS = 1_000_000;

  @Parameters(
      arity = "1..*",
      paramLabel = "FILE",
      description = "Files, folders, or the ids of published DAGs.")
  List<String> sources = List.of();

  @Option(
      names = "--after",
      paramLabel = "T",
      description = "Slots with a later logical date. Default: now.")
  @Nullable String after;

  @Option(
      names = {"-n", "--count"},
      paramLabel = "N",
      description = "How many slots (default 10), or with --calendar how many months (default 3).")
  @Nullable Integer count;

  @Option(names = "--calendar", description = "Draw months, with the days of slots marked.")
  boolean calendar;

  @Mixin Format format = new Format();

  @Override
  public boolean run(Terminal terminal, Settings settings) {
    int most = calendar ? 1200 : MAX_SLOTS;
    if (count != null && (count < 1 || count > most)) {
      throw new WrongUsage("--count must be from 1 to " + most);
    }
    if (calendar && format.json) {
      throw new WrongUsage("--calendar has no JSON form");
    }
    List<Optional<Dag>> dags =
        sources.stream().flatMap(source -> dagsOf(source, terminal, settings).stream()).toList();
    Plugins plugins = settings.plugins();
    dags.stream().flatMap(Optional::stream).forEach(dag -> show(dag, plugins, terminal));
    return dags.stream().allMatch(Optional::isPresent);
  }

  /** An invalid document gives an empty one. */
  private static List<Optional<Dag>> dagsOf(String source, Terminal terminal, Settings settings) {
    if (Files.exists(Path.of(source))
        || !Scalars.isId(source)
        || source.matches("(?i).*\\.(ya?ml|json)")
        || !settings.namesCluster()) {
      return Documents.read(List.of(Path.of(source)), terminal, settings).stream()
          .map(entry -> Optional.ofNullable(entry.document().dag()))
          .toList();
    }
    Cluster cluster = settings.runningCluster();
    PublishedDag published =
        PublishedDag.find(cluster, source)
            .orElseThrow(
                () -> new BelfryException("there is no file and no published DAG named " + source));
    published
        .document(cluster)
        .ifPresent(
            text ->
                Documents.report(
                    new DagFiles.Entry(Path.of(source), DagReader.readPublished(text)), terminal));
    return List.of(Optional.of(Documents.dagOf(published)));
  }

  private void show(Dag dag, Plugins plugins, Terminal terminal) {
    Dag.Scheduling scheduling = dag.scheduling();
    if (scheduling.timetable() == null) {
      terminal.note(
          dag.id()
              + " has no slots: it runs "
              + (scheduling.after().isEmpty()
                  ? "when triggered"
                  : "after " + String.join(", ", scheduling.after())));
      return;
    }
    ZoneId zone = scheduling.zone();
    var schedule = new Schedule(scheduling.timetable(), zone, plugins);
    Instant from = after == null ? Instant.now() : Times.parse(after, zone);
    if (calendar) {
      terminal.line(dag.id() + ", in " + zone);
      new MonthGrid(schedule, scheduling, from)
          .draw(requireNonNullElse(count, 3))
          .forEach(terminal::line);
      return;
    }
    Stream<PlannedSlot> slots =
        PlannedSlot.datesAfter(schedule, scheduling, from)
            .limit(requireNonNullElse(count, 10))
            .map(slot -> PlannedSlot.of(schedule, slot));
    if (format.json) {
      slots.forEach(slot -> terminal.json(asJson(dag, slot)));
    } else {
      terminal.line(dag.id() + ", in " + zone);
      terminal.table(
          List.of("LOGICAL DATE", "RUNS AFTER", "DATA FROM", "DATA TO"),
          slots
              .map(
                  slot ->
                      List.of(
                          WITH_DAY.format(slot.logicalDate().atZone(zone)),
                          local(slot.runAfter(), zone),
                          local(slot.intervalStart(), zone),
                          local(slot.intervalEnd(), zone)))
              .toList());
    }
  }

  private static String local(Instant time, ZoneId zone) {
    return EventLines.DATE_AND_TIME.format(time.atZone(zone));
  }

  private static Map<String, Object> asJson(Dag dag, PlannedSlot slot) {
    Map<String, Object> json = new LinkedHashMap<>();
    json.put("dag_id", dag.id());
    json.put("logical_date", slot.logicalDate().toString());
    json.put("run_after", slot.runAfter().toString());
    json.put("data_interval_start", slot.intervalStart().toString());
    json.put("data_interval_end", slot.intervalEnd().toString());
    if (!slot.values().isEmpty()) {
      json.put("context", slot.values());
    }
    return json;
  }
}
