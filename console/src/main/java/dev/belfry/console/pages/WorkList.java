package dev.belfry.console.pages;

import static java.util.Objects.requireNonNullElse;

import dev.belfry.console.query.Attention;
import dev.belfry.console.query.Page;
import dev.belfry.console.query.Queries;
import dev.belfry.console.query.Trouble;
import dev.belfry.console.query.Vitals;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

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

  /** A DAG's shares, gravest first, with the newest item of the first. */
  public record Line(List<Attention.Share> shares, Attention.Item newest) {}

  static WorkList of(Queries queries, Page.Request page) {
    List<Attention.Share> shares = queries.attention().shares();
    Map<Trouble, Integer> counts = new EnumMap<>(Trouble.class);
    Arrays.stream(Trouble.values()).forEach(kind -> counts.put(kind, 0));
    shares.forEach(share -> counts.merge(share.kind(), share.count(), Integer::sum));
    // The order changes only when a DAG's gravest trouble does, so that lines stay where they are.
    List<List<Attention.Share>> byDag =
        shares.stream()
            .filter(share -> share.kind() != Trouble.REJECTED)
            .collect(Collectors.groupingBy(share -> share.newest().dagId()))
            .values()
            .stream()
            .map(own -> Map.entry(keyOf(own), own))
            .sorted(Map.Entry.comparingByKey())
            .map(Map.Entry::getValue)
            .toList();
    return new WorkList(
        queries.vitals().health(),
        queries.vitals().missingWorkers(),
        counts,
        queries.attention().list(Trouble.REJECTED, null, Page.Request.first(REJECTED_SHOWN)),
        page.from(byDag, WorkList::keyOf, String.class)
            .map(own -> new Line(own, queries.attention().newestOf(own.get(0)))));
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

  private static String keyOf(List<Attention.Share> shares) {
    return List.of(Trouble.values()).indexOf(shares.get(0).kind()) + shares.get(0).newest().dagId();
  }
}
