package dev.belfry.worker;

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
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.RecordTooLargeException;
import org.apache.kafka.common.utils.Time;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A worker's line to the scheduler. It keeps trying through an outage of Kafka, and needs no
 * registry once it is open.
 */
public final class Reporter implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Reporter.class);
  private static final Duration RETRY = Duration.ofSeconds(2);

  private final Cluster cluster;
  private final Producer<String, byte[]> producer;
  private final int partitions;
  private final Executor retries = Executors.newSingleThreadExecutor(Threads.named("reports"));
  private final Obstacle refusal = new Obstacle();
  private final ClockSkew skew = new ClockSkew();
  private volatile boolean closed;

  /**
   * Waits until the reports, and the other topic that this worker writes, exist.
   *
   * @param linger how long a report may wait for others to share its write
   */
  public Reporter(Cluster cluster, Topic other, Duration linger) {
    cluster.awaitTopics(List.of(Topic.REPORTS, other));
    this.cluster = cluster;
    this.producer = cluster.producer(Map.of("linger.ms", linger.toMillis()));
    this.partitions =
        cluster
            .retryUntilAvailable(() -> producer.partitionsFor(cluster.name(Topic.REPORTS)))
            .size();
  }

  public int partitions() {
    return partitions;
  }

  /**
   * Completes once Kafka has it. What Kafka refuses, as for a missing ACL, is offered again. It
   * fails only if it is too large, or the worker stops.
   */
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

  /** For a heartbeat, which the next one replaces. */
  public CompletableFuture<Void> sendOnce(int partition, String key, SpecificRecord body) {
    return write(
        new ProducerRecord<>(
            cluster.name(Topic.REPORTS), partition, key, cluster.encode(Wrappers.report(body))));
  }

  public CompletableFuture<Void> write(ProducerRecord<String, byte[]> record) {
    long sentAt = Time.SYSTEM.milliseconds();
    var written = new CompletableFuture<Void>();
    try {
      var unused =
          producer.send(
              record,
              (metadata, failure) -> {
                if (failure == null) {
                  if (record.topic().equals(cluster.name(Topic.REPORTS))) {
                    refusal.close();
                    skew.note(sentAt, metadata.timestamp(), Time.SYSTEM.milliseconds());
                  }
                  written.complete(null);
                } else {
                  written.completeExceptionally(failure);
                }
              });
    } catch (KafkaException | IllegalStateException e) {
      written.completeExceptionally(e);
    }
    return written.whenComplete(
        (done, failure) -> {
          if (failure != null
              && !closed
              && !isTooLarge(failure)
              && record.topic().equals(cluster.name(Topic.REPORTS))) {
            refusal.raise(
                "Kafka refuses this worker's reports: " + BelfryException.describe(failure));
          } else if (failure != null) {
            LOG.warn("Cannot write to {}: {}", record.topic(), BelfryException.describe(failure));
          }
        });
  }

  /** How far this worker's clock is ahead of Kafka's. Zero unless that is enough to warn of. */
  public long skewMillis() {
    return skew.millis();
  }

  /** For a report whose loss the scheduler makes up for by itself. */
  public void tell(String dagId, SpecificRecord body) {
    var unused = send(dagId, body);
  }

  @Override
  public void close() {
    closed = true;
    producer.close(Duration.ofSeconds(10));
    refusal.close();
  }
}
