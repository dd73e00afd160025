package dev.belfry.tasks;

import dev.belfry.client.Cluster;
import dev.belfry.client.Topic;
import dev.belfry.client.TopicReader;
import dev.belfry.protocol.Grant;
import dev.belfry.protocol.WorkerId;
import dev.belfry.worker.BackgroundThread;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.errors.WakeupException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Reads the partition of grants that this worker's name hashes to, from the moment that the worker
 * starts.
 */
final class GrantReader implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(GrantReader.class);

  private final Cluster cluster;
  private final WorkerId worker;
  private final HeldAttempts attempts;
  private final BackgroundThread thread = new BackgroundThread("grants");
  private volatile @Nullable KafkaConsumer<String, byte[]> consumer;

  GrantReader(Cluster cluster, WorkerId worker, HeldAttempts attempts) {
    this.cluster = cluster;
    this.worker = worker;
    this.attempts = attempts;
  }

  /** Returns once no later grant can be missed. */
  void start() {
    KafkaConsumer<String, byte[]> opened =
        cluster.consumer(Map.of("fetch.max.wait.ms", 5000), Map.of());
    consumer = opened;
    cluster.awaitTopics(List.of(Topic.GRANTS));
    cluster.retryUntilAvailable(
        () ->
            TopicReader.startAtEnd(
                opened, cluster.partitions(opened, Topic.GRANTS, worker.getName())));
    thread.start(() -> run(opened));
  }

  private void run(KafkaConsumer<String, byte[]> opened) {
    try {
      while (true) {
        opened
            .poll(Duration.ofSeconds(5))
            .forEach(
                record ->
                    cluster
                        .decodeOrSkip(record, Grant.class)
                        .filter(grant -> grant.getWorker().equals(worker))
                        .ifPresent(attempts::obey));
      }
    } catch (WakeupException e) {
      LOG.debug("No longer reading grants");
    } finally {
      closeAtOnce(opened);
    }
  }

  /** There is nothing to commit, so a fetch in flight is not waited for. */
  private static void closeAtOnce(KafkaConsumer<?, ?> opened) {
    opened.close(CloseOptions.timeout(Duration.ZERO));
  }

  CompletableFuture<Void> ended() {
    return thread.ended();
  }

  @Override
  public void close() {
    KafkaConsumer<?, ?> opened = consumer;
    if (opened != null && thread.hasStarted()) {
      opened.wakeup();
    } else if (opened != null) {
      closeAtOnce(opened);
    }
    thread.awaitEnd(Duration.ofSeconds(5));
  }
}
