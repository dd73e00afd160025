package dev.belfry.console.store;

import static java.util.Objects.requireNonNull;

import dev.belfry.client.Ownership;
import dev.belfry.client.history.PublishedDag;
import dev.belfry.events.DagChanged;
import dev.belfry.model.Dag;
import dev.belfry.protocol.DagDefinition;
import dev.belfry.protocol.InForce;
import dev.belfry.protocol.StoredVersion;
import dev.belfry.schemas.Json;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The rows of DAGs and their versions, from their events and from the definitions topic. */
record DagRows(Writer writer, Definitions definitions) {
  void changed(DagChanged change) throws SQLException {
    String dagId = change.getDagId();
    writer.run("insert or ignore into dags (dag_id) values (?)", dagId);
    switch (change.getChange()) {
      case PUBLISHED -> published(change, requireNonNull(change.getDagVersion()));
      case REJECTED -> rejected(change);
      case DELETED ->
          writer.run("update dags set errors = null, conflict = null where dag_id = ?", dagId);
      default -> {}
    }
  }

  private void rejected(DagChanged change) throws SQLException {
    String dagId = change.getDagId();
    List<String> errors = change.getErrors();
    if (errors.size() == 1 && new Ownership(dagId, change.getSource()).isObjection(errors.get(0))) {
      writer.run(
          "update dags set conflict = ?, conflict_at = ?, conflict_source = ? where dag_id = ?",
          errors.get(0),
          change.getOccurredAt(),
          change.getSource(),
          dagId);
    } else {
      writer.run(
          "update dags set errors = ?, rejected_at = ? where dag_id = ?",
          Json.write(errors),
          change.getOccurredAt(),
          dagId);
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
    writer.run(
        "update dags set errors = null, conflict = iif(conflict_source = ?, conflict, null) where dag_id = ?",
        change.getSource(),
        dagId);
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
          insert into dags (dag_id, dag_version, published, paused, source, used_through, search) values (?1, ?2, 1, ?3, ?4, ?5, lower(?1)) on conflict do update
          set dag_version = max(coalesce(dag_version, 0), ?2), published = 1, paused = ?3, source = ?4, used_through = ?5""",
          dagId,
          inForce.getDagVersion(),
          inForce.getPaused(),
          inForce.getSource(),
          inForce.getUsedThrough());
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
}
