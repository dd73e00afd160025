package dev.belfry.console;

import static java.util.stream.Collectors.joining;

import dev.belfry.client.Obstacle;
import dev.belfry.console.api.Api;
import dev.belfry.console.api.Guard;
import dev.belfry.console.api.Sender;
import dev.belfry.console.pages.ActionPages;
import dev.belfry.console.pages.Pages;
import dev.belfry.console.pages.Renderer;
import dev.belfry.console.query.NotFound;
import dev.belfry.console.query.Queries;
import dev.belfry.schemas.BelfryException;
import dev.belfry.text.InvalidValue;
import io.javalin.Javalin;
import io.javalin.http.Context;
import io.javalin.http.HttpResponseException;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.common.KafkaException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The web server: who is let in, the API, the pages, and what a failure looks like. It knows
 * nothing of Kafka.
 */
public final class Site {
  private static final Logger LOG = LoggerFactory.getLogger(Site.class);

  private Site() {}

  /** Returns a server that has not been started. */
  public static Javalin of(Guard guard, Queries queries, Sender sender) {
    var renderer = new Renderer(guard, queries.vitals());
    return Javalin.create(
        config -> {
          config.startup.showJavalinBanner = false;
          config.startup.showOldJavalinVersionWarning = false;
          config.routes.get("/healthz", context -> context.result("ok"));
          config.routes.get(
              "/readyz", context -> readiness(context, queries.vitals().percentRead().getAsInt()));
          guard.protect(config.routes);
          new Api(queries, sender).addTo(config.routes);
          new Pages(queries, renderer).addTo(config.routes);
          new ActionPages(queries, sender, renderer).addTo(config.routes);
          config.routes.exception(
              HttpResponseException.class,
              (failure, context) ->
                  fail(context, failure.getStatus(), BelfryException.describe(failure), renderer));
          config.routes.exception(
              Exception.class, (failure, context) -> explain(failure, context, renderer));
        });
  }

  private static void readiness(Context context, int percentRead) {
    List<String> obstacles = List.copyOf(Obstacle.reasons());
    context
        .status(percentRead == 100 && obstacles.isEmpty() ? 200 : 503)
        .result(
            Stream.concat(Stream.of(percentRead + "% of the history is read"), obstacles.stream())
                .collect(joining("\n")));
  }

  private static void explain(Exception failure, Context context, Renderer renderer) {
    if (failure instanceof BelfryException || failure instanceof KafkaException) {
      fail(
          context,
          failure instanceof NotFound ? 404 : failure instanceof InvalidValue ? 400 : 503,
          BelfryException.describe(failure),
          renderer);
    } else {
      LOG.error("The console failed on {}", context.path(), failure);
      fail(context, 500, "the console failed; its log says why", renderer);
    }
  }

  private static void fail(Context context, int status, String message, Renderer renderer) {
    context.status(status);
    if (context.path().startsWith("/api/")) {
      Api.respond(context, Map.of("message", message));
    } else {
      renderer.failure(context, message);
    }
  }
}
