package dev.belfry.tasks;

import dev.belfry.client.Cluster;
import dev.belfry.client.Threads;
import dev.belfry.client.Topic;
import dev.belfry.client.TopicReader;
import dev.belfry.protocol.Grant;
import dev.belfry.protocol.WorkerId;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.errors.WakeupException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Reads the partition of grants that this worker's name hashes to, from the moment that the worker
 * starts.
 */
final class GrantReader implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(GrantReader.class);

  private final KafkaConsumer<String, byte[]> consumer;
  private final CompletableFuture<Void> ended;

  GrantReader(Cluster cluster, WorkerId worker, HeldAttempts attempts) {
    consumer = cluster.consumer(Map.of("fetch.max.wait.ms", 5000), Map.of());
    cluster.awaitTopics(List.of(Topic.GRANTS));
    cluster.retryUntilAvailable(
        () ->
            TopicReader.startAtEnd(
                consumer, cluster.partitions(consumer, Topic.GRANTS, worker.getName())));
    ended =
        Threads.start(
            "grants",
            () -> {
              try {
                while (true) {
                  consumer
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
                // There is nothing to commit, and a fetch is in flight.
                consumer.close(CloseOptions.timeout(Duration.ZERO));
              }
            });
  }

  CompletableFuture<Void> ended() {
    return ended;
  }

  @Override
  public void close() {
    consumer.wakeup();
    Threads.awaitEnd(ended, Duration.ofSeconds(5));
  }
}
