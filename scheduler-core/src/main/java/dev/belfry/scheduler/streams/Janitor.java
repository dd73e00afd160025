package dev.belfry.scheduler.streams;

import dev.belfry.client.Cluster;
import dev.belfry.client.Threads;
import dev.belfry.client.Topic;
import dev.belfry.schemas.BelfryException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.common.TopicPartition;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The scheduler's chores that need no partition. */
final class Janitor implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Janitor.class);

  private final ScheduledExecutorService thread =
      Executors.newSingleThreadScheduledExecutor(Threads.named("janitor"));

  private final List<Runnable> closers = new ArrayList<>();

  void start(Cluster cluster, Admin admin) {
    every(Duration.ofMinutes(5), "delete applied input", () -> sweep(cluster, admin));
    every(Duration.ofSeconds(10), "measure the groups' lag", new Backlogs(cluster, admin)::measure);
    var queues = new QueueGauges(cluster);
    every(Duration.ofSeconds(5), "count the queued tasks", queues::measure);
    closers.add(queues::close);
  }

  private void every(Duration period, String what, Runnable chore) {
    var unused =
        thread.scheduleWithFixedDelay(
            () -> {
              try {
                chore.run();
              } catch (BelfryException e) {
                LOG.warn("Cannot {}: {}", what, e.getMessage());
              }
            },
            period.toSeconds(),
            period.toSeconds(),
            TimeUnit.SECONDS);
  }

  /** These topics have no retention, so that unread input never expires. */
  private static void sweep(Cluster cluster, Admin admin) {
    List<String> internal =
        Stream.of(Topic.INBOX, Topic.REPORTS, Topic.PROBES).map(cluster::name).toList();
    Map<TopicPartition, RecordsToDelete> applied = new HashMap<>();
    cluster
        .await(
            admin
                .listConsumerGroupOffsets(cluster.schedulersGroup())
                .partitionsToOffsetAndMetadata())
        .forEach(
            (partition, committed) -> {
              if (committed != null && internal.contains(partition.topic())) {
                applied.put(partition, RecordsToDelete.beforeOffset(committed.offset()));
              }
            });
    cluster.await(admin.deleteRecords(applied).all());
  }

  @Override
  public void close() {
    thread.shutdownNow();
    closers.forEach(Runnable::run);
  }
}
