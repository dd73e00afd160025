package dev.belfry.console;

import static java.util.stream.Collectors.joining;

import dev.belfry.console.api.Api;
import dev.belfry.console.api.Guard;
import dev.belfry.console.api.Sender;
import dev.belfry.console.pages.ActionPages;
import dev.belfry.console.pages.Pages;
import dev.belfry.console.pages.Renderer;
import dev.belfry.console.query.NotFound;
import dev.belfry.console.query.Queries;
import dev.belfry.console.store.Database;
import dev.belfry.console.store.Definitions;
import dev.belfry.console.store.Projector;
import dev.belfry.model.Plugins;
import dev.belfry.schemas.BelfryException;
import dev.belfry.schemas.Cluster;
import dev.belfry.schemas.Obstacle;
import dev.belfry.schemas.Role;
import dev.belfry.schemas.Threads;
import dev.belfry.schemas.TopicSetup;
import dev.belfry.text.InvalidValue;
import io.javalin.Javalin;
import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import io.javalin.http.HttpResponseException;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.apache.kafka.common.KafkaException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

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

  private static final Logger LOG = LoggerFactory.getLogger(Console.class);

  private final Projector projector;
  private final Queries queries;
  private final Sender sender;
  private final Javalin server;
  private final CompletableFuture<Void> ended = new CompletableFuture<>();

  /**
   * @param isMachineNeeded whether more urgent work in this process is behind
   */
  public Console(Cluster cluster, Options options, BooleanSupplier isMachineNeeded) {
    var guard = new Guard(options.url(), options.token(), options.viewerToken());
    var database = new Database(options.database());
    var definitions = new Definitions(options.plugins());
    projector = new Projector(cluster, database, definitions, options.retention(), isMachineNeeded);
    queries =
        Queries.on(cluster, database, definitions, projector, options.retention().logRetention());
    sender = new Sender(cluster);
    Threads.failWithAny(ended, List.of(projector.ended()));
    var renderer = new Renderer(guard, projector::percentRead);
    server =
        Javalin.create(
            config -> {
              config.startup.showJavalinBanner = false;
              config.startup.showOldJavalinVersionWarning = false;
              config.routes.get("/healthz", context -> context.result("ok"));
              config.routes.get(
                  "/readyz",
                  context ->
                      context
                          .status(
                              projector.percentRead() == 100 && Obstacle.reasons().isEmpty()
                                  ? 200
                                  : 503)
                          .result(
                              Stream.concat(
                                      Stream.of(
                                          projector.percentRead() + "% of the history is read"),
                                      Obstacle.reasons().stream())
                                  .collect(joining("\n"))));
              guard.protect(config.routes);
              new Api(queries, sender).addTo(config.routes);
              new Pages(queries, renderer).addTo(config.routes);
              new ActionPages(queries, sender, renderer).addTo(config.routes);
              explainFailures(config.routes, renderer);
            });
    try {
      server.start(options.host(), options.port());
    } catch (RuntimeException e) {
      close();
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

  private static void explainFailures(RoutesConfig routes, Renderer renderer) {
    routes.exception(
        HttpResponseException.class,
        (failure, context) ->
            fail(context, failure.getStatus(), BelfryException.describe(failure), renderer));
    routes.exception(
        Exception.class,
        (failure, context) -> {
          int status =
              failure instanceof NotFound
                  ? 404
                  : failure instanceof InvalidValue
                      ? 400
                      : failure instanceof BelfryException || failure instanceof KafkaException
                          ? 503
                          : 500;
          if (status == 500) {
            LOG.error("The console failed on {}", context.path(), failure);
          }
          fail(
              context,
              status,
              status == 500
                  ? "the console failed; its log says why"
                  : BelfryException.describe(failure),
              renderer);
        });
  }

  private static void fail(Context context, int status, String message, Renderer renderer) {
    context.status(status);
    if (context.path().startsWith("/api/")) {
      Api.respond(context, Map.of("message", message));
    } else {
      renderer.failure(context, message);
    }
  }

  /** The port that it listens on, which was chosen for it if it was given 0. */
  public int port() {
    return server.port();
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
    server.stop();
    sender.close();
    queries.vitals().close();
    projector.close();
    ended.complete(null);
  }
}
