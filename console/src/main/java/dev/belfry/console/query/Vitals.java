package dev.belfry.console.query;

import dev.belfry.console.store.Projector;
import dev.belfry.schemas.BelfryException;
import dev.belfry.schemas.Cluster;
import dev.belfry.schemas.Threads;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.admin.Admin;
import org.jspecify.annotations.Nullable;

/** Whether the scheduler, the workers and the console's own view are alive. */
public final class Vitals implements AutoCloseable {
  private static final long EVERY_SECONDS = 5;

  /** There is no count of schedulers while Kafka does not answer. */
  public record Health(
      @Nullable Integer schedulers, int taskWorkers, int callbackWorkers, int historyReadPercent) {}

  private final Admin admin;
  private final StatusQueries statuses;
  private final Projector projector;
  private final ScheduledExecutorService thread =
      Executors.newSingleThreadScheduledExecutor(Threads.named("vitals"));
  private volatile @Nullable Integer schedulers = 0;

  public Vitals(Cluster cluster, StatusQueries statuses, Projector projector) {
    this.admin = cluster.admin();
    this.statuses = statuses;
    this.projector = projector;
    var unused =
        thread.scheduleWithFixedDelay(
            () -> schedulers = countSchedulers(cluster), 0, EVERY_SECONDS, TimeUnit.SECONDS);
  }

  public Health health() {
    List<StatusQueries.WorkerInfo> alive =
        statuses.workers().stream().filter(StatusQueries.WorkerInfo::alive).toList();
    int forTasks = (int) alive.stream().filter(worker -> worker.role().equals("tasks")).count();
    return new Health(schedulers, forTasks, alive.size() - forTasks, projector.percentRead());
  }

  private @Nullable Integer countSchedulers(Cluster cluster) {
    try {
      return cluster.countSchedulers(admin);
    } catch (BelfryException e) {
      return null;
    }
  }

  @Override
  public void close() {
    thread.shutdownNow();
    admin.close(Duration.ZERO);
  }
}
