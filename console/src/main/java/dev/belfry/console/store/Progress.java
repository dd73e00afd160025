package dev.belfry.console.store;

import dev.belfry.events.Cause;
import dev.belfry.events.DagRunStateChanged;
import dev.belfry.events.RunState;
import dev.belfry.events.TaskState;
import dev.belfry.events.TaskStateChanged;
import dev.belfry.schemas.Event;
import dev.belfry.schemas.Json;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The rows of runs, executions, tasks and attempts. Under load each changes several times in one
 * batch, and is written once.
 */
final class Progress {
  private record RunKey(String dagId, String runId) {}

  private record ExecutionKey(RunKey run, Instant start) {}

  private record TaskKey(String dagId, String runId, String taskId) {}

  private record AttemptKey(TaskKey task, Instant start, int attempt) {}

  private record RunChanges(DagRunStateChanged first, DagRunStateChanged last) {
    RunChanges then(RunChanges later) {
      return new RunChanges(first, later.last);
    }
  }

  private final Writer writer;
  private final Map<RunKey, RunChanges> runs = new LinkedHashMap<>();
  private final Map<ExecutionKey, RunChanges> executions = new LinkedHashMap<>();
  private final Map<TaskKey, TaskStateChanged> tasks = new LinkedHashMap<>();
  private final Map<AttemptKey, TaskStateChanged> attempts = new LinkedHashMap<>();

  /** Clears of tasks that were running. Their events no longer have the attempt's start. */
  private final List<TaskStateChanged> interruptions = new ArrayList<>();

  Progress(Writer writer) {
    this.writer = writer;
  }

  void run(DagRunStateChanged run) throws SQLException {
    var key = new RunKey(run.getDagId(), run.getRunId());
    var change = new RunChanges(run, run);
    runs.merge(key, change, RunChanges::then);
    if (run.getStartDate() != null
        && (run.getState() == RunState.RUNNING || run.getPreviousState() == RunState.RUNNING)) {
      executions.merge(new ExecutionKey(key, run.getStartDate()), change, RunChanges::then);
    }
    if (run.getCause() == Cause.OPERATOR) {
      writeRepair(new Event(run), run.getRunId(), null, run.getState());
    }
  }

  void task(TaskStateChanged task) throws SQLException {
    var key = new TaskKey(task.getDagId(), task.getRunId(), task.getTaskId());
    tasks.put(key, task);
    if (task.getState() == TaskState.RUNNING || task.getPreviousState() == TaskState.RUNNING) {
      if (task.getStartDate() == null) {
        interruptions.add(task);
      } else {
        attempts.put(new AttemptKey(key, task.getStartDate(), task.getAttempt()), task);
      }
    }
    if (task.getCause() == Cause.OPERATOR) {
      writeRepair(new Event(task), task.getRunId(), task.getTaskId(), task.getState());
    }
  }

  void flush() throws SQLException {
    for (RunChanges changes : runs.values()) {
      writeRun(changes.last(), changes.first().getOccurredAt());
    }
    for (RunChanges changes : executions.values()) {
      writeExecution(changes.last(), changes.first().getDagVersion());
    }
    for (TaskStateChanged task : tasks.values()) {
      writeTask(task);
    }
    for (TaskStateChanged attempt : attempts.values()) {
      writeAttempt(attempt);
    }
    for (TaskStateChanged clear : interruptions) {
      writer.run(
          "update attempts set state = 'cancelled', cause = ?, end_date = ? where dag_id = ? and run_id = ? and task_id = ? and attempt = ? and end_date is null and start_date <= ?",
          clear.getCause(),
          clear.getOccurredAt(),
          clear.getDagId(),
          clear.getRunId(),
          clear.getTaskId(),
          clear.getAttempt(),
          clear.getOccurredAt());
    }
    Stream.of(runs, executions, tasks, attempts).forEach(Map::clear);
    interruptions.clear();
  }

  private void writeRun(DagRunStateChanged run, Instant createdAt) throws SQLException {
    boolean unattended =
        run.getState() == RunState.FAILED
            ? run.getCause() != Cause.OPERATOR
            : !run.getFailedTasks().isEmpty();
    writer.run(
        """
        insert into runs values (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) on conflict do update set
          state = excluded.state, dag_version = excluded.dag_version, changed_at = excluded.changed_at, start_date = excluded.start_date, end_date = excluded.end_date,
          sla_missed = excluded.sla_missed, cause = excluded.cause, params = excluded.params, failed_tasks = excluded.failed_tasks, unattended = excluded.unattended""",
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
        run.getFailedTasks().isEmpty() ? "[]" : Json.write(run.getFailedTasks()),
        unattended);
  }

  /** The version that it started on is the one whose SLA it is held to. */
  private void writeExecution(DagRunStateChanged run, int version) throws SQLException {
    writer.run(
        "insert into executions values (?, ?, ?, ?, ?, ?, ?) on conflict do update set end_date = excluded.end_date, state = excluded.state, cause = excluded.cause",
        run.getDagId(),
        run.getRunId(),
        run.getStartDate(),
        run.getEndDate(),
        run.getState(),
        run.getCause(),
        version);
  }

  private void writeTask(TaskStateChanged task) throws SQLException {
    writer.run(
        "replace into tasks values (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        task.getDagId(),
        task.getRunId(),
        task.getTaskId(),
        task.getState(),
        task.getAttempt(),
        task.getCause(),
        task.getStartDate(),
        task.getEndDate(),
        task.getError(),
        task.getSequence());
  }

  /**
   * A mark gives the task its state. The attempt that it cuts short has neither succeeded nor
   * failed.
   */
  private void writeAttempt(TaskStateChanged task) throws SQLException {
    boolean wasStopped = task.getCause() == Cause.OPERATOR;
    writer.run(
        "replace into attempts values (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        task.getDagId(),
        task.getRunId(),
        task.getTaskId(),
        task.getAttempt(),
        task.getStartDate(),
        task.getEndDate(),
        wasStopped ? TaskState.CANCELLED : task.getState(),
        task.getCause(),
        task.getWorker(),
        wasStopped ? null : task.getError(),
        task.getOutputs().isEmpty() ? "{}" : Json.write(new TreeMap<>(task.getOutputs())));
  }

  private void writeRepair(Event event, String runId, @Nullable String taskId, Enum<?> state)
      throws SQLException {
    writer.run(
        "replace into repairs values (?, ?, ?, ?, ?, ?)",
        event.dagId(),
        runId,
        event.sequence(),
        taskId,
        state,
        event.occurredAt());
  }
}
