package dev.belfry.console.query;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.belfry.client.Ownership;
import dev.belfry.console.store.Database;
import dev.belfry.model.text.Times;
import dev.belfry.schemas.Json;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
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

  /** Of a row of late. Few dates have such a run, so the first test spares most rows the second. */
  private static final String NOT_ENDED_BY_HAND =
      """
      (logical_date not in (select logical_date from runs indexed by runs_ended_by_hand where cause = 'operator' and end_date is not null)
        or not exists (select 1 from runs r indexed by runs_ended_by_hand where cause = 'operator' and end_date is not null
          and %s))"""
          .formatted(RunQueries.MATCHES_LATE);

  /** How many there are of one kind, with the newest few. */
  public record Concern(String kind, long count, List<Item> items) {}

  /** The DAG's id is empty for a file that states none. */
  public record Item(String dagId, @Nullable String runId, String text, @Nullable Instant at) {}

  /** The reference tells it from the DAG's other rows of its kind, and leads to its words. */
  record Row(String dagId, @Nullable String runId, Instant at, String reference) {}

  /** How many of a kind each DAG has. */
  public Map<String, Integer> counts(Trouble kind) {
    // Naming the DAGs leaves out the deleted ones, and lets SQLite skip each one's older rows.
    Selection rows =
        rowsOf(kind, true)
            .and(kind.fades ? "dag_id in (select dag_id from dags where published)" : "true");
    return database
        .rows(2, rows.select("dag_id, count(*)") + " group by dag_id", rows.arguments().toArray())
        .stream()
        .collect(Collectors.toMap(row -> (String) row.get(0), row -> (Integer) row.get(1)));
  }

  public List<Concern> concerns() {
    return Arrays.stream(Trouble.values())
        .map(
            kind -> {
              Page<Item> newest = list(kind, null, Page.Request.first(ITEMS_OF_A_CONCERN));
              return new Concern(kind.word(), requireNonNull(newest.total()), newest.items());
            })
        .toList();
  }

  /** Exactly what was counted, newest first. */
  public Page<Item> list(Trouble kind, @Nullable String dagId, Page.Request page) {
    Keyset keyset = keyset(kind, dagId);
    return items(kind, keyset, page, keyset.count(Integer.MAX_VALUE));
  }

  /** The first that {@link #list} would give, without counting the others. */
  public Optional<Item> newest(Trouble kind, String dagId) {
    return items(kind, keyset(kind, dagId), Page.Request.first(1), null).items().stream()
        .findFirst();
  }

  private Keyset keyset(Trouble kind, @Nullable String dagId) {
    return new Keyset(
        database,
        rowsOf(kind, dagId != null)
            .and("dag_id = ?", dagId)
            .and(
                kind.fades
                    ? "dag_id not in (select dag_id from dags where published = 0)"
                    : "true"),
        "json_array(dag_id, run_id, at, reference)",
        List.of("at", "dag_id", "reference"),
        true);
  }

  private Page<Item> items(
      Trouble kind, Keyset keyset, Page.Request page, @Nullable Integer total) {
    return keyset
        .page(
            page,
            total,
            Row.class,
            "select value ->> 0 dag_id, value ->> 1 run_id, value ->> 2 at, value ->> 3 reference from json_each(?) wanted")
        .map(row -> words.of(kind, row));
  }

  private Selection rowsOf(Trouble kind, boolean byDag) {
    Instant since = clock.instant().minus(RECENT);
    String order = byDag ? "_by_dag" : "_by_time";

    return switch (kind) {
      case FAILED ->
          rows(
              "select dag_id, run_id, changed_at at, run_id reference from runs indexed by unattended"
                  + order
                  + " where unattended and changed_at >= ?",
              since);
      case LATE ->
          rows(
              "select dag_id, run_id, occurred_at at, sequence reference from late indexed by late"
                  + order
                  + " where occurred_at >= ? and "
                  + NOT_ENDED_BY_HAND,
              since);
      case AT_RISK -> ofStatuses("kind = 'RunStatus' and at_risk");
      case LONG_RUNNING -> ofStatuses("kind = 'RunStatus' and long_running");
      case BLOCKED -> ofStatuses("kind in ('RunStatus', 'DagStatus') and blocked = 1");
      case SKIPPED ->
          rows(
              "select dag_id, null run_id, occurred_at at, first_skipped reference from skips indexed by skips_by_time where occurred_at >= ? and "
                  + DagQueries.UNFILLED
                  + " > 0",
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
        with files as (
          select coalesce(value ->> 0, '') dag_id, value ->> 1 error from json_each(?)
          union all select dag_id, 'no file in the folder defines it any more, and it stays published until it is deleted' from dags
            where ? and published and source = ? and dag_id not in (select value from json_each(?)))
        select dag_id, null run_id, 0 at, error reference from files
        union all select dag_id, null, rejected_at, errors ->> 0 from rejections
          where dag_id not in (select dag_id from files) and (published or (rejected_at >= ? and dag_id not in (select value from json_each(?))))
        union all select dag_id, null, conflict_at, conflict from dags where conflict is not null and conflict_at >= ?""",
        Json.write(
            report.broken().stream()
                .map(file -> Arrays.asList(file.dagId(), file.error()))
                .toList()),
        report.since() != null,
        Ownership.FOLDER,
        Json.write(List.copyOf(report.statedIds())),
        Times.later(since, requireNonNullElse(report.since(), since)),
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
