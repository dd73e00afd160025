package dev.belfry.console.query;

import dev.belfry.console.store.Database;
import dev.belfry.console.store.Definitions;
import java.time.Clock;
import java.time.Duration;
import java.util.function.IntSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** All that the API and the pages can ask. */
public record Queries(
    Database database,
    Clock clock,
    DagQueries dags,
    RunQueries runs,
    TaskQueries tasks,
    LogQueries logs,
    EventQueries events,
    StatusQueries statuses,
    WaitQueries waits,
    Attention attention,
    Vitals vitals) {
  /**
   * What the database does not hold.
   *
   * @param schedulers how many are running, or null while Kafka does not answer
   */
  public record Outside(
      Clock clock,
      Decoder decoder,
      Duration logRetention,
      Supplier<@Nullable Integer> schedulers,
      IntSupplier percentRead,
      Supplier<FolderReport> folder) {}

  public static Queries on(Database database, Definitions definitions, Outside outside) {
    Clock clock = outside.clock();
    var dags = new DagQueries(database, definitions, clock);
    var runs = new RunQueries(database, clock);
    var tasks = new TaskQueries(database, dags);
    var events = new EventQueries(database, outside.decoder());
    var statuses = new StatusQueries(database, outside.decoder(), clock);
    return new Queries(
        database,
        clock,
        dags,
        runs,
        tasks,
        new LogQueries(database, clock, outside.logRetention()),
        events,
        statuses,
        new WaitQueries(database, statuses, runs, tasks),
        new Attention(
            database,
            clock,
            new TroubleWords(clock, dags, runs, tasks, events, statuses),
            outside.folder()),
        new Vitals(outside.schedulers(), outside.percentRead(), statuses));
  }
}
