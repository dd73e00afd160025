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
import dev.belfry.protocol.DagStatus;
import dev.belfry.protocol.LogChunk;
import dev.belfry.protocol.RunStatus;
import dev.belfry.protocol.Status;
import dev.belfry.protocol.Wait;
import dev.belfry.schemas.Event;
import dev.belfry.schemas.Json;
import dev.belfry.schemas.Wrappers;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import org.apache.avro.specific.SpecificRecord;
import org.apache.avro.specific.SpecificRecordBase;
import org.jspecify.annotations.Nullable;

/**
 * Turns each record into rows. Each table follows one topic, so the order between topics does not
 * matter.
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
    writer.run(
        "insert into dags (dag_id, paused) values (?, ?) on conflict do update set paused = excluded.paused",
        dagId,
        change.getPaused());
    switch (change.getChange()) {
      case PUBLISHED ->
          published(
              change, requireNonNull(change.getDagVersion()), requireNonNull(change.getDocument()));
      case REJECTED ->
          writer.run(
              "update dags set errors = ?, rejected_at = ? where dag_id = ?",
              Json.write(change.getErrors()),
              change.getOccurredAt(),
              dagId);
      case DELETED ->
          writer.run("update dags set published = 0, errors = null where dag_id = ?", dagId);
      default -> {}
    }
  }

  private void published(DagChanged change, int version, String document) throws SQLException {
    Optional<Definition> definition = definitions.of(change.getDagId(), version, () -> document);
    Optional<Dag> dag = definition.map(Definition::dag);
    String description = dag.map(found -> found.about().description()).orElse(null);
    String search =
        String.join(
                " ",
                change.getDagId(),
                Objects.toString(change.getOwner(), ""),
                String.join(" ", change.getTags()),
                Objects.toString(description, ""))
            .toLowerCase(Locale.ROOT);
    writer.run(
        "insert or ignore into versions values (?, ?, ?, ?)",
        change.getDagId(),
        version,
        change.getOccurredAt(),
        document);
    writer.run(
        "update dags set dag_version = ?, published = 1, description = ?, owner = ?, tags = ?, schedule = ?, timezone = ?, search = ?, errors = null where dag_id = ?",
        version,
        description,
        change.getOwner(),
        Json.write(change.getTags()),
        definition
            .filter(found -> found.outdated().isEmpty() || found.schedule() != null)
            .map(found -> ScheduleWords.of(found.dag().scheduling()))
            .orElse(null),
        change.getTimezone(),
        search,
        change.getDagId());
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
