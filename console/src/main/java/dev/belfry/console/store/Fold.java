package dev.belfry.console.store;

import static java.util.Objects.requireNonNull;

import dev.belfry.client.Topic;
import dev.belfry.client.Wrappers;
import dev.belfry.events.CallbackFinished;
import dev.belfry.events.DagChanged;
import dev.belfry.events.DagRunStateChanged;
import dev.belfry.events.IntervalsSkipped;
import dev.belfry.events.OverrunWarning;
import dev.belfry.events.RunType;
import dev.belfry.events.SlaKind;
import dev.belfry.events.SlaMissed;
import dev.belfry.events.TaskStateChanged;
import dev.belfry.protocol.AttemptId;
import dev.belfry.protocol.Awaited;
import dev.belfry.protocol.DagDefinition;
import dev.belfry.protocol.DagStatus;
import dev.belfry.protocol.DeadLetter;
import dev.belfry.protocol.LogChunk;
import dev.belfry.protocol.RunStatus;
import dev.belfry.protocol.Status;
import dev.belfry.protocol.Wait;
import dev.belfry.schemas.Event;
import dev.belfry.schemas.Json;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import org.apache.avro.specific.SpecificRecord;
import org.apache.avro.specific.SpecificRecordBase;
import org.jspecify.annotations.Nullable;

/**
 * Turns each record into rows. The order between topics does not matter: each column follows one
 * topic, or only ever moves to a later version.
 */
final class Fold {
  private final Writer writer;
  private final DagRows dags;
  private final Progress progress;
  private final EventPacks packs;

  Fold(Writer writer, Definitions definitions) throws SQLException {
    this.writer = writer;
    this.dags = new DagRows(writer, definitions);
    this.progress = new Progress(writer);
    this.packs = new EventPacks(writer);
  }

  /**
   * Takes one record.
   *
   * @param value null for a tombstone
   * @param avro the value as its topic has it
   */
  void apply(
      Topic topic,
      String key,
      @Nullable SpecificRecordBase value,
      byte @Nullable [] avro,
      long writtenAt)
      throws SQLException {
    if (topic == Topic.STATUS) {
      status(key, (Status) value, avro);
    } else if (topic == Topic.DEFINITIONS) {
      dags.definition(key, (DagDefinition) value);
    } else if (value instanceof LogChunk chunk) {
      log(chunk, writtenAt);
    } else if (value != null) {
      event(new Event(value), requireNonNull(avro));
    }
  }

  /** To be called before each commit. */
  void flush() throws SQLException {
    progress.flush();
    packs.flush();
  }

  private void event(Event event, byte[] avro) throws SQLException {
    SpecificRecordBase record = event.record();
    boolean isSignal =
        record instanceof SlaMissed
            || record instanceof OverrunWarning
            || record instanceof CallbackFinished;
    EventPacks.Address address = packs.add(avro, event.occurredAt());
    writer.run(
        "insert or ignore into events values (?, ?, ?, ?, ?, ?, ?)",
        event.dagId(),
        event.sequence(),
        EventKind.of(event).number(),
        isSignal ? record.get("run_id") : null,
        event.occurredAt(),
        address.pack(),
        address.start());
    if (record instanceof TaskStateChanged task) {
      progress.task(task);
    } else if (record instanceof DagRunStateChanged run) {
      progress.run(run);
    } else if (record instanceof DagChanged change) {
      dags.changed(change);
    } else if (record instanceof SlaMissed miss) {
      miss(miss);
    } else if (record instanceof IntervalsSkipped skip) {
      writer.run(
          "replace into skips values (?, ?, ?, ?, ?, ?)",
          skip.getDagId(),
          skip.getFirstSkipped(),
          skip.getLastSkipped(),
          skip.getSkippedCount(),
          skip.getCause(),
          skip.getOccurredAt());
    }
  }

  private void miss(SlaMissed miss) throws SQLException {
    boolean hasSlot =
        miss.getRunType() == RunType.SCHEDULED || miss.getRunType() == RunType.BACKFILL;
    boolean isOfTask = miss.getTaskId() != null;
    writer.run(
        """
        insert into late values (?, ?, ?, ?, ?, ?, ?, ?, ?) on conflict do update set
          run_id = coalesce(excluded.run_id, run_id), sla = sla or excluded.sla, deadline = deadline or excluded.deadline, task = task or excluded.task,
          occurred_at = excluded.occurred_at, sequence = excluded.sequence""",
        miss.getDagId(),
        miss.getLogicalDate(),
        hasSlot ? "" : miss.getRunId(),
        miss.getRunId(),
        miss.getKind() == SlaKind.RUN,
        miss.getKind() == SlaKind.DEADLINE && !isOfTask,
        isOfTask,
        miss.getOccurredAt(),
        miss.getSequence());
    if (isOfTask) {
      writer.run(
          "replace into task_misses values (?, ?, ?, ?, ?)",
          miss.getDagId(),
          miss.getRunId(),
          miss.getTaskId(),
          miss.getDueAt(),
          miss.getKind() == SlaKind.TASK ? "SLA" : "deadline");
    }
  }

  private void status(String key, @Nullable Status status, byte @Nullable [] avro)
      throws SQLException {
    SpecificRecord body = status == null ? null : Wrappers.bodyOf(status);
    if (status == null || body == null) {
      writer.run("delete from statuses where key = ?", key);
      return;
    }
    RunStatus run = status.getRun();
    DagStatus dag = status.getDag();
    List<Wait> waits = Waits.of(status);
    List<String> queues =
        waits.stream()
            .map(Wait::getAwaited)
            .filter(Objects::nonNull)
            .map(Awaited::getQueue)
            .filter(Objects::nonNull)
            .distinct()
            .toList();
    Instant since =
        body instanceof DeadLetter letter
            ? letter.getDiedAt()
            : run == null ? null : run.getStartDate();
    writer.run(
        "replace into statuses values (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        key,
        body.getSchema().getName(),
        status.getOwner(),
        run == null ? null : run.getRunId(),
        since == null ? Instant.EPOCH : since,
        run == null ? 0 : run.getDagVersion(),
        run == null ? 0 : run.getCreatedAfter(),
        waits.stream().anyMatch(Wait::getBlocked),
        run != null && run.getAtRisk() && !run.getLate(),
        run != null && run.getLongRunning(),
        dag != null && dag.getRejected(),
        queues.isEmpty() ? null : Json.write(queues),
        avro);
  }

  private void log(LogChunk chunk, long writtenAt) throws SQLException {
    AttemptId id = chunk.getAttempt();
    writer.run(
        """
        insert into logs select ?1, ?2, ?3, ?4, coalesce(max(finish), 0) + ?5, ?5, ?6, ?7, ?8, ?9
        from logs where dag_id = ?1 and run_id = ?2 and task_id = ?3 and attempt = ?4""",
        id.getDagId(),
        id.getRunId(),
        id.getTaskId(),
        id.getAttempt(),
        chunk.getText().length(),
        chunk.getIndex() == 0,
        writtenAt,
        chunk.getAction(),
        chunk.getText());
  }
}
