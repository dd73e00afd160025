package dev.belfry.console.query;

import dev.belfry.client.Topic;
import dev.belfry.console.store.Database;
import dev.belfry.console.store.EventKind;
import dev.belfry.schemas.Event;
import dev.belfry.schemas.Json;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Events, as their topics have them. */
public record EventQueries(Database database, Decoder decoder) {
  private static final int MAX_SIGNALS = 200;

  public record Filter(
      DagChoice dags,
      @Nullable Topic topic,
      @Nullable String state,
      @Nullable Instant since,
      @Nullable Instant until) {}

  record Stored(int kind, ByteBuffer avro) {}

  /** Newest first. */
  public Page<Event> search(Filter filter, Page.Request page) {
    // The events of several DAGs are sorted if they are few, and else picked from all as those go
    // by.
    Keyset keyset =
        keyset(
            filter,
            filter.dags().dagId() != null || isNarrowerByDag(filter)
                ? "events_by_dag"
                : "events_by_time");
    Integer total = keyset.count(Page.MAX_COUNTED);
    if (total == null && filter.dags().part() != null) {
      keyset = keyset(filter, "events_by_time");
    }
    return keyset
        .page(
            page,
            total,
            Stored.class,
            "select kind, avro from json_each(?) wanted cross join events on events.rowid = value")
        .map(this::decode);
  }

  /** A run's last misses, warnings and callbacks, oldest first. */
  public List<Event> signals(String dagId, String runId) {
    return database
        .list(
            Stored.class,
            "select kind, avro from (select * from events indexed by signals_by_run where dag_id = ? and run_id = ? order by sequence desc limit ?) order by sequence",
            dagId,
            runId,
            MAX_SIGNALS)
        .stream()
        .map(this::decode)
        .toList();
  }

  Optional<Event> miss(String dagId, long sequence) {
    return database
        .first(
            Stored.class,
            "select kind, avro from events where dag_id = ? and kind = ? and sequence = ?",
            dagId,
            EventKind.of(Topic.SLA_EVENTS, null).number(),
            sequence)
        .map(this::decode);
  }

  private boolean isNarrowerByDag(Filter filter) {
    var ofAll =
        new Filter(DagChoice.ALL, filter.topic(), filter.state(), filter.since(), filter.until());
    return filter.dags().part() != null
        && keyset(ofAll, "events_by_time").count(10 * Page.MAX_COUNTED) == null;
  }

  private Keyset keyset(Filter filter, String index) {
    Selection rows =
        filter
            .dags()
            .narrow(Selection.of("events indexed by " + index), "dag_id")
            .and("occurred_at >= ?", filter.since())
            .and("occurred_at <= ?", filter.until());
    List<Integer> kinds =
        EventKind.ALL.stream()
            .filter(
                kind ->
                    (filter.topic() == null || filter.topic() == kind.topic())
                        && (filter.state() == null || filter.state().equals(kind.state())))
            .map(EventKind::number)
            .toList();
    boolean isSorted = filter.dags().part() != null && index.equals("events_by_dag");
    List<Selection> parts =
        isSorted
            ? List.of(rows.and("kind in (select value from json_each(?))", Json.write(kinds)))
            : kinds.stream().map(kind -> rows.and("kind = ?", kind)).toList();
    return new Keyset(
        database,
        parts,
        "rowid",
        filter.dags().dagId() == null
            ? List.of("occurred_at", "dag_id", "sequence")
            : List.of("sequence"),
        true);
  }

  private Event decode(Stored stored) {
    return new Event(
        decoder.decode(EventKind.ALL.get(stored.kind()).topic().type(), stored.avro().array()));
  }
}
