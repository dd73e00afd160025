package dev.belfry.tasks;

import dev.belfry.client.Cluster;
import dev.belfry.client.Topic;
import dev.belfry.client.TopicReader;
import dev.belfry.protocol.Dispatch;
import dev.belfry.protocol.WorkerId;
import dev.belfry.worker.BackgroundThread;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.errors.WakeupException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Reads demands and grants from the partition that this worker's name hashes to, from the moment
 * that the worker starts.
 */
final class DispatchReader implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(DispatchReader.class);

  private final Cluster cluster;
  private final WorkerId worker;
  private final HeldAttempts attempts;
  private final BackgroundThread thread = new BackgroundThread("dispatch");
  private volatile @Nullable KafkaConsumer<String, byte[]> consumer;

  DispatchReader(Cluster cluster, WorkerId worker, HeldAttempts attempts) {
    this.cluster = cluster;
    this.worker = worker;
    this.attempts = attempts;
  }

  /** Returns once no later record can be missed. */
  void start() {
    KafkaConsumer<String, byte[]> opened =
        cluster.consumer(Map.of("fetch.max.wait.ms", 5000), Map.of());
    consumer = opened;
    cluster.awaitTopics(List.of(Topic.DISPATCH));
    cluster.retryUntilAvailable(
        () ->
            TopicReader.startAtEnd(
                opened, cluster.partitions(opened, Topic.DISPATCH, worker.getName())));
    thread.start(() -> run(opened));
  }

  private void run(KafkaConsumer<String, byte[]> opened) {
    try {
      while (true) {
        List<Dispatch> own = new ArrayList<>();
        for (ConsumerRecord<String, byte[]> record : opened.poll(Duration.ofSeconds(5))) {
          if (worker.getName().equals(record.key())) {
            cluster.decodeOrSkip(record, Dispatch.class).ifPresent(own::add);
          }
        }
        attempts.obey(own);
      }
    } catch (WakeupException e) {
      LOG.debug("No longer reading demands and grants");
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
