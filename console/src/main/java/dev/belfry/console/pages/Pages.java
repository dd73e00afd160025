package dev.belfry.console.pages;

import dev.belfry.console.api.Parameters;
import dev.belfry.console.query.DagQueries;
import dev.belfry.console.query.DagQueries.DagInfo;
import dev.belfry.console.query.Page;
import dev.belfry.console.query.Queries;
import dev.belfry.console.query.RunQueries;
import dev.belfry.console.query.RunQueries.RunInfo;
import dev.belfry.console.query.StatusQueries;
import dev.belfry.console.store.Definition;
import dev.belfry.events.RunState;
import dev.belfry.events.TaskState;
import dev.belfry.model.Task;
import dev.belfry.text.DateSpelling;
import io.javalin.config.RoutesConfig;
import java.time.Instant;
import java.time.YearMonth;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The pages that only show. */
public final class Pages {
  private static final int ROWS = 50;
  private static final int GRID_RUNS = 30;
  private static final int RECENT_RUNS = 12;

  private final Queries queries;
  private final Renderer renderer;

  public Pages(Queries queries, Renderer renderer) {
    this.queries = queries;
    this.renderer = renderer;
  }

  public void addTo(RoutesConfig routes) {
    routes.get("/console.css", renderer::style);
    routes.get("/console.js", renderer::script);
    Map<String, Function<Parameters, Map<String, ?>>> pages = new HashMap<>();
    pages.put("/ home", this::home);
    pages.put("/dags dags", this::dags);
    pages.put(
        "/runs runs",
        given ->
            Map.of(
                "runs",
                queries
                    .runs()
                    .search(
                        given.text("dag"),
                        given.state(RunState.class),
                        given.from("from"),
                        given.to("to"),
                        given.page(ROWS))));
    pages.put("/dags/{dag} grid", this::grid);
    pages.put(
        "/dags/{dag}/graph dagGraph",
        given -> ofDag(given, dag -> Map.of("graph", definitionOf(dag).flatMap(GraphLayout::of))));
    pages.put("/dags/{dag}/durations durations", this::durations);
    pages.put("/dags/{dag}/calendar calendar", this::calendar);
    pages.put(
        "/dags/{dag}/versions versions",
        given ->
            ofDag(
                given,
                dag -> Map.of("versions", queries.dags().versions(dag.dagId(), given.page(5)))));
    pages.put("/dags/{dag}/runs/{run} run", this::run);
    pages.put("/dags/{dag}/runs/{run}/tasks/{task} task", this::task);
    pages.put(
        "/events events",
        given -> Map.of("events", queries.events().search(given.events("dag"), given.page(ROWS))));
    pages.put(
        "/workers workers",
        given ->
            Map.of(
                "workers",
                queries.statuses().workers(),
                "queues",
                queries.statuses().queues(),
                "pools",
                queries.statuses().pools()));
    pages.put(
        "/dead-letters deadLetters",
        given -> Map.of("letters", queries.statuses().deadLetters(given.page(ROWS))));
    pages.forEach(
        (route, values) -> {
          List<String> pathAndTemplate = List.of(route.split(" "));
          routes.get(
              pathAndTemplate.get(0),
              context ->
                  renderer.page(
                      context, pathAndTemplate.get(1), values.apply(new Parameters(context))));
        });
  }

  private Map<String, ?> home(Parameters given) {
    return Map.of(
        "health",
        queries.vitals().health(),
        "concerns",
        queries.attention().concerns(),
        "runs",
        queries.runs().search(null, null, null, null, new Page.Request(0, 8)).items());
  }

  private Map<String, ?> dags(Parameters given) {
    Page<DagInfo> dags =
        queries
            .dags()
            .search(
                new DagQueries.Filter(given.text("q"), given.text("owner"), given.text("tag")),
                given.page(ROWS));
    return Map.of(
        "dags",
        dags,
        "recent",
        queries.runs().recent(dags.items().stream().map(DagInfo::dagId).toList(), RECENT_RUNS));
  }

  private Map<String, ?> grid(Parameters given) {
    return ofDag(
        given,
        dag -> {
          List<RunInfo> runs = oldestFirst(dag, given.to("to"), GRID_RUNS);
          Page<String> tasks =
              given
                  .page(ROWS)
                  .from(
                      definitionOf(dag).stream()
                          .flatMap(found -> found.dag().tasks().stream())
                          .map(Task::id)
                          .toList());
          Map<List<String>, String> cells = new HashMap<>();
          queries
              .runs()
              .cells(dag.dagId(), runs.stream().map(RunInfo::runId).toList(), tasks.items())
              .forEach(cell -> cells.put(List.of(cell.runId(), cell.taskId()), cell.state()));
          return Map.of(
              "runs",
              runs,
              "tasks",
              tasks,
              "cells",
              cells,
              "mayHaveOlder",
              runs.size() == GRID_RUNS);
        });
  }

  private Map<String, ?> durations(Parameters given) {
    return ofDag(
        given,
        dag ->
            Map.of(
                "chart",
                DurationChart.of(
                    oldestFirst(dag, null, 60),
                    definitionOf(dag).map(found -> found.dag().timeliness().sla()).orElse(null))));
  }

  private Map<String, ?> calendar(Parameters given) {
    return ofDag(
        given,
        dag -> {
          var calendar = new RunCalendar(queries, dag, definitionOf(dag).orElse(null));
          YearMonth middle =
              Optional.ofNullable(given.text("month"))
                  .map(text -> YearMonth.from(DateSpelling.parse(text + "-01")))
                  .orElse(YearMonth.now(ZoneId.of(dag.timezone())));
          return Map.of(
              "middle",
              middle,
              "months",
              Stream.of(-1, 0, 1).map(middle::plusMonths).map(calendar::month).toList(),
              "slots",
              queries.dags().slots(dag.dagId(), dag.dagVersion(), null, 5));
        });
  }

  private Map<String, ?> run(Parameters given) {
    RunInfo run = queries.runs().get(given.path("dag"), given.path("run"));
    Optional<Definition> definition = queries.dags().definition(run.dagId(), run.dagVersion());
    Map<String, String> states = queries.runs().states(run);
    Page<RunQueries.TaskInfo> tasks =
        queries
            .runs()
            .tasks(run, states, given.state(TaskState.class), given.text("q"), given.page(ROWS));
    var gantt =
        Gantt.of(
            run,
            definition.orElse(null),
            queries
                .runs()
                .attempts(run, tasks.items().stream().map(RunQueries.TaskInfo::taskId).toList()));
    return Map.of(
        "dag",
        queries.dags().get(run.dagId()),
        "run",
        run,
        "states",
        states,
        "tasks",
        tasks,
        "gantt",
        gantt,
        "graph",
        definition.flatMap(GraphLayout::of),
        "counts",
        states.values().stream()
            .collect(
                Collectors.groupingBy(Function.identity(), TreeMap::new, Collectors.counting())),
        "waits",
        queries.statuses().waits(run.dagId(), run.runId()),
        "signals",
        queries.events().signals(run.dagId(), run.runId()));
  }

  private Map<String, ?> task(Parameters given) {
    RunInfo run = queries.runs().get(given.path("dag"), given.path("run"));
    RunQueries.TaskInfo task = queries.runs().task(run, given.path("task"));
    int attempt = given.number("attempt", 1, Integer.MAX_VALUE, task.attempt());
    return Map.of(
        "dag",
        queries.dags().get(run.dagId()),
        "run",
        run,
        "task",
        task,
        "attempts",
        queries.runs().attempts(run, List.of(task.taskId())),
        "log",
        queries.runs().log(run, task.taskId(), attempt, null),
        "action",
        queries.runs().action(run, task.taskId(), attempt),
        "waits",
        queries.statuses().waits(run.dagId(), run.runId()).stream()
            .filter(wait -> task.taskId().equals(wait.taskId()) && !task.state().equals("running"))
            .toList());
  }

  /** What all of a DAG's tabs show above their own content. */
  public record DagHeading(
      DagInfo dag,
      List<StatusQueries.WaitInfo> waits,
      List<StatusQueries.BackfillInfo> backfills,
      boolean hasTimetable) {}

  private Map<String, ?> ofDag(Parameters given, Function<DagInfo, Map<String, ?>> own) {
    DagInfo dag = queries.dags().get(given.path("dag"));
    Map<String, Object> values = new HashMap<>(own.apply(dag));
    values.put(
        "heading",
        new DagHeading(
            dag,
            queries.statuses().waits(dag.dagId(), null),
            queries.statuses().backfills(dag.dagId()),
            definitionOf(dag).map(found -> found.dag().scheduling().timetable()).isPresent()));
    return values;
  }

  private List<RunInfo> oldestFirst(DagInfo dag, @Nullable Instant to, int count) {
    List<RunInfo> runs =
        new ArrayList<>(
            queries.runs().search(dag.dagId(), null, null, to, new Page.Request(0, count)).items());
    Collections.reverse(runs);
    return runs;
  }

  private Optional<Definition> definitionOf(DagInfo dag) {
    return queries.dags().definition(dag.dagId(), dag.dagVersion());
  }
}
