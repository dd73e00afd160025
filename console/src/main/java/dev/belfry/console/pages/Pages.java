package dev.belfry.console.pages;

import dev.belfry.console.api.Parameters;
import dev.belfry.console.query.DagChoice;
import dev.belfry.console.query.Page;
import dev.belfry.console.query.Queries;
import dev.belfry.console.query.RunQueries;
import io.javalin.config.RoutesConfig;
import java.util.Map;
import java.util.function.Function;

/** The addresses of the pages that only show, each with its template and what fills it. */
public record Pages(Queries queries, Renderer renderer) {
  static final int ROWS = 50;

  public void addTo(RoutesConfig routes) {
    routes.get("/console.css", renderer::style);
    routes.get("/console.js", renderer::script);
    var lists = new ListPages(queries);
    var dag = new DagPages(queries);
    var run = new RunPages(queries);
    add(
        routes,
        "/",
        "home",
        given ->
            Map.of(
                "work",
                WorkList.of(queries, given.page(20)),
                "runs",
                queries
                    .runs()
                    .search(RunQueries.Filter.of(DagChoice.ALL), Page.Request.first(8))
                    .items()));
    add(routes, "/attention/{kind}", "attention", lists::attention);
    add(routes, "/dags", "dags", lists::dags);
    add(routes, "/runs", "runs", lists::runs);
    add(routes, "/events", "events", lists::events);
    add(routes, "/workers", "workers", lists::workers);
    add(routes, "/dead-letters", "deadLetters", lists::deadLetters);
    add(routes, "/dags/{dag}", "grid", dag::grid);
    add(routes, "/dags/{dag}/graph", "dagGraph", dag::graph);
    add(routes, "/dags/{dag}/durations", "durations", dag::durations);
    add(routes, "/dags/{dag}/calendar", "calendar", dag::calendar);
    add(routes, "/dags/{dag}/versions", "versions", dag::versions);
    add(routes, "/dags/{dag}/runs/{run}", "run", run::run);
    add(routes, "/dags/{dag}/runs/{run}/tasks/{task}", "task", run::task);
    routes.get("/dags/{dag}/runs/{run}/tasks/{task}/log", run::download);
  }

  private void add(
      RoutesConfig routes,
      String path,
      String template,
      Function<Parameters, Map<String, ?>> values) {
    routes.get(
        path,
        context ->
            renderer.page(
                context,
                template,
                queries.database().atOneMoment(() -> values.apply(new Parameters(context)))));
  }
}
