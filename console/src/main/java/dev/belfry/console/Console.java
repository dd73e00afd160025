package dev.belfry.console;

import static java.util.Objects.requireNonNull;

import dev.belfry.client.Cluster;
import dev.belfry.client.Role;
import dev.belfry.client.Threads;
import dev.belfry.client.TopicSetup;
import dev.belfry.console.api.Guard;
import dev.belfry.console.api.SignOuts;
import dev.belfry.console.query.FolderReport;
import dev.belfry.console.query.Queries;
import dev.belfry.console.store.Database;
import dev.belfry.console.store.Definitions;
import dev.belfry.console.store.Projector;
import dev.belfry.model.Plugins;
import dev.belfry.schemas.BelfryException;
import io.javalin.Javalin;
import java.net.URI;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One console process. */
public final class Console implements Role {
  /**
   * How to run.
   *
   * @param url the address by which people reach it
   * @param viewerToken lets its holder look and not touch
   */
  public record Options(
      String host,
      int port,
      URI url,
      String token,
      @Nullable String viewerToken,
      Path database,
      TopicSetup.Options retention,
      Plugins plugins) {}

  private final Options options;
  private final Projector projector;
  private final SchedulerCount schedulers;
  private final KafkaSender sender;
  private final Guard guard;
  private final Queries queries;
  private final CompletableFuture<Void> ended = new CompletableFuture<>();
  private volatile @Nullable Javalin server;

  public Console(Cluster cluster, Options options, Supplier<FolderReport> folder) {
    this.options = options;
    guard =
        new Guard(
            options.url(),
            options.token(),
            options.viewerToken(),
            new SignOuts(options.database().resolveSibling("console-sign-outs")));
    var database = new Database(options.database());
    var definitions = new Definitions(options.plugins());
    projector = new Projector(cluster, database, definitions, options.retention());
    schedulers = new SchedulerCount(cluster);
    sender = new KafkaSender(cluster);
    var outside =
        new Queries.Outside(
            Clock.systemUTC(),
            (type, avro) -> cluster.wire().decode(type, null, avro),
            options.retention().logRetention(),
            schedulers::get,
            projector::percentRead,
            folder);
    queries = Queries.on(database, definitions, outside);
  }

  @Override
  public void start() {
    Threads.failWithAny(ended, List.of(projector.start()));
    schedulers.start();
    // Javalin starts a thread as soon as it is created, so the constructor cannot do this.
    server = Site.of(guard, queries, sender);
    try {
      server.start(options.host(), options.port());
    } catch (RuntimeException e) {
      throw new BelfryException(
          "the console cannot listen on "
              + options.host()
              + ":"
              + options.port()
              + ": "
              + BelfryException.describe(e),
          e);
    }
  }

  /**
   * Once it has started, the port that it listens on, which was chosen for it if it was given 0.
   */
  public int port() {
    return requireNonNull(server).port();
  }

  @Override
  public CompletableFuture<Void> ready() {
    return projector.opened();
  }

  @Override
  public boolean isReady() {
    return Role.super.isReady() && projector.percentRead() == 100;
  }

  @Override
  public CompletableFuture<Void> ended() {
    return ended;
  }

  @Override
  public void close() {
    if (server != null) {
      server.stop();
    }
    sender.close();
    schedulers.close();
    projector.close();
    ended.complete(null);
  }
}
