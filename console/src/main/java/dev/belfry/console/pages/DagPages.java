package dev.belfry.console.pages;

import dev.belfry.console.api.Parameters;
import dev.belfry.console.query.DagChoice;
import dev.belfry.console.query.DagQueries;
import dev.belfry.console.query.Page;
import dev.belfry.console.query.Queries;
import dev.belfry.console.query.RunInfo;
import dev.belfry.console.query.RunQueries;
import dev.belfry.console.query.StatusQueries;
import dev.belfry.console.query.WaitQueries;
import dev.belfry.console.store.Definition;
import dev.belfry.text.DateSpelling;
import java.time.YearMonth;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;

/** A DAG's tabs. */
public record DagPages(Queries queries) {
  private static final int GRID_RUNS = 30;
  private static final int CHART_RUNS = 60;
  private static final int VERSIONS = 12;

  /** What all of them show above their own content. */
  public record Heading(
      DagQueries.DagInfo dag,
      List<WaitQueries.WaitInfo> waits,
      List<StatusQueries.BackfillInfo> backfills,
      boolean hasTimetable) {}

  /** Its rows are the tasks of every version that it has a run of, the newest's first. */
  Map<String, ?> grid(Parameters given) {
    return withHeading(
        given,
        dag -> {
          Page<RunInfo> page = runsOf(dag, new Page.Request(0, GRID_RUNS, given.cursor("runs")));
          Map<Integer, RunInfo> byVersion = new TreeMap<>(Comparator.reverseOrder());
          page.items().forEach(run -> byVersion.putIfAbsent(run.dagVersion(), run));
          Page<String> tasks =
              given
                  .page(Pages.ROWS)
                  .from(
                      byVersion.values().stream()
                          .flatMap(run -> queries.tasks().idsOf(run).stream())
                          .distinct()
                          .toList());
          return Map.of(
              "page",
              page,
              "runs",
              oldestFirst(page),
              "tasks",
              tasks,
              "cells",
              queries.tasks().states(dag.dagId(), page.items(), tasks.items()));
        });
  }

  Map<String, ?> graph(Parameters given) {
    return withHeading(given, dag -> Map.of("graph", definitionOf(dag).flatMap(GraphLayout::of)));
  }

  Map<String, ?> durations(Parameters given) {
    return withHeading(
        given,
        dag -> {
          List<RunInfo> runs = oldestFirst(runsOf(dag, Page.Request.first(CHART_RUNS)));
          return Map.of(
              "chart",
              DurationChart.of(
                  runs,
                  queries
                      .runs()
                      .executions(dag.dagId(), runs.stream().map(RunInfo::runId).toList()),
                  new RunLimits(queries.dags()),
                  queries.clock().instant()));
        });
  }

  Map<String, ?> calendar(Parameters given) {
    return withHeading(
        given,
        dag -> {
          var calendar = new RunCalendar(queries, dag, definitionOf(dag).orElse(null));
          YearMonth middle =
              Optional.ofNullable(given.text("month"))
                  .map(text -> YearMonth.from(DateSpelling.parse(text + "-01")))
                  .orElse(YearMonth.now(queries.clock().withZone(ZoneId.of(dag.timezone()))));
          return Map.of(
              "middle",
              middle,
              "months",
              Stream.of(-1, 0, 1).map(middle::plusMonths).map(calendar::month).toList(),
              "slots",
              dag.paused() || dag.deleted() ? List.of() : queries.dags().slots(dag, null, 5));
        });
  }

  Map<String, ?> versions(Parameters given) {
    return withHeading(
        given,
        dag -> {
          int version = given.number("version", 1, dag.dagVersion(), dag.dagVersion());
          int earlier = given.number("against", 1, dag.dagVersion(), version - 1);
          return Map.of(
              "versions",
              queries.dags().history(dag.dagId(), given.page(VERSIONS)),
              "change",
              VersionChange.of(
                  version,
                  queries.dags().document(dag.dagId(), version).orElse(null),
                  earlier,
                  queries.dags().document(dag.dagId(), earlier).orElse(null)));
        });
  }

  private Map<String, ?> withHeading(
      Parameters given, Function<DagQueries.DagInfo, Map<String, ?>> own) {
    DagQueries.DagInfo dag = queries.dags().get(given.path("dag"));
    Map<String, Object> values = new HashMap<>(own.apply(dag));
    values.put(
        "heading",
        new Heading(
            dag,
            queries.waits().of(dag.dagId(), null),
            queries.statuses().backfills(dag.dagId()),
            definitionOf(dag).map(found -> found.dag().scheduling().timetable()).isPresent()));
    return values;
  }

  private Page<RunInfo> runsOf(DagQueries.DagInfo dag, Page.Request page) {
    return queries.runs().search(RunQueries.Filter.of(DagChoice.exactly(dag.dagId())), page);
  }

  private static List<RunInfo> oldestFirst(Page<RunInfo> page) {
    List<RunInfo> runs = new ArrayList<>(page.items());
    Collections.reverse(runs);
    return runs;
  }

  private Optional<Definition> definitionOf(DagQueries.DagInfo dag) {
    return queries.dags().definition(dag.dagId(), dag.dagVersion());
  }
}
