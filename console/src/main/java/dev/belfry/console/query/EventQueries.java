package dev.belfry.console.query;

import dev.belfry.console.store.Database;
import dev.belfry.schemas.Cluster;
import dev.belfry.schemas.Event;
import dev.belfry.schemas.Topic;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Events, which the read model keeps as the bytes that Kafka has. */
public record EventQueries(Database database, Cluster cluster) {
  private static final int MOST_SIGNALS = 200;

  public record Filter(
      @Nullable String dagId,
      @Nullable Topic topic,
      @Nullable Instant since,
      @Nullable Instant until) {}

  record Stored(String type, ByteBuffer avro) {}

  /** Newest first. */
  public Page<Event> search(Filter filter, Page.Request page) {
    Conditions where = conditions(filter);
    String order =
        filter.dagId() == null
            ? " order by occurred_at desc, dag_id desc, sequence desc"
            : " order by sequence desc";
    return page.of(
            database.list(
                Stored.class,
                "select type, avro from events" + where.sql() + order + page.sql(),
                where.arguments()))
        .map(this::decode);
  }

  long count(Filter filter) {
    return database.count(
        "select 1 from events" + conditions(filter).sql(), conditions(filter).arguments());
  }

  /** A run's misses, warnings and callbacks, oldest first. */
  public List<Event> signals(String dagId, String runId) {
    return database
        .list(
            Stored.class,
            """
        select type, avro from (select * from events indexed by signals_by_run where dag_id = ? and run_id = ? and type in ('SlaMissed', 'OverrunWarning', 'CallbackFinished')
        order by sequence desc limit ?) order by sequence""",
            dagId,
            runId,
            MOST_SIGNALS)
        .stream()
        .map(this::decode)
        .toList();
  }

  private static Conditions conditions(Filter filter) {
    // With a DAG its own index is the narrow one, and the plus keeps SQLite off the index of times.
    String time = filter.dagId() == null ? "occurred_at" : "+occurred_at";
    return new Conditions()
        .and("dag_id = ?", filter.dagId())
        .and("type = ?", filter.topic() == null ? null : filter.topic().type().getSimpleName())
        .and(time + " >= ?", filter.since())
        .and(time + " <= ?", filter.until());
  }

  private Event decode(Stored stored) {
    return new Event(
        cluster
            .wire()
            .decode(Topic.ofEventType(stored.type()).type(), null, stored.avro().array()));
  }
}
