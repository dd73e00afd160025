package dev.belfry.console.query;

import dev.belfry.console.store.Database;
import dev.belfry.schemas.Cluster;
import dev.belfry.schemas.Event;
import dev.belfry.schemas.Topic;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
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
    List<Conditions> parts = conditions(filter);
    String order =
        filter.dagId() == null
            ? " order by occurred_at desc, dag_id desc, sequence desc"
            : " order by sequence desc";
    return page.of(
            database.list(
                Stored.class,
                union("type, avro, occurred_at, dag_id, sequence", parts) + order + page.sql(),
                arguments(parts)))
        .map(this::decode);
  }

  long count(Filter filter) {
    List<Conditions> parts = conditions(filter);
    return database.count(union("1", parts), arguments(parts));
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

  /** Each index goes by type, and SQLite merges the types as it reads. That saves two indexes. */
  private static String union(String columns, List<Conditions> parts) {
    return parts.stream()
        .map(where -> "select " + columns + " from events" + where.sql())
        .collect(Collectors.joining(" union all "));
  }

  private static Object[] arguments(List<Conditions> parts) {
    return parts.stream().flatMap(where -> Arrays.stream(where.arguments())).toArray();
  }

  private static List<Conditions> conditions(Filter filter) {
    List<Topic> topics = filter.topic() == null ? Topic.events() : List.of(filter.topic());
    return topics.stream().map(topic -> conditions(filter, topic)).toList();
  }

  private static Conditions conditions(Filter filter, Topic topic) {
    // With a DAG its own index is the narrow one, and the plus keeps SQLite off the index of times.
    String time = filter.dagId() == null ? "occurred_at" : "+occurred_at";
    return new Conditions()
        .and("dag_id = ?", filter.dagId())
        .and("type = ?", topic.type().getSimpleName())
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
