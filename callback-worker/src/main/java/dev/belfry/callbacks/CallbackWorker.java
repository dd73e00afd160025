package dev.belfry.callbacks;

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
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One callback worker process. Each queue and each listener has its own consumer group, so none
 * delays another.
 */
public final class CallbackWorker implements Role {
  /**
   * How to run.
   *
   * @param name stays the same across restarts, so that a killed process need not be waited out
   * @param drain how long callbacks may go on once it is told to stop
   * @param output takes each line that a callback or a listener's action prints
   */
  public record Options(
      String name,
      List<String> queues,
      Duration drain,
      ActionSettings actions,
      Digest.@Nullable Options digest,
      Consumer<String> output) {}

  private static final long BEAT_SECONDS = 15;

  /** No work waits on a callback's outcome, as it does on a task's. */
  private static final Duration REPORT_LINGER = Duration.ofMillis(50);

  private final Cluster cluster;
  private final Reporter reporter;
  private final WorkerId id;
  private final Membership membership;
  private final List<String> queues;
  private final List<Role> parts = new ArrayList<>();
  private final ScheduledExecutorService beats =
      Executors.newSingleThreadScheduledExecutor(Threads.named("heartbeats"));
  private final CompletableFuture<Void> ended = new CompletableFuture<>();
  private volatile boolean started;
  private volatile boolean draining;

  /**
   * A mistake in the settings of a listener or the digest fails here, before any wait for Kafka.
   */
  public CallbackWorker(Cluster cluster, Options options) {
    var deliverer = new Deliverer(new ActionRunner(options.actions()), options.output());
    List<Subscription> listeners =
        Subscriptions.all(cluster.config(), options.actions().plugins(), deliverer);
    this.reporter = new Reporter(cluster, Topic.POSITIONS, REPORT_LINGER);
    this.cluster = cluster;
    this.membership = new Membership(cluster, options.name(), reporter);
    RecordDecoder decoder = RecordDecoder.of(cluster);
    WorkerClock clock = WorkerClock.SYSTEM;
    List<Topic> withCallbacks =
        List.of(
            Topic.DAG_RUN_EVENTS,
            Topic.TASK_EVENTS,
            Topic.SLA_EVENTS,
            Topic.SKIPPED_INTERVALS,
            Topic.OVERRUN_EVENTS,
            Topic.CALLBACK_RETRIES);
    for (String queue : options.queues()) {
      parts.add(
          new GroupReader(
              membership,
              "callbacks." + queue,
              withCallbacks,
              Instant.EPOCH,
              new CallbackQueue(
                  decoder,
                  queue,
                  reporter,
                  deliverer,
                  options.drain(),
                  Executors.newCachedThreadPool(Threads.named("callback")),
                  clock),
              clock));
    }
    for (Subscription listener : listeners) {
      parts.add(
          new GroupReader(
              membership,
              "listeners." + listener.name(),
              listener.topics(),
              listener.from(),
              new ListenerFeed(decoder, listener, reporter, clock),
              clock));
    }
    if (options.digest() != null) {
      parts.add(new Digest(membership, options.digest(), options.actions().mailer(), clock));
    }
    Threads.failWithAny(ended, parts.stream().map(Role::ended).toList());
    this.id = new WorkerId(options.name(), UUID.randomUUID().toString());
    this.queues = options.queues();
  }

  @Override
  public void start() {
    reporter.start();
    cluster.verifySchemas(Topic.events());
    membership.start();
    parts.forEach(Role::start);
    started = true;
    var unused = beats.scheduleWithFixedDelay(() -> beat(false), 0, BEAT_SECONDS, TimeUnit.SECONDS);
  }

  /** Only to show that it lives, which the first partition publishes. */
  private void beat(boolean leaving) {
    var unused =
        reporter.sendOnce(
            0,
            id.getName(),
            new Heartbeat(
                id,
                WorkerRole.CALLBACKS,
                queues,
                0,
                0,
                List.of(),
                leaving,
                draining,
                reporter.skewMillis(),
                null));
  }

  @Override
  public CompletableFuture<Void> ready() {
    return CompletableFuture.allOf(
        parts.stream().map(Role::ready).toArray(CompletableFuture[]::new));
  }

  @Override
  public CompletableFuture<Void> ended() {
    return ended;
  }

  @Override
  public void close() {
    draining = true;
    if (started) {
      beats.execute(() -> beat(false));
    }
    parts.stream()
        .map(part -> Threads.start("closing", part::close))
        .toList()
        .forEach(CompletableFuture::join);
    beats.shutdownNow();
    membership.close();
    if (started) {
      beat(true);
    }
    reporter.close();
    ended.complete(null);
  }
}
