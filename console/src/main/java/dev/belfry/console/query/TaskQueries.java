package dev.belfry.console.query;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonRawValue;
import dev.belfry.console.store.Database;
import dev.belfry.model.Task;
import dev.belfry.schemas.Json;
import java.time.Instant;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A run's tasks, as its own version has them, with their attempts and misses. */
public record TaskQueries(Database database, DagQueries dags) {
  private static final String OF_TASKS =
      " where dag_id = ? and run_id = ? and task_id in (select value from json_each(?))";

  /**
   * Its times, worker and outputs are those of the attempt that its state rests on, whatever was
   * marked later.
   */
  public record TaskInfo(
      String taskId,
      String state,
      int attempt,
      String cause,
      @Nullable Instant startDate,
      @Nullable Instant endDate,
      @Nullable String worker,
      @Nullable String error,
      @JsonRawValue String outputs) {
    public boolean wasMarked() {
      return cause.equals("operator") && (state.equals("success") || state.equals("failed"));
    }
  }

  public record AttemptInfo(
      String taskId,
      int attempt,
      String state,
      String cause,
      Instant startDate,
      @Nullable Instant endDate,
      @Nullable String worker,
      @Nullable String error,
      @JsonRawValue String outputs) {}

  /** The kind is "SLA" or "deadline". */
  public record Miss(String taskId, String kind, Instant dueAt) {}

  record Cell(String runId, String taskId, String state) {}

  /** In the document's order. If that is no longer kept, they are those that had an event. */
  public List<String> idsOf(RunInfo run) {
    return dags.definition(run.dagId(), run.dagVersion())
        .map(found -> found.dag().tasks().stream().map(Task::id).toList())
        .orElseGet(
            () ->
                database.list(
                    String.class,
                    "select task_id from present_tasks where dag_id = ? and run_id = ?",
                    run.dagId(),
                    run.runId()));
  }

  /** The state of every task, in the document's order. */
  public Map<String, String> states(RunInfo run) {
    Map<String, String> stored = new HashMap<>();
    // One row of text for each state is several times quicker to fetch than a row for each of
    // 10,000 tasks.
    for (String group :
        database.list(
            String.class,
            "select state || ' ' || group_concat(task_id, ' ') from present_tasks where dag_id = ? and run_id = ? group by state",
            run.dagId(),
            run.runId())) {
      List<String> words = List.of(group.split(" "));
      words.subList(1, words.size()).forEach(task -> stored.put(task, words.get(0)));
    }
    Map<String, String> states = new LinkedHashMap<>();
    idsOf(run).forEach(id -> states.put(id, stored.getOrDefault(id, stateWithoutEvent(run))));
    return states;
  }

  /** For each run's id, the states of those of these tasks that its version has. */
  public Map<String, Map<String, String>> states(
      String dagId, List<RunInfo> runs, List<String> taskIds) {
    Map<String, Map<String, String>> stored =
        database
            .list(
                Cell.class,
                "select run_id, task_id, state from present_tasks where dag_id = ? and run_id in (select value from json_each(?)) and task_id in (select value from json_each(?))",
                dagId,
                Json.write(runs.stream().map(RunInfo::runId).toList()),
                Json.write(taskIds))
            .stream()
            .collect(
                Collectors.groupingBy(Cell::runId, Collectors.toMap(Cell::taskId, Cell::state)));
    Map<String, Map<String, String>> states = new HashMap<>();
    for (RunInfo run : runs) {
      Map<String, String> own = stored.getOrDefault(run.runId(), Map.of());
      states.put(
          run.runId(),
          dags.definition(dagId, run.dagVersion())
              .map(
                  found ->
                      taskIds.stream()
                          .filter(id -> found.graph().indexOf(id) >= 0)
                          .collect(
                              Collectors.toMap(
                                  id -> id, id -> own.getOrDefault(id, stateWithoutEvent(run)))))
              .orElse(own));
    }
    return states;
  }

  public Page<TaskInfo> search(
      RunInfo run,
      Map<String, String> states,
      @Nullable String state,
      @Nullable String text,
      Page.Request page) {
    String wanted = requireNonNullElse(text, "").toLowerCase(Locale.ROOT);
    Page<String> ids =
        page.from(
            List.copyOf(states.keySet()),
            id ->
                (state == null || state.equals(states.get(id)))
                    && id.toLowerCase(Locale.ROOT).contains(wanted));
    Map<String, TaskInfo> found =
        stored(run, ids.items()).stream()
            .collect(Collectors.toMap(TaskInfo::taskId, Function.identity()));
    return ids.map(id -> found.getOrDefault(id, withoutEvent(run, id)));
  }

  /** Also one that the run had before it moved to another version. */
  public TaskInfo get(RunInfo run, String taskId) {
    return find(run, taskId)
        .orElseThrow(() -> new NotFound("task " + taskId + " in " + run.runId()));
  }

  Optional<TaskInfo> find(RunInfo run, String taskId) {
    return stored(run, List.of(taskId)).stream()
        .findFirst()
        .or(
            () ->
                Optional.of(withoutEvent(run, taskId)).filter(any -> idsOf(run).contains(taskId)));
  }

  /** Those that ran before the run moved to a version without them. */
  public List<String> formerIds(RunInfo run, Set<String> present) {
    return !run.repaired()
        ? List.of()
        : database
            .list(
                String.class,
                "select distinct task_id from attempts where dag_id = ? and run_id = ?",
                run.dagId(),
                run.runId())
            .stream()
            .filter(id -> !present.contains(id))
            .toList();
  }

  /** Oldest first. */
  public List<AttemptInfo> attempts(RunInfo run, List<String> taskIds) {
    return database.list(
        AttemptInfo.class,
        "select * from attempts" + OF_TASKS + " order by start_date, attempt",
        run.dagId(),
        run.runId(),
        Json.write(taskIds));
  }

  /** By task. */
  public Map<String, List<Miss>> misses(RunInfo run) {
    return database
        .list(
            Miss.class,
            "select * from task_misses where dag_id = ? and run_id = ?",
            run.dagId(),
            run.runId())
        .stream()
        .collect(Collectors.groupingBy(Miss::taskId));
  }

  private List<TaskInfo> stored(RunInfo run, List<String> taskIds) {
    return database.list(
        TaskInfo.class,
        """
        select task_id, t.state, attempt, t.cause, start_date, coalesce(a.end_date, t.end_date) end_date, worker, t.error, coalesce(outputs, '{}') outputs
        from present_tasks t left join attempts a using (dag_id, run_id, task_id, attempt, start_date)"""
            + OF_TASKS,
        run.dagId(),
        run.runId(),
        Json.write(taskIds));
  }

  private static TaskInfo withoutEvent(RunInfo run, String taskId) {
    return new TaskInfo(taskId, stateWithoutEvent(run), 0, "normal", null, null, null, null, "{}");
  }

  /**
   * Every task of an ended run has had an event, which may have expired or not have been read yet.
   */
  private static String stateWithoutEvent(RunInfo run) {
    return run.hasEnded() ? "unknown" : "pending";
  }
}
