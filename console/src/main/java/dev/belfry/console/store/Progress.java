package dev.belfry.console.store;

import dev.belfry.events.DagRunStateChanged;
import dev.belfry.events.TaskState;
import dev.belfry.events.TaskStateChanged;
import dev.belfry.schemas.Json;
import java.sql.SQLException;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * The rows of runs, tasks and attempts. Under load each changes several times in one batch, and is
 * written once.
 */
final class Progress {
  private record RunKey(String dagId, String runId) {}

  private record TaskKey(String dagId, String runId, String taskId) {}

  private record AttemptKey(TaskKey task, int attempt) {}

  private record RunChanges(Instant first, DagRunStateChanged last) {}

  private final Writer writer;
  private final Map<RunKey, RunChanges> runs = new LinkedHashMap<>();
  private final Map<TaskKey, TaskStateChanged> tasks = new LinkedHashMap<>();
  private final Map<AttemptKey, TaskStateChanged> attempts = new LinkedHashMap<>();

  Progress(Writer writer) {
    this.writer = writer;
  }

  void run(DagRunStateChanged run) {
    runs.merge(
        new RunKey(run.getDagId(), run.getRunId()),
        new RunChanges(run.getOccurredAt(), run),
        (earlier, later) -> new RunChanges(earlier.first(), later.last()));
  }

  void task(TaskStateChanged task) {
    var key = new TaskKey(task.getDagId(), task.getRunId(), task.getTaskId());
    tasks.put(key, task);
    if (task.getStartDate() != null
        && (task.getState() == TaskState.RUNNING || task.getPreviousState() == TaskState.RUNNING)) {
      attempts.put(new AttemptKey(key, task.getAttempt()), task);
    }
  }

  void flush() throws SQLException {
    for (RunChanges changes : runs.values()) {
      writeRun(changes.last(), changes.first());
    }
    for (TaskStateChanged task : tasks.values()) {
      writeTask(task);
    }
    for (TaskStateChanged attempt : attempts.values()) {
      writeAttempt(attempt);
    }
    Stream.of(runs, tasks, attempts).forEach(Map::clear);
  }

  private void writeRun(DagRunStateChanged run, Instant createdAt) throws SQLException {
    writer.run(
        """
        insert into runs values (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) on conflict do update set
          state = excluded.state, dag_version = excluded.dag_version, changed_at = excluded.changed_at, start_date = excluded.start_date, end_date = excluded.end_date,
          sla_missed = excluded.sla_missed, cause = excluded.cause, params = excluded.params, failed_tasks = excluded.failed_tasks""",
        run.getDagId(),
        run.getRunId(),
        run.getRunType(),
        run.getState(),
        run.getDagVersion(),
        run.getLogicalDate(),
        run.getDataIntervalStart(),
        run.getDataIntervalEnd(),
        createdAt,
        run.getOccurredAt(),
        run.getStartDate(),
        run.getEndDate(),
        run.getSlaMissed(),
        run.getCause(),
        run.getParams(),
        run.getFailedTasks().isEmpty() ? "[]" : Json.write(run.getFailedTasks()));
  }

  private void writeTask(TaskStateChanged task) throws SQLException {
    writer.run(
        "replace into tasks values (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        task.getDagId(),
        task.getRunId(),
        task.getTaskId(),
        task.getState(),
        task.getAttempt(),
        task.getStartDate(),
        task.getEndDate(),
        task.getWorker(),
        task.getError(),
        task.getOutputs().isEmpty() ? "{}" : Json.write(new TreeMap<>(task.getOutputs())));
  }

  private void writeAttempt(TaskStateChanged task) throws SQLException {
    writer.run(
        "replace into attempts values (?, ?, ?, ?, ?, ?, ?)",
        task.getDagId(),
        task.getRunId(),
        task.getTaskId(),
        task.getAttempt(),
        task.getState(),
        task.getStartDate(),
        task.getEndDate());
  }
}
