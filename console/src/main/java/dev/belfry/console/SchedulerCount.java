package dev.belfry.console;

import dev.belfry.client.Cluster;
import dev.belfry.client.Threads;
import dev.belfry.schemas.BelfryException;
import java.time.Duration;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.KafkaException;
import org.jspecify.annotations.Nullable;

/** Keeps asking Kafka how many schedulers are running. */
final class SchedulerCount implements AutoCloseable {
  private static final Duration EVERY = Duration.ofSeconds(2);

  /** A frozen broker refuses nothing, and its client would wait for a minute. */
  private static final Duration OUTDATED = Duration.ofSeconds(10);

  private record Answer(@Nullable Integer count, long at) {}

  private final Cluster cluster;
  private final ScheduledExecutorService thread =
      Executors.newSingleThreadScheduledExecutor(Threads.named("vitals"));
  private @Nullable Admin admin;
  private volatile Answer last = new Answer(0, System.nanoTime());

  SchedulerCount(Cluster cluster) {
    this.cluster = cluster;
  }

  synchronized void start() {
    Admin opened = cluster.admin();
    admin = opened;
    var unused =
        thread.scheduleWithFixedDelay(
            () -> last = new Answer(ask(opened), System.nanoTime()),
            0,
            EVERY.toMillis(),
            TimeUnit.MILLISECONDS);
  }

  /** Null while Kafka does not answer. */
  @Nullable Integer get() {
    Answer answer = last;
    return System.nanoTime() - answer.at() > OUTDATED.toNanos() ? null : answer.count();
  }

  private @Nullable Integer ask(Admin opened) {
    try {
      return cluster.countSchedulers(opened);
    } catch (BelfryException | KafkaException e) {
      return null;
    }
  }

  @Override
  public synchronized void close() {
    thread.shutdownNow();
    if (admin != null) {
      admin.close(Duration.ZERO);
    }
  }
}
