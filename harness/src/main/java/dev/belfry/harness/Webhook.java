package dev.belfry.harness;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.sun.net.httpserver.HttpServer;
import dev.belfry.client.Threads;
import dev.belfry.schemas.Json;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/** A server on loopback that notes each request, and answers as a test says. */
public final class Webhook implements AutoCloseable {
  public record Call(
      String path, String key, Map<String, @Nullable Object> body, int status, Instant at) {}

  public final Queue<Call> calls = new ConcurrentLinkedQueue<>();
  public volatile ToIntFunction<String> answer = path -> 200;

  private final HttpServer server;
  private final ExecutorService threads = Executors.newCachedThreadPool(Threads.named("webhook"));

  public Webhook() throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 1000);
    server.createContext(
        "/",
        exchange -> {
          try (exchange) {
            Map<String, @Nullable Object> body =
                Json.readObject(new String(exchange.getRequestBody().readAllBytes(), UTF_8));
            int status = answer.applyAsInt(exchange.getRequestURI().getPath());
            calls.add(
                new Call(
                    exchange.getRequestURI().getPath(),
                    requireNonNullElse(
                        exchange.getRequestHeaders().getFirst("Idempotency-Key"), ""),
                    body,
                    status,
                    Instant.now()));
            exchange.sendResponseHeaders(status, -1);
          }
        });
    server.setExecutor(threads);
    server.start();
  }

  public String url() {
    return "http://127.0.0.1:" + server.getAddress().getPort();
  }

  public List<Call> at(String path) {
    return calls.stream().filter(call -> call.path().equals(path)).toList();
  }

  @Override
  public void close() {
    server.stop(0);
    threads.shutdownNow();
  }
}
