package dev.belfry.worker;

import static java.util.Objects.requireNonNull;

import dev.belfry.client.Cluster;
import dev.belfry.client.Obstacle;
import dev.belfry.client.Threads;
import dev.belfry.client.Topic;
import dev.belfry.client.Wrappers;
import dev.belfry.schemas.BelfryException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import org.apache.avro.specific.SpecificRecord;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.RecordTooLargeException;
import org.apache.kafka.common.utils.Time;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A worker's line to the scheduler. It keeps trying through an outage of Kafka, and needs no
 * registry once it has started.
 */
public final class Reporter implements ReportSender, AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Reporter.class);
  private static final Duration RETRY = Duration.ofSeconds(2);

  private final Cluster cluster;
  private final Topic other;
  private final Duration linger;
  private final Executor retries = Executors.newSingleThreadExecutor(Threads.named("reports"));
  private final Obstacle refusal = new Obstacle();
  private final ClockSkew skew = new ClockSkew();
  private volatile @Nullable Producer<String, byte[]> producer;
  private volatile int partitions;
  private volatile boolean closed;

  /**
   * @param other the other topic that this worker writes
   * @param linger how long a report may wait for others to share its write
   */
  public Reporter(Cluster cluster, Topic other, Duration linger) {
    this.cluster = cluster;
    this.other = other;
    this.linger = linger;
  }

  /** Waits until both topics exist. Nothing can be sent before it returns. */
  public void start() {
    cluster.awaitTopics(List.of(Topic.REPORTS, other));
    Producer<String, byte[]> opened = cluster.producer(Map.of("linger.ms", linger.toMillis()));
    producer = opened;
    partitions =
        cluster.retryUntilAvailable(() -> opened.partitionsFor(cluster.name(Topic.REPORTS))).size();
  }

  @Override
  public int partitions() {
    return partitions;
  }

  @Override
  public CompletableFuture<Void> send(String dagId, SpecificRecord body) {
    var written = new CompletableFuture<Void>();
    offer(dagId, body, written);
    return written;
  }

  private void offer(String dagId, SpecificRecord body, CompletableFuture<Void> written) {
    var unused =
        sendOnce(Topic.partitionOf(dagId, partitions), dagId, body)
            .whenComplete(
                (done, failure) -> {
                  if (failure == null) {
                    written.complete(null);
                  } else if (closed || isTooLarge(failure)) {
                    written.completeExceptionally(failure);
                  } else {
                    CompletableFuture.delayedExecutor(
                            RETRY.toMillis(), TimeUnit.MILLISECONDS, retries)
                        .execute(() -> offer(dagId, body, written));
                  }
                });
  }

  private static boolean isTooLarge(Throwable failure) {
    return ExceptionUtils.indexOfType(failure, RecordTooLargeException.class) >= 0;
  }

  @Override
  public CompletableFuture<Void> sendOnce(int partition, String key, SpecificRecord body) {
    String topic = cluster.name(Topic.REPORTS);
    var record = new ProducerRecord<>(topic, partition, key, cluster.encode(Wrappers.report(body)));
    long sentAt = Time.SYSTEM.milliseconds();
    return produce(record)
        .whenComplete(
            (metadata, failure) -> {
              if (failure == null) {
                refusal.close();
                skew.note(sentAt, metadata.timestamp(), Time.SYSTEM.milliseconds());
              } else if (closed || isTooLarge(failure)) {
                warn(topic, failure);
              } else {
                refusal.raise(
                    "Kafka refuses this worker's reports: " + BelfryException.describe(failure));
              }
            })
        .thenAccept(metadata -> {});
  }

  /** For the other topic. A failure is logged, and the write is not repeated. */
  public CompletableFuture<Void> write(ProducerRecord<String, byte[]> record) {
    return produce(record)
        .whenComplete(
            (metadata, failure) -> {
              if (failure != null) {
                warn(record.topic(), failure);
              }
            })
        .thenAccept(metadata -> {});
  }

  private CompletableFuture<RecordMetadata> produce(ProducerRecord<String, byte[]> record) {
    var written = new CompletableFuture<RecordMetadata>();
    try {
      var unused =
          requireNonNull(producer, "not started")
              .send(
                  record,
                  (metadata, failure) -> {
                    if (failure == null) {
                      written.complete(metadata);
                    } else {
                      written.completeExceptionally(failure);
                    }
                  });
    } catch (KafkaException | IllegalStateException e) {
      written.completeExceptionally(e);
    }
    return written;
  }

  private static void warn(String topic, Throwable failure) {
    LOG.warn("Cannot write to {}: {}", topic, BelfryException.describe(failure));
  }

  @Override
  public long skewMillis() {
    return skew.millis();
  }

  @Override
  public void close() {
    closed = true;
    if (producer != null) {
      producer.close(Duration.ofSeconds(10));
    }
    refusal.close();
  }
}
