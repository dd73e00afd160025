package dev.belfry.console.query;

import com.fasterxml.jackson.annotation.JsonRawValue;
import dev.belfry.console.store.Database;
import dev.belfry.schemas.Json;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Runs, with their executions and what operators did to them. */
public record RunQueries(Database database, Clock clock) {
  /** Its one argument is the time. */
  private static final String COLUMNS =
      """
      select r.dag_id, r.run_id, run_type, state, r.logical_date, data_interval_start, data_interval_end, created_at, changed_at, start_date, end_date, cause, params, failed_tasks,
        max(dag_version, coalesce((select dag_version from statuses s where s.key = r.dag_id || '/run/' || r.run_id), 0)) dag_version,
        sla_missed or coalesce(sla, 0) sla_missed, coalesce(deadline, 0) deadline_missed, coalesce(task, 0) task_missed,
        (select count(*) from executions e where e.dag_id = r.dag_id and e.run_id = r.run_id) executions,
        (select coalesce(sum(max(0, coalesce(e.end_date, ?) - e.start_date)), 0) from executions e where e.dag_id = r.dag_id and e.run_id = r.run_id) duration_ms,
        exists (select 1 from repairs p where p.dag_id = r.dag_id and p.run_id = r.run_id) repaired
      """;

  /** Matches the run {@code r} to its row of {@code late}. */
  static final String MATCHES_LATE =
      "late.dag_id = r.dag_id and late.logical_date = r.logical_date and own_id = iif(run_type in ('scheduled', 'backfill'), '', r.run_id)";

  private static final String JOIN_LATE = " left join late on " + MATCHES_LATE;
  private static final int MAX_REPAIRS = 100;

  /** The range is of logical dates. */
  public record Filter(
      DagChoice dags, @Nullable String state, @Nullable Instant from, @Nullable Instant to) {
    public static Filter of(DagChoice dags) {
      return new Filter(dags, null, null, null);
    }
  }

  /**
   * A run from one start to the next end. It is undisturbed if no operator had a hand in it or in
   * any before it.
   */
  public record ExecutionInfo(
      String runId,
      Instant startDate,
      @Nullable Instant endDate,
      String state,
      String cause,
      int dagVersion,
      boolean undisturbed) {}

  /**
   * One operator's command put this many tasks into a state, or the run itself if none. Ten are
   * named at most.
   */
  public record RepairInfo(
      Instant occurredAt, String state, int taskCount, @JsonRawValue String tasks) {
    public List<String> taskIds() {
      return DagQueries.strings(tasks);
    }
  }

  /**
   * How many runs in a state have their logical date in the quarter of an hour that begins then.
   */
  public record Tallied(Instant quarter, String state, int runs) {}

  /** Of one DAG by logical date, or else by their last change; newest first. */
  public Page<RunInfo> search(Filter filter, Page.Request page) {
    boolean isOfOne = filter.dags().dagId() != null;
    String byChange = filter.state() == null ? "runs_by_change" : "runs_by_state";
    boolean isByChange =
        filter.dags().equals(DagChoice.ALL) && filter.from() == null && filter.to() == null;
    Keyset narrow = keyset(filter, isByChange ? byChange : "runs_by_date");
    Integer total = narrow.count(Page.MAX_COUNTED);
    // The runs of several DAGs are sorted if they are few, and else picked from all as those go by.
    return (total == null && !isOfOne ? keyset(filter, byChange) : narrow)
        .page(
            page,
            total,
            RunInfo.class,
            COLUMNS + "from json_each(?) wanted cross join runs r on r.rowid = value" + JOIN_LATE,
            clock.instant());
  }

  /** The newest few of each DAG, oldest first. */
  public Map<String, List<RunInfo>> recent(List<String> dagIds, int each) {
    return database
        .list(
            RunInfo.class,
            COLUMNS
                + "from json_each(?) wanted cross join runs r on r.rowid in (select rowid from runs where dag_id = wanted.value order by logical_date desc, run_id desc limit ?)"
                + JOIN_LATE
                + " order by r.logical_date, r.run_id",
            clock.instant(),
            Json.write(dagIds),
            each)
        .stream()
        .collect(Collectors.groupingBy(RunInfo::dagId));
  }

  public RunInfo get(String dagId, String runId) {
    return find(dagId, runId).orElseThrow(() -> new NotFound("run " + runId + " of " + dagId));
  }

  public Optional<RunInfo> find(String dagId, String runId) {
    return database.first(
        RunInfo.class,
        COLUMNS + "from runs r" + JOIN_LATE + " where r.dag_id = ? and r.run_id = ?",
        clock.instant(),
        dagId,
        runId);
  }

  /** Oldest first. */
  public List<ExecutionInfo> executions(String dagId, List<String> runIds) {
    return database.list(
        ExecutionInfo.class,
        """
        select *, not exists (select 1 from repairs p where p.dag_id = e.dag_id and p.run_id = e.run_id and occurred_at <= coalesce(end_date, occurred_at)) undisturbed
        from executions e where dag_id = ? and run_id in (select value from json_each(?)) order by start_date""",
        dagId,
        Json.write(runIds));
  }

  /** The last hundred, oldest first. */
  public List<RepairInfo> repairs(RunInfo run) {
    return database.list(
        RepairInfo.class,
        """
        select * from (
          select occurred_at, state, count(task_id) task_count, json_group_array(task_id) filter (where task_id is not null and place <= 10) tasks, min(sequence) first
          from (select *, row_number() over (partition by occurred_at, state, task_id is null order by sequence) place from repairs where dag_id = ? and run_id = ?)
          group by occurred_at, state, task_id is null order by first desc limit ?) order by first""",
        run.dagId(),
        run.runId(),
        MAX_REPAIRS);
  }

  /** Quarters of an hour add up to the days of any zone. */
  public List<Tallied> tally(String dagId, Instant from, Instant to) {
    return database.list(
        Tallied.class,
        "select logical_date / 900000 * 900000 quarter, state, count(*) runs from runs where dag_id = ? and logical_date >= ? and logical_date < ? group by 1, 2",
        dagId,
        from,
        to);
  }

  /** How many slots in a range have a run. Both ends are included. */
  public int slotsRun(String dagId, Instant first, Instant last) {
    return (int)
        database.count(
            "select 1 from runs where dag_id = ? and logical_date between ? and ? and run_type in ('scheduled', 'backfill')",
            dagId,
            first,
            last);
  }

  private Keyset keyset(Filter filter, String index) {
    return new Keyset(
        database,
        filter
            .dags()
            .narrow(Selection.of("runs indexed by " + index), "dag_id")
            .and("state = ?", filter.state())
            .and("logical_date >= ?", filter.from())
            .and("logical_date <= ?", filter.to()),
        "rowid",
        filter.dags().dagId() == null
            ? List.of("changed_at", "dag_id", "run_id")
            : List.of("logical_date", "run_id"),
        true);
  }
}
