package dev.belfry.console.query;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.annotation.JsonRawValue;
import dev.belfry.console.store.Database;
import dev.belfry.schemas.Json;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Runs, with their tasks, attempts and logs. */
public record RunQueries(Database database, DagQueries dags, Duration logRetention) {
  private static final int CHUNKS_AT_ONCE = 200;
  private static final int LOG_CHARS_AT_ONCE = 200_000;

  public record RunInfo(
      String dagId,
      String runId,
      String runType,
      String state,
      int dagVersion,
      Instant logicalDate,
      Instant dataIntervalStart,
      Instant dataIntervalEnd,
      Instant createdAt,
      Instant changedAt,
      @Nullable Instant startDate,
      @Nullable Instant endDate,
      boolean slaMissed,
      String cause,
      @JsonRawValue String params,
      @JsonRawValue String failedTasks) {
    public boolean hasEnded() {
      return !state.equals("queued") && !state.equals("running");
    }

    public Duration duration() {
      return startDate == null
          ? Duration.ZERO
          : Duration.between(startDate, requireNonNullElse(endDate, Instant.now()));
    }
  }

  public record TaskInfo(
      String taskId,
      String state,
      int attempt,
      @Nullable Instant startDate,
      @Nullable Instant endDate,
      @Nullable String worker,
      @Nullable String error,
      @JsonRawValue String outputs) {
    static TaskInfo pending(String taskId) {
      return new TaskInfo(taskId, "pending", 0, null, null, null, null, "{}");
    }
  }

  public record AttemptInfo(
      String taskId, int attempt, String state, Instant startDate, @Nullable Instant endDate) {}

  /** Ask again with {@code next} as {@code after} for what follows. */
  public record LogPart(int attempt, String text, long next) {}

  /**
   * With its templates filled in and its secrets masked. It is null if the attempt got no further
   * than rendering.
   */
  public record ActionInfo(int attempt, @JsonRawValue @Nullable String action) {}

  public record Cell(String runId, String taskId, String state) {}

  /**
   * How many runs in a state have their logical date in the quarter of an hour that begins then.
   */
  public record Tallied(Instant quarter, String state, int runs) {}

  record Chunk(long id, String text) {}

  /** Of one DAG by logical date, or of all by their last change; newest first. */
  public Page<RunInfo> search(
      @Nullable String dagId,
      @Nullable String state,
      @Nullable Instant from,
      @Nullable Instant to,
      Page.Request page) {
    var where =
        new Conditions()
            .and("dag_id = ?", dagId)
            .and(dagId == null ? "state = ?" : "+state = ?", state)
            .and("logical_date >= ?", from)
            .and("logical_date <= ?", to);
    return page.of(
        database.list(
            RunInfo.class,
            "select * from runs"
                + where.sql()
                + " order by "
                + (dagId == null ? "changed_at" : "logical_date")
                + " desc"
                + page.sql(),
            where.arguments()));
  }

  /** The newest few of each DAG, oldest first. */
  public Map<String, List<RunInfo>> recent(List<String> dagIds, int each) {
    return database
        .list(
            RunInfo.class,
            """
        select runs.* from json_each(?) wanted join runs on runs.rowid in (select rowid from runs where dag_id = wanted.value order by logical_date desc limit ?)
        order by logical_date""",
            Json.write(dagIds),
            each)
        .stream()
        .collect(Collectors.groupingBy(RunInfo::dagId));
  }

  public RunInfo get(String dagId, String runId) {
    return database
        .first(RunInfo.class, "select * from runs where dag_id = ? and run_id = ?", dagId, runId)
        .orElseThrow(() -> new NotFound("run " + runId + " of " + dagId));
  }

  /** The state of every task, in the document's order. */
  public Map<String, String> states(RunInfo run) {
    Map<String, String> stored = new LinkedHashMap<>();
    // One row of text for each state is several times quicker to fetch than a row for each of
    // 10,000 tasks.
    for (String group :
        database.list(
            String.class,
            "select state || ' ' || group_concat(task_id, ' ') from tasks where dag_id = ? and run_id = ? group by state",
            run.dagId(),
            run.runId())) {
      List<String> words = List.of(group.split(" "));
      words.subList(1, words.size()).forEach(task -> stored.put(task, words.get(0)));
    }
    Map<String, String> states = new LinkedHashMap<>();
    dags.definition(run.dagId(), run.dagVersion())
        .ifPresentOrElse(
            found ->
                found
                    .dag()
                    .tasks()
                    .forEach(
                        task -> states.put(task.id(), stored.getOrDefault(task.id(), "pending"))),
            () -> states.putAll(stored));
    return states;
  }

  public Page<TaskInfo> tasks(
      RunInfo run,
      Map<String, String> states,
      @Nullable String state,
      @Nullable String text,
      Page.Request page) {
    String wanted = requireNonNullElse(text, "").toLowerCase(Locale.ROOT);
    Page<String> ids =
        page.from(
            states.keySet().stream()
                .filter(
                    id ->
                        (state == null || state.equals(states.get(id)))
                            && id.toLowerCase(Locale.ROOT).contains(wanted))
                .toList());
    Map<String, TaskInfo> found =
        ofTasks(TaskInfo.class, "tasks", run, ids.items()).stream()
            .collect(Collectors.toMap(TaskInfo::taskId, Function.identity()));
    return ids.map(id -> found.getOrDefault(id, TaskInfo.pending(id)));
  }

  public TaskInfo task(RunInfo run, String taskId) {
    return ofTasks(TaskInfo.class, "tasks", run, List.of(taskId)).stream()
        .findFirst()
        .or(
            () ->
                Optional.of(TaskInfo.pending(taskId))
                    .filter(any -> states(run).containsKey(taskId)))
        .orElseThrow(() -> new NotFound("task " + taskId + " in " + run.runId()));
  }

  public List<AttemptInfo> attempts(RunInfo run, List<String> taskIds) {
    return ofTasks(AttemptInfo.class, "attempts", run, taskIds);
  }

  public List<Cell> cells(String dagId, List<String> runIds, List<String> taskIds) {
    return database.list(
        Cell.class,
        "select run_id, task_id, state from tasks where dag_id = ? and run_id in (select value from json_each(?)) and task_id in (select value from json_each(?))",
        dagId,
        Json.write(runIds),
        Json.write(taskIds));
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

  /** The stretch that follows {@code after}, or for null the end of the log. */
  public LogPart log(RunInfo run, String taskId, int attempt, @Nullable Long after) {
    List<Chunk> chunks =
        database.list(
            Chunk.class,
            """
        select id, text from (select id, text, sum(length(text)) over (order by id %1$s) - length(text) before from (
          select rowid id, text from logs where dag_id = ? and run_id = ? and task_id = ? and attempt = ? and rowid > ? and written_at >= ? order by rowid %1$s limit ?))
        where before < ? order by id"""
                .formatted(after == null ? "desc" : "asc"),
            run.dagId(),
            run.runId(),
            taskId,
            attempt,
            requireNonNullElse(after, 0L),
            Instant.now().minus(logRetention),
            after == null ? 10 * CHUNKS_AT_ONCE : CHUNKS_AT_ONCE,
            LOG_CHARS_AT_ONCE);
    return new LogPart(
        attempt,
        chunks.stream().map(Chunk::text).collect(joining()),
        chunks.stream().mapToLong(Chunk::id).max().orElse(requireNonNullElse(after, 0L)));
  }

  public ActionInfo action(RunInfo run, String taskId, int attempt) {
    return new ActionInfo(
        attempt,
        database
            .first(
                String.class,
                "select action from logs where dag_id = ? and run_id = ? and task_id = ? and attempt = ? and written_at >= ? order by rowid limit 1",
                run.dagId(),
                run.runId(),
                taskId,
                attempt,
                Instant.now().minus(logRetention))
            .orElse(null));
  }

  private <T> List<T> ofTasks(Class<T> type, String table, RunInfo run, List<String> taskIds) {
    return database.list(
        type,
        "select * from "
            + table
            + " where dag_id = ? and run_id = ? and task_id in (select value from json_each(?))",
        run.dagId(),
        run.runId(),
        Json.write(taskIds));
  }
}
