package dev.belfry.worker;

import dev.belfry.schemas.BelfryException;
import dev.belfry.schemas.Cluster;
import dev.belfry.schemas.Topic;
import dev.belfry.schemas.Wrappers;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.apache.avro.specific.SpecificRecord;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A worker's line to the scheduler. It keeps trying through an outage of Kafka, and needs no
 * registry once it is open.
 */
public final class Reporter implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Reporter.class);

  private final Cluster cluster;
  private final Producer<String, byte[]> producer;
  private final int partitions;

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
        cluster.outwait(() -> producer.partitionsFor(cluster.name(Topic.REPORTS))).size();
  }

  public int partitions() {
    return partitions;
  }

  /** The future completes once Kafka has it. */
  public CompletableFuture<Void> send(String dagId, SpecificRecord body) {
    return send(Topic.partitionOf(dagId, partitions), dagId, body);
  }

  public CompletableFuture<Void> send(int partition, String key, SpecificRecord body) {
    return write(
        new ProducerRecord<>(
            cluster.name(Topic.REPORTS), partition, key, cluster.encode(Wrappers.report(body))));
  }

  public CompletableFuture<Void> write(ProducerRecord<String, byte[]> record) {
    var written = new CompletableFuture<Void>();
    try {
      var unused =
          producer.send(
              record,
              (metadata, failure) -> {
                if (failure == null) {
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
          if (failure != null) {
            LOG.warn("Cannot write to {}: {}", record.topic(), BelfryException.describe(failure));
          }
        });
  }

  /** For a report whose loss the scheduler makes up for by itself. */
  public void tell(String dagId, SpecificRecord body) {
    var unused = send(dagId, body);
  }

  @Override
  public void close() {
    producer.close(Duration.ofSeconds(10));
  }
}
