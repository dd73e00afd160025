package dev.belfry.console.pages;

import static java.util.Objects.requireNonNullElse;

import dev.belfry.console.api.Parameters;
import dev.belfry.console.query.DagChoice;
import dev.belfry.console.query.DagQueries;
import dev.belfry.console.query.Page;
import dev.belfry.console.query.Queries;
import dev.belfry.schemas.BelfryException;
import dev.belfry.text.InvalidValue;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.Map;
import java.util.function.BiFunction;

/** The lists that span DAGs. */
record ListPages(Queries queries) {
  private static final int RECENT_RUNS = 12;

  Map<String, ?> attention(Parameters given) {
    return Map.of(
        "kind",
        given.trouble(),
        "items",
        queries.attention().list(given.trouble(), given.text("dag"), given.page(Pages.ROWS)));
  }

  Map<String, ?> dags(Parameters given) {
    Page<DagQueries.DagInfo> dags =
        queries
            .dags()
            .search(
                new DagQueries.Filter(given.text("q"), given.text("owner"), given.text("tag")),
                given.page(Pages.ROWS));
    return Map.of(
        "dags",
        dags,
        "recent",
        queries
            .runs()
            .recent(dags.items().stream().map(DagQueries.DagInfo::dagId).toList(), RECENT_RUNS));
  }

  Map<String, ?> runs(Parameters given) {
    return filtered(
        given,
        (dags, zone) -> queries.runs().search(given.runs(dags, zone), given.page(Pages.ROWS)));
  }

  Map<String, ?> events(Parameters given) {
    return filtered(
        given,
        (dags, zone) -> queries.events().search(given.events(dags, zone), given.page(Pages.ROWS)));
  }

  Map<String, ?> deadLetters(Parameters given) {
    return filtered(
        given, (dags, zone) -> queries.statuses().deadLetters(dags, given.page(Pages.ROWS)));
  }

  Map<String, ?> workers(Parameters given) {
    return Map.of(
        "workers",
        queries.statuses().workers(),
        "queues",
        queries.statuses().queues(),
        "pools",
        queries.statuses().pools());
  }

  /**
   * One DAG's list is in its zone. A filter that cannot be read stays in its box, above what is
   * wrong with it.
   */
  private Map<String, ?> filtered(Parameters given, BiFunction<DagChoice, ZoneId, Page<?>> search) {
    DagChoice dags = queries.dags().choose(given.text("dag"));
    ZoneId zone = queries.dags().zoneOf(dags.dagId());
    Map<String, Object> values =
        new HashMap<>(
            Map.of(
                "dagId",
                requireNonNullElse(dags.dagId(), ""),
                "zone",
                zone.getId(),
                "problem",
                ""));
    try {
      values.put("list", search.apply(dags, zone));
    } catch (InvalidValue e) {
      given.context().status(400);
      values.putAll(Map.of("list", Page.empty(), "problem", BelfryException.describe(e)));
    }
    return values;
  }
}
