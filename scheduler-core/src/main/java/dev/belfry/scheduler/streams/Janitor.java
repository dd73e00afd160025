package dev.belfry.scheduler.streams;

import dev.belfry.schemas.BelfryException;
import dev.belfry.schemas.Cluster;
import dev.belfry.schemas.Threads;
import dev.belfry.schemas.Topic;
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

/**
 * Deletes internal input once it has been applied. Those topics have no retention, so that unread
 * input never expires.
 */
final class Janitor implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Janitor.class);
  private static final long EVERY_MINUTES = 5;

  private final ScheduledExecutorService thread =
      Executors.newSingleThreadScheduledExecutor(Threads.named("janitor"));

  Janitor(Cluster cluster, Admin admin, String group) {
    var unused =
        thread.scheduleWithFixedDelay(
            () -> sweep(cluster, admin, group), EVERY_MINUTES, EVERY_MINUTES, TimeUnit.MINUTES);
  }

  private static void sweep(Cluster cluster, Admin admin, String group) {
    List<String> internal =
        Stream.of(Topic.INBOX, Topic.REPORTS, Topic.PROBES).map(cluster::name).toList();
    try {
      Map<TopicPartition, RecordsToDelete> applied = new HashMap<>();
      cluster
          .await(admin.listConsumerGroupOffsets(group).partitionsToOffsetAndMetadata())
          .forEach(
              (partition, committed) -> {
                if (committed != null && internal.contains(partition.topic())) {
                  applied.put(partition, RecordsToDelete.beforeOffset(committed.offset()));
                }
              });
      cluster.await(admin.deleteRecords(applied).all());
    } catch (BelfryException e) {
      LOG.warn("Cannot delete applied input: {}", e.getMessage());
    }
  }

  @Override
  public void close() {
    thread.shutdownNow();
  }
}
