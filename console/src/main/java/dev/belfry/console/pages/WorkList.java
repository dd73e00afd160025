package dev.belfry.console.pages;

import static java.util.Objects.requireNonNullElse;

import dev.belfry.console.query.Attention;
import dev.belfry.console.query.Page;
import dev.belfry.console.query.Queries;
import dev.belfry.console.query.Trouble;
import dev.belfry.console.query.Vitals;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * What Home shows. Each DAG has one line, however much is the matter with it.
 *
 * @param missing a sentence for each worker that is not there
 * @param rejected a broken file may state no DAG, so these have lines of their own
 */
public record WorkList(
    Vitals.Health health,
    List<String> missing,
    Map<Trouble, Integer> counts,
    Page<Attention.Item> rejected,
    Page<Line> lines) {
  private static final int REJECTED_SHOWN = 10;

  /** How many of each kind a DAG has, gravest first, with the newest item of that. */
  public record Line(Map<Trouble, Integer> counts, Attention.Item newest) {}

  /** The key changes only when the DAG's gravest kind does, so that lines stay where they are. */
  private record Troubled(
      String key, String dagId, Trouble gravest, Map<Trouble, Integer> counts) {}

  static WorkList of(Queries queries, Page.Request page) {
    Attention attention = queries.attention();
    Map<Trouble, Integer> totals = new EnumMap<>(Trouble.class);
    Map<String, Troubled> dags = new HashMap<>();
    for (Trouble kind : Trouble.values()) {
      int rank = totals.size();
      Map<String, Integer> counts = attention.counts(kind);
      totals.put(kind, counts.values().stream().mapToInt(Integer::intValue).sum());
      if (kind != Trouble.REJECTED) {
        counts.forEach(
            (dagId, count) ->
                dags.computeIfAbsent(
                        dagId,
                        first ->
                            new Troubled(rank + dagId, dagId, kind, new EnumMap<>(Trouble.class)))
                    .counts()
                    .put(kind, count));
      }
    }
    Page<Line> lines =
        page.from(
                dags.values().stream().sorted(Comparator.comparing(Troubled::key)).toList(),
                Troubled::key,
                String.class)
            .map(
                dag ->
                    new Line(
                        dag.counts(),
                        attention
                            .newest(dag.gravest(), dag.dagId())
                            // It may have turned a day old since it was counted.
                            .orElse(new Attention.Item(dag.dagId(), null, "", null))));
    Vitals.Health health = queries.vitals().health();
    return new WorkList(
        health,
        queries.vitals().missingWorkers(health),
        totals,
        attention.list(Trouble.REJECTED, null, Page.Request.first(REJECTED_SHOWN)),
        lines);
  }

  public int schedulers() {
    return requireNonNullElse(health.schedulers(), 0);
  }

  public String heading() {
    if (schedulers() == 0
        || !missing.isEmpty()
        || counts.values().stream().anyMatch(count -> count > 0)) {
      return "Needs attention";
    }
    return health.historyReadPercent() < 100 ? "Nothing found so far" : "Nothing needs attention";
  }
}
