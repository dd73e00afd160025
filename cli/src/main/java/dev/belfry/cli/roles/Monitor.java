package dev.belfry.cli.roles;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.belfry.client.Threads;
import dev.belfry.schemas.BelfryException;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.Metrics;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.core.instrument.binder.system.ProcessorMetrics;
import io.micrometer.core.instrument.binder.system.UptimeMetrics;
import io.micrometer.core.instrument.config.MeterFilter;
import io.micrometer.core.instrument.distribution.DistributionStatisticConfig;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.function.Supplier;
import java.util.stream.DoubleStream;

/**
 * Serves a process's health, readiness and Prometheus metrics. They name no DAG, and need no token.
 */
final class Monitor implements AutoCloseable {
  private static final double[] BUCKET_NANOS =
      DoubleStream.of(0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 15, 60, 300, 1800)
          .map(seconds -> seconds * 1e9)
          .toArray();

  private final PrometheusMeterRegistry meters =
      new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
  private final Supplier<List<String>> whyNotReady;
  private final HttpServer server;

  Monitor(InetSocketAddress address, String role, Supplier<List<String>> whyNotReady) {
    this.whyNotReady = whyNotReady;
    meters
        .config()
        .commonTags("role", role)
        .meterFilter(
            new MeterFilter() {
              @Override
              public DistributionStatisticConfig configure(
                  Meter.Id id, DistributionStatisticConfig usual) {
                return id.getType() == Meter.Type.TIMER
                    ? DistributionStatisticConfig.builder()
                        .serviceLevelObjectives(BUCKET_NANOS)
                        .build()
                        .merge(usual)
                    : usual;
              }
            });
    List.of(new JvmMemoryMetrics(), new ProcessorMetrics(), new UptimeMetrics())
        .forEach(binder -> binder.bindTo(meters));
    Gauge.builder("belfry.ready", () -> whyNotReady.get().isEmpty() ? 1 : 0).register(meters);
    Metrics.addRegistry(meters);
    try {
      server = HttpServer.create(address, 0);
    } catch (IOException e) {
      throw new BelfryException(
          "cannot serve metrics on "
              + address.getHostString()
              + ":"
              + address.getPort()
              + ": "
              + e.getMessage()
              + ". Give each process its own monitor.port",
          e);
    }
    server.createContext("/", this::handle);
    server.setExecutor(Executors.newCachedThreadPool(Threads.named("monitor")));
    server.start();
  }

  private void handle(HttpExchange exchange) throws IOException {
    try (exchange) {
      Map.Entry<Integer, String> answer =
          switch (exchange.getRequestURI().getPath()) {
            case "/healthz" -> Map.entry(200, "alive\n");
            case "/readyz" -> readiness();
            case "/metrics" -> Map.entry(200, meters.scrape());
            default -> Map.entry(404, "there are /healthz, /readyz and /metrics\n");
          };
      byte[] body = answer.getValue().getBytes(UTF_8);
      exchange.getResponseHeaders().set("Content-Type", "text/plain; version=0.0.4; charset=utf-8");
      exchange.sendResponseHeaders(answer.getKey(), body.length);
      exchange.getResponseBody().write(body);
    }
  }

  private Map.Entry<Integer, String> readiness() {
    List<String> reasons = whyNotReady.get();
    return reasons.isEmpty()
        ? Map.entry(200, "ready\n")
        : Map.entry(503, "not ready\n" + String.join("\n", reasons) + "\n");
  }

  @Override
  public void close() {
    server.stop(0);
  }
}
