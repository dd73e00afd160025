package dev.belfry.embedded;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.belfry.client.Cluster;
import dev.belfry.client.Threads;
import dev.belfry.schemas.BelfryException;
import dev.belfry.schemas.Json;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.URLDecoder;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executors;
import org.jspecify.annotations.Nullable;

/** Serves the registry's API on loopback, behind basic authentication. */
public final class EmbeddedRegistry implements AutoCloseable {
  private static final int MAX_BODY_BYTES = 500_000;

  static {
    // Without it each answer waits 40 ms for an acknowledgement.
    System.setProperty("sun.net.httpserver.nodelay", "true");
  }

  private final SchemaStore store;
  private final RegistryApi api;
  private final byte[] authorization;
  private final HttpServer server;

  /**
   * @param login the user and the password, joined by a colon
   */
  public EmbeddedRegistry(Cluster cluster, int port, String login) {
    this.store = new SchemaStore(cluster);
    this.api = new RegistryApi(store);
    this.authorization =
        ("Basic " + Base64.getEncoder().encodeToString(login.getBytes(UTF_8))).getBytes(UTF_8);
    try {
      server = HttpServer.create(new InetSocketAddress(EmbeddedKafka.LOOPBACK, port), 0);
    } catch (IOException e) {
      store.close();
      throw new BelfryException(
          "the schema registry cannot listen on port " + port + ": " + e.getMessage(), e);
    }
    server.createContext("/", this::handle);
    server.setExecutor(Executors.newCachedThreadPool(Threads.named("registry")));
    server.start();
  }

  private void handle(HttpExchange exchange) throws IOException {
    try (exchange) {
      try {
        respond(exchange, 200, answer(exchange));
      } catch (RegistryError e) {
        respond(
            exchange,
            e.status(),
            Map.of("error_code", e.code, "message", BelfryException.describe(e)));
      } catch (BelfryException e) {
        respond(exchange, 500, Map.of("error_code", 50001, "message", BelfryException.describe(e)));
      }
    }
  }

  private Object answer(HttpExchange exchange) throws IOException {
    byte[] body = exchange.getRequestBody().readNBytes(MAX_BODY_BYTES + 1);
    if (!MessageDigest.isEqual(
        authorization,
        requireNonNullElse(exchange.getRequestHeaders().getFirst("Authorization"), "")
            .getBytes(UTF_8))) {
      throw new RegistryError(
          401, "The credentials are basic.auth.user.info in client.properties.");
    }
    if (body.length > MAX_BODY_BYTES) {
      throw new RegistryError(
          42209, "The request is over the limit of " + MAX_BODY_BYTES + " bytes.");
    }
    URI uri = exchange.getRequestURI();
    List<String> segments =
        Arrays.stream(uri.getRawPath().split("/"))
            .filter(segment -> !segment.isEmpty())
            .map(segment -> URLDecoder.decode(segment.replace("+", "%2B"), UTF_8))
            .toList();
    return api.answer(
        exchange.getRequestMethod(),
        segments,
        parse(body),
        new RegistryQuery(requireNonNullElse(uri.getRawQuery(), "")));
  }

  private static Map<String, @Nullable Object> parse(byte[] body) {
    try {
      return body.length == 0 ? Map.of() : Json.readObject(new String(body, UTF_8));
    } catch (BelfryException e) {
      throw new RegistryError(400, BelfryException.describe(e));
    }
  }

  private static void respond(HttpExchange exchange, int status, Object json) throws IOException {
    byte[] bytes = Json.write(json).getBytes(UTF_8);
    exchange.getResponseHeaders().set("Content-Type", "application/vnd.schemaregistry.v1+json");
    exchange.sendResponseHeaders(status, bytes.length);
    exchange.getResponseBody().write(bytes);
  }

  @Override
  public void close() {
    server.stop(0);
    store.close();
  }
}
