package dev.belfry.console.query;

import dev.belfry.client.Topic;
import dev.belfry.console.store.Database;
import dev.belfry.console.store.EventKind;
import dev.belfry.console.store.EventPacks;
import dev.belfry.schemas.Event;
import dev.belfry.schemas.Json;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Events, as their topics have them. */
public record EventQueries(Database database, Decoder decoder) {
  private static final int MAX_SIGNALS = 200;

  /** SQLite's name for the primary key. */
  private static final String BY_DAG = "sqlite_autoindex_events_1";

  private static final String BY_TIME = "events_by_time";

  public record Filter(
      DagChoice dags,
      @Nullable Topic topic,
      @Nullable String state,
      @Nullable Instant since,
      @Nullable Instant until) {}

  record Stored(int kind, long pack, int start) {
    EventPacks.Address address() {
      return new EventPacks.Address(pack, start);
    }
  }

  /** Newest first. */
  public Page<Event> search(Filter filter, Page.Request page) {
    // The events of several DAGs are sorted if they are few, and else picked from all as those go
    // by.
    Keyset keyset =
        keyset(filter, filter.dags().dagId() != null || isNarrowerByDag(filter) ? BY_DAG : BY_TIME);
    Integer total = keyset.count(Page.MAX_COUNTED);
    if (total == null && filter.dags().part() != null) {
      keyset = keyset(filter, BY_TIME);
    }
    Page<Stored> found =
        keyset.page(
            page,
            total,
            Stored.class,
            "select value ->> 0 kind, value ->> 1 pack, value ->> 2 start from json_each(?) wanted");
    return found.with(decode(found.items()));
  }

  /** A run's last misses, warnings and callbacks, oldest first. */
  public List<Event> signals(String dagId, String runId) {
    return decode(
        database.list(
            Stored.class,
            "select kind, pack, start from (select * from events indexed by signals_by_run where dag_id = ? and run_id = ? order by sequence desc limit ?) order by sequence",
            dagId,
            runId,
            MAX_SIGNALS));
  }

  Optional<Event> miss(String dagId, long sequence) {
    return decode(
            database.list(
                Stored.class,
                "select kind, pack, start from events where dag_id = ? and kind = ? and sequence = ?",
                dagId,
                EventKind.of(Topic.SLA_EVENTS, null).number(),
                sequence))
        .stream()
        .findFirst();
  }

  private boolean isNarrowerByDag(Filter filter) {
    var ofAll =
        new Filter(DagChoice.ALL, filter.topic(), filter.state(), filter.since(), filter.until());
    return filter.dags().part() != null
        && keyset(ofAll, BY_TIME).count(10 * Page.MAX_COUNTED) == null;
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
    boolean isSorted = filter.dags().part() != null && index.equals(BY_DAG);
    List<Selection> parts =
        isSorted
            ? List.of(rows.and("kind in (select value from json_each(?))", Json.write(kinds)))
            : kinds.stream().map(kind -> rows.and("kind = ?", kind)).toList();
    return new Keyset(
        database,
        parts,
        "json_array(kind, pack, start)",
        filter.dags().dagId() == null
            ? List.of("occurred_at", "dag_id", "sequence")
            : List.of("sequence"),
        true);
  }

  private List<Event> decode(List<Stored> rows) {
    List<byte[]> avro = EventPacks.read(database, rows.stream().map(Stored::address).toList());
    return IntStream.range(0, rows.size())
        .mapToObj(
            index ->
                decoder.decode(
                    EventKind.ALL.get(rows.get(index).kind()).topic().type(), avro.get(index)))
        .map(Event::new)
        .toList();
  }
}
