package dev.belfry.console.query;

import dev.belfry.console.store.Database;
import dev.belfry.console.store.Definitions;
import dev.belfry.console.store.Projector;
import dev.belfry.schemas.Cluster;
import java.time.Duration;

/** All that the API and the pages can ask. */
public record Queries(
    DagQueries dags,
    RunQueries runs,
    EventQueries events,
    StatusQueries statuses,
    Attention attention,
    Vitals vitals) {
  public static Queries on(
      Cluster cluster,
      Database database,
      Definitions definitions,
      Projector projector,
      Duration logRetention) {
    var dags = new DagQueries(database, definitions);
    var events = new EventQueries(database, cluster);
    var statuses = new StatusQueries(database, cluster);
    return new Queries(
        dags,
        new RunQueries(database, dags, logRetention),
        events,
        statuses,
        new Attention(database, events, statuses),
        new Vitals(cluster, statuses, projector));
  }
}
