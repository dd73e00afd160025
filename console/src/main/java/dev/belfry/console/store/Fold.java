package dev.belfry.console.store;

import static java.util.Objects.requireNonNull;

import dev.belfry.events.DagChanged;
import dev.belfry.events.DagRunStateChanged;
import dev.belfry.events.IntervalsSkipped;
import dev.belfry.events.SlaKind;
import dev.belfry.events.SlaMissed;
import dev.belfry.events.TaskStateChanged;
import dev.belfry.model.Dag;
import dev.belfry.protocol.AttemptId;
import dev.belfry.protocol.DagDefinition;
import dev.belfry.protocol.DagStatus;
import dev.belfry.protocol.InForce;
import dev.belfry.protocol.LogChunk;
import dev.belfry.protocol.RunStatus;
import dev.belfry.protocol.Status;
import dev.belfry.protocol.StoredVersion;
import dev.belfry.protocol.Wait;
import dev.belfry.schemas.Event;
import dev.belfry.schemas.Json;
import dev.belfry.schemas.Wrappers;
import dev.belfry.schemas.history.PublishedDag;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.apache.avro.specific.SpecificRecord;
import org.apache.avro.specific.SpecificRecordBase;
import org.jspecify.annotations.Nullable;

/**
 * Turns each record into rows. The order between topics does not matter: each column follows one
 * topic, or only ever moves to a later version.
 */
record Fold(Writer writer, Definitions definitions, Progress progress) {
  Fold(Writer writer, Definitions definitions) {
    this(writer, definitions, new Progress(writer));
  }

  /** To be called before each commit. */
  void flush() throws SQLException {
    progress.flush();
  }

  void event(Event event, byte[] avro) throws SQLException {
    SpecificRecordBase record = event.record();
    writer.run(
        "insert or ignore into events values (?, ?, ?, ?, ?, ?)",
        event.dagId(),
        event.sequence(),
        event.type(),
        record.hasField("run_id") ? record.get("run_id") : null,
        event.occurredAt(),
        avro);
    if (record instanceof TaskStateChanged task) {
      progress.task(task);
    } else if (record instanceof DagRunStateChanged run) {
      progress.run(run);
    } else if (record instanceof DagChanged change) {
      dag(change);
    } else if (record instanceof SlaMissed miss && miss.getKind() == SlaKind.RUN) {
      // The run's next event will say so too, but that may be hours away.
      progress.flush();
      writer.run(
          "update runs set sla_missed = 1 where dag_id = ? and run_id = ? and state = 'running' and start_date < ?",
          miss.getDagId(),
          miss.getRunId(),
          miss.getDueAt());
    } else if (record instanceof IntervalsSkipped skip) {
      writer.run(
          "replace into skips values (?, ?, ?, ?, ?)",
          skip.getDagId(),
          skip.getFirstSkipped(),
          skip.getLastSkipped(),
          skip.getSkippedCount(),
          skip.getCause());
    }
  }

  private void dag(DagChanged change) throws SQLException {
    String dagId = change.getDagId();
    writer.run("insert or ignore into dags (dag_id) values (?)", dagId);
    switch (change.getChange()) {
      case PUBLISHED -> published(change, requireNonNull(change.getDagVersion()));
      case REJECTED ->
          writer.run(
              "update dags set errors = ?, rejected_at = ? where dag_id = ?",
              Json.write(change.getErrors()),
              change.getOccurredAt(),
              dagId);
      case DELETED -> writer.run("update dags set errors = null where dag_id = ?", dagId);
      default -> {}
    }
  }

  /** This much is known of a DAG that was deleted so long ago that it has no definition left. */
  private void published(DagChanged change, int version) throws SQLException {
    String dagId = change.getDagId();
    writer.run(
        """
        insert into versions values (?, ?, ?, ?, null) on conflict do update
        set published_at = coalesce(published_at, excluded.published_at), document = coalesce(document, excluded.document)""",
        dagId,
        version,
        change.getOccurredAt(),
        change.getDocument());
    definitions.forget(dagId, version);
    writer.run("update dags set errors = null where dag_id = ?", dagId);
    writer.run(
        "update dags set dag_version = ?, owner = ?, tags = ?, timezone = ? where dag_id = ? and coalesce(dag_version, 0) < ?",
        version,
        change.getOwner(),
        Json.write(change.getTags()),
        change.getTimezone(),
        dagId,
        version);
  }

  /**
   * @param record null for a tombstone
   */
  void definition(String key, @Nullable DagDefinition record) throws SQLException {
    String dagId = key.substring(0, Math.max(0, key.lastIndexOf('/')));
    InForce inForce = record == null ? null : record.getInForce();
    if (inForce != null) {
      writer.run(
          """
          insert into dags (dag_id, dag_version, published, paused, source, search) values (?1, ?2, 1, ?3, ?4, lower(?1)) on conflict do update
          set dag_version = max(coalesce(dag_version, 0), ?2), published = 1, paused = ?3, source = ?4""",
          dagId,
          inForce.getDagVersion(),
          inForce.getPaused(),
          inForce.getSource());
    } else if (key.equals(PublishedDag.keyOf(dagId, 0))) {
      writer.run("update dags set published = 0 where dag_id = ?", dagId);
    } else if (record != null && record.getStored() != null) {
      stored(dagId, record.getDagVersion(), record.getStored());
    }
  }

  private void stored(String dagId, int version, StoredVersion stored) throws SQLException {
    writer.run(
        """
        insert into versions values (?, ?, null, ?, ?) on conflict do update
        set document = coalesce(document, excluded.document), stored = excluded.stored""",
        dagId,
        version,
        stored.getDocument(),
        stored.getDag());
    definitions.forget(dagId, version);
    Dag dag = Definitions.readable(stored.getDag()).orElse(null);
    if (dag != null) {
      Dag.About about = dag.about();
      String search =
          String.join(
              " ",
              dagId,
              Objects.toString(about.owner(), ""),
              String.join(" ", about.tags()),
              Objects.toString(about.description(), ""));
      writer.run("insert or ignore into dags (dag_id) values (?)", dagId);
      writer.run(
          """
          update dags set dag_version = ?, description = ?, owner = ?, tags = ?, schedule = ?, timezone = ?, search = ?
          where dag_id = ? and coalesce(dag_version, 0) <= ?""",
          version,
          about.description(),
          about.owner(),
          Json.write(about.tags()),
          ScheduleWords.of(dag.scheduling()),
          dag.scheduling().zone().getId(),
          search.toLowerCase(Locale.ROOT),
          dagId,
          version);
    }
  }

  void status(String key, @Nullable Status status, byte @Nullable [] avro) throws SQLException {
    SpecificRecord body = status == null ? null : Wrappers.bodyOf(status);
    if (body == null) {
      writer.run("delete from statuses where key = ?", key);
      return;
    }
    RunStatus run = body instanceof RunStatus found ? found : null;
    List<Wait> waits =
        run != null ? run.getWaits() : body instanceof DagStatus dag ? dag.getWaits() : List.of();
    writer.run(
        "replace into statuses values (?, ?, ?, ?, ?, ?, ?, ?)",
        key,
        body.getSchema().getName(),
        waits.stream().anyMatch(Wait::getBlocked),
        run != null && run.getLate(),
        run != null && run.getAtRisk() && !run.getLate(),
        run != null && run.getLongRunning(),
        body instanceof DagStatus dag && dag.getRejected(),
        avro);
  }

  void log(LogChunk chunk, long writtenAt) throws SQLException {
    AttemptId id = chunk.getAttempt();
    writer.run(
        "insert into logs values (?, ?, ?, ?, ?, ?, ?)",
        id.getDagId(),
        id.getRunId(),
        id.getTaskId(),
        id.getAttempt(),
        writtenAt,
        chunk.getText(),
        chunk.getAction());
  }
}
