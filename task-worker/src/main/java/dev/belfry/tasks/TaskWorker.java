package dev.belfry.tasks;

import dev.belfry.client.Cluster;
import dev.belfry.client.Role;
import dev.belfry.client.Threads;
import dev.belfry.client.Topic;
import dev.belfry.protocol.Heartbeat;
import dev.belfry.protocol.WorkerId;
import dev.belfry.protocol.WorkerRole;
import dev.belfry.worker.ActionRunner;
import dev.belfry.worker.ActionSettings;
import dev.belfry.worker.Reporter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Metrics;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/** One task worker process. */
public final class TaskWorker implements Role {
  /**
   * How to run.
   *
   * @param name stays the same across restarts, and no two live workers share it
   * @param slots how many attempts it runs at once
   * @param drain how long its attempts may go on once it is told to stop
   */
  public record Options(
      String name, List<String> queues, int slots, Duration drain, ActionSettings actions) {}

  private final Options options;
  private final Reporter reporter;
  private final LogShipper logs;
  private final HeldAttempts attempts;
  private final Heartbeats heartbeats;
  private final GrantReader grants;
  private final List<OfferTaker> offers;
  private final CompletableFuture<Void> ended = new CompletableFuture<>();

  public TaskWorker(Cluster cluster, Options options) {
    var id = new WorkerId(options.name(), UUID.randomUUID().toString());
    this.options = options;
    this.reporter = new Reporter(cluster, Topic.LOGS, Duration.ZERO);

    this.logs = new LogShipper(cluster);
    this.attempts =
        new HeldAttempts(id, options.slots(), reporter, logs, new ActionRunner(options.actions()));
    this.grants = new GrantReader(cluster, id, attempts);
    this.heartbeats =
        new Heartbeats(
            new Heartbeat(
                id,
                WorkerRole.TASKS,
                options.queues(),
                options.slots(),
                0,
                List.of(),
                false,
                false,
                0L),
            reporter,
            attempts);
    int batch = OfferTaker.batchFor(cluster, options.slots());
    // Kafka may give a member only some of the topics that it asks for, so each queue has a member
    // of its own.
    this.offers =
        options.queues().stream()
            .map(queue -> new OfferTaker(cluster, queue, batch, attempts))
            .toList();
    Threads.failWithAny(
        ended,
        Stream.concat(
                Stream.of(grants.ended(), heartbeats.ended()),
                offers.stream().map(OfferTaker::ended))
            .toList());
    Gauge.builder("belfry.worker.slots", options::slots).register(Metrics.globalRegistry);
    Gauge.builder("belfry.worker.busy.slots", () -> attempts.running().size())
        .register(Metrics.globalRegistry);
  }

  @Override
  public CompletableFuture<Void> ready() {
    return CompletableFuture.completedFuture(null);
  }

  @Override
  public CompletableFuture<Void> ended() {
    return ended;
  }

  @Override
  public void close() {
    offers.stream()
        .map(taker -> Threads.start("closing", taker::close))
        .toList()
        .forEach(CompletableFuture::join);
    heartbeats.announceDrain();
    attempts.drain(options.drain());
    grants.close();
    heartbeats.close();
    logs.close();
    reporter.close();
    ended.complete(null);
  }
}
