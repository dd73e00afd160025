package dev.belfry.console.query;

import dev.belfry.console.store.Database;
import dev.belfry.schemas.Json;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What someone should look at now. Each kind is one selection of rows, which is both counted and
 * listed.
 */
public record Attention(
    Database database, Clock clock, TroubleWords words, Supplier<FolderReport> folder) {
  private static final Duration RECENT = Duration.ofDays(1);
  private static final int ITEMS_OF_A_CONCERN = 6;
  private static final String NOT_DELETED =
      " and dag_id not in (select dag_id from dags where published = 0)";

  /** How many there are of one kind, with the newest of each of the first few DAGs. */
  public record Concern(String kind, long count, List<Item> items) {}

  /** The DAG's id is empty for a file that states none. */
  public record Item(String dagId, @Nullable String runId, String text, @Nullable Instant at) {}

  /** One DAG's share of a kind, with its newest row. */
  public record Share(Trouble kind, int count, Row newest) {}

  /** The reference tells it from the DAG's other rows of its kind, and leads to its words. */
  public record Row(String dagId, @Nullable String runId, Instant at, String reference) {}

  record Group(int count, String dagId, @Nullable String runId, Instant at, String reference) {}

  /** Every DAG's shares, gravest kind first, and newest first within a kind. */
  public List<Share> shares() {
    return Arrays.stream(Trouble.values())
        .flatMap(
            kind -> {
              Selection rows = rowsOf(kind);
              return database
                  .list(
                      Group.class,
                      rows.select("count(*) count, dag_id, run_id, max(at) at, reference")
                          + " group by dag_id order by 4 desc, dag_id",
                      rows.arguments().toArray())
                  .stream()
                  .map(
                      group ->
                          new Share(
                              kind,
                              group.count(),
                              new Row(
                                  group.dagId(), group.runId(), group.at(), group.reference())));
            })
        .toList();
  }

  public List<Concern> concerns() {
    Map<Trouble, List<Share>> byKind =
        shares().stream().collect(Collectors.groupingBy(Share::kind));
    return Arrays.stream(Trouble.values())
        .map(
            kind -> {
              List<Share> shares = byKind.getOrDefault(kind, List.of());
              return new Concern(
                  kind.word(),
                  shares.stream().mapToLong(Share::count).sum(),
                  shares.stream().limit(ITEMS_OF_A_CONCERN).map(this::newestOf).toList());
            })
        .toList();
  }

  public Item newestOf(Share share) {
    return words.of(share.kind(), share.newest());
  }

  /** Exactly what was counted, newest first. */
  public Page<Item> list(Trouble kind, @Nullable String dagId, Page.Request page) {
    var keyset =
        new Keyset(
            database,
            rowsOf(kind).and("dag_id = ?", dagId),
            "json_array(dag_id, run_id, at, reference)",
            List.of("at", "dag_id", "reference"),
            true);
    return keyset
        .page(
            page,
            keyset.count(Integer.MAX_VALUE),
            Row.class,
            "select value ->> 0 dag_id, value ->> 1 run_id, value ->> 2 at, value ->> 3 reference from json_each(?) wanted")
        .map(row -> words.of(kind, row));
  }

  private Selection rowsOf(Trouble kind) {
    Instant since = clock.instant().minus(RECENT);
    return switch (kind) {
      case FAILED ->
          rows(
              "select dag_id, run_id, changed_at at, run_id reference from runs indexed by runs_unattended where unattended and changed_at >= ?"
                  + NOT_DELETED,
              since);
      case LATE ->
          rows(
              """
          select dag_id, run_id, occurred_at at, sequence reference from late indexed by late_by_time where occurred_at >= ? and not exists (
            select 1 from runs r indexed by runs_ended_by_hand where cause = 'operator' and end_date is not null
              and r.dag_id = late.dag_id and r.logical_date = late.logical_date and own_id = iif(run_type in ('scheduled', 'backfill'), '', r.run_id))"""
                  + NOT_DELETED,
              since);
      case AT_RISK -> ofStatuses("kind = 'RunStatus' and at_risk");
      case LONG_RUNNING -> ofStatuses("kind = 'RunStatus' and long_running");
      case BLOCKED -> ofStatuses("kind in ('RunStatus', 'DagStatus') and blocked = 1");
      case SKIPPED ->
          rows(
              "select dag_id, null run_id, occurred_at at, first_skipped reference from skips indexed by skips_by_time where occurred_at >= ? and "
                  + DagQueries.UNFILLED
                  + " > 0"
                  + NOT_DELETED,
              since);
      case REJECTED -> rejected(since);
      case DEAD -> ofStatuses("kind = 'DeadLetter'");
    };
  }

  /**
   * A rejection counts until a document is accepted. One of a DAG that never existed counts for a
   * day, and so does one for its source.
   */
  private Selection rejected(Instant since) {
    FolderReport report = folder.get();
    return rows(
        """
        with files as (select coalesce(value ->> 0, '') dag_id, value ->> 1 error from json_each(?))
        select dag_id, null run_id, 0 at, error reference from files
        union all select dag_id, null, rejected_at, errors ->> 0 from rejections
          where dag_id not in (select dag_id from files) and (published or (rejected_at >= ? and dag_id not in (select value from json_each(?))))
        union all select dag_id, null, conflict_at, conflict from dags where conflict is not null and conflict_at >= ?""",
        Json.write(
            report.broken().stream()
                .map(file -> Arrays.asList(file.dagId(), file.error()))
                .toList()),
        since,
        Json.write(List.copyOf(report.rejectedIds())),
        since);
  }

  private static Selection ofStatuses(String clause) {
    return rows(
        "select owner dag_id, run_id, since at, key reference from statuses where " + clause);
  }

  private static Selection rows(String sql, Object... arguments) {
    return Selection.of("(" + sql + ")", arguments);
  }
}
