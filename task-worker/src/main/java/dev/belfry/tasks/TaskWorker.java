package dev.belfry.tasks;

import dev.belfry.protocol.Heartbeat;
import dev.belfry.protocol.WorkerId;
import dev.belfry.protocol.WorkerRole;
import dev.belfry.schemas.Cluster;
import dev.belfry.schemas.Role;
import dev.belfry.schemas.Threads;
import dev.belfry.worker.ActionRunner;
import dev.belfry.worker.ActionSettings;
import dev.belfry.worker.Reporter;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;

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
  private final Holdings holdings;
  private final Heartbeats heartbeats;
  private final GrantReader grants;
  private final OfferTaker offers;
  private final CompletableFuture<Void> ended = new CompletableFuture<>();

  public TaskWorker(Cluster cluster, Options options) {
    var id = new WorkerId(options.name(), UUID.randomUUID().toString());
    this.options = options;
    this.reporter = new Reporter(cluster);
    this.logs = new LogShipper(cluster);
    this.holdings =
        new Holdings(id, options.slots(), reporter, logs, new ActionRunner(options.actions()));
    this.grants = new GrantReader(cluster, id, holdings);
    this.heartbeats =
        new Heartbeats(
            new Heartbeat(
                id, WorkerRole.TASKS, options.queues(), options.slots(), 0, List.of(), false),
            reporter,
            holdings);
    this.offers = new OfferTaker(cluster, options.queues(), holdings);
    Threads.failWithAny(ended, List.of(grants.ended(), offers.ended(), heartbeats.ended()));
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
    offers.close();
    holdings.drain(options.drain());
    grants.close();
    heartbeats.close();
    logs.close();
    reporter.close();
    ended.complete(null);
  }
}
