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
import dev.belfry.worker.WorkerClock;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Metrics;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;

/** One task worker process. */
public final class TaskWorker implements Role {
  /**
   * How to run.
   *
   * @param name stays the same across restarts, and no two live workers share it
   * @param slots its capacity: how many attempts it runs at once
   * @param drain how long its attempts may go on once it is told to stop
   */
  public record Options(
      String name, List<String> queues, int slots, Duration drain, ActionSettings actions) {}

  /** Long enough for a batch of results to go in one write. */
  private static final Duration LINGER = Duration.ofMillis(1);

  private final Options options;
  private final Reporter reporter;
  private final LogShipper logs;
  private final HeldAttempts attempts;
  private final Heartbeats heartbeats;
  private final HeartbeatTimer heartbeatTimer;
  private final DispatchReader dispatch;

  private final CompletableFuture<Void> ready = new CompletableFuture<>();
  private final CompletableFuture<Void> ended = new CompletableFuture<>();

  public TaskWorker(Cluster cluster, Options options) {
    var id = new WorkerId(options.name(), UUID.randomUUID().toString());

    this.options = options;
    this.reporter = new Reporter(cluster, Topic.LOGS, LINGER);
    this.logs = new LogShipper(cluster);
    this.attempts =
        new HeldAttempts(
            id,
            options.slots(),
            reporter,
            logs::open,
            new ActionRunner(options.actions()),
            Executors.newCachedThreadPool(Threads.named("attempt")),
            WorkerClock.SYSTEM);
    this.dispatch = new DispatchReader(cluster, id, attempts);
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
                0L,
                null),
            reporter,
            attempts,
            WorkerClock.SYSTEM);
    this.heartbeatTimer = new HeartbeatTimer(heartbeats);
    Threads.failWithAny(ended, List.of(dispatch.ended(), heartbeatTimer.ended()));
  }

  /** A partition answers the first heartbeat with its demand, so that is being read by then. */
  @Override
  public void start() {
    reporter.start();
    logs.start();
    dispatch.start();
    heartbeatTimer.start();

    Gauge.builder("belfry.worker.slots", options::slots).register(Metrics.globalRegistry);
    Gauge.builder("belfry.worker.busy.slots", () -> attempts.running().size())
        .register(Metrics.globalRegistry);
    ready.complete(null);
  }

  @Override
  public CompletableFuture<Void> ready() {
    return ready;
  }

  @Override
  public CompletableFuture<Void> ended() {
    return ended;
  }

  @Override
  public void close() {
    attempts.takeNoMore();
    heartbeats.announceDrain();
    attempts.drain(options.drain());
    dispatch.close();
    heartbeatTimer.close();
    logs.close();
    reporter.close();
    ended.complete(null);
  }
}
