package dev.belfry.scheduler.streams;

import dev.belfry.client.Cluster;
import dev.belfry.client.Topic;
import dev.belfry.client.Wrappers;
import dev.belfry.protocol.Marker;
import dev.belfry.schemas.BelfryException;
import java.time.Duration;
import java.time.Instant;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.avro.specific.SpecificRecord;
import org.apache.kafka.clients.producer.Producer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Writes the markers of {@link TimerWatermark}. They change nothing, and only their sender heeds
 * them, so they go outside the transaction, whose commit would double the time that a timer takes.
 */
final class Markers implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Markers.class);

  private final Cluster cluster;
  private final Router router;
  private final Producer<String, byte[]> producer;

  Markers(Cluster cluster, Router router) {
    this.router = router;
    this.cluster = cluster;
    this.producer = cluster.producer();
  }

  /** Once the producer knows the topics, no write waits for Kafka. */
  void awaitTopics() {
    Stream.of(Topic.REPORTS, Topic.PROBES)
        .forEach(
            topic ->
                cluster.retryUntilAvailable(() -> producer.partitionsFor(cluster.name(topic))));
  }

  /** A bare {@link Marker} is a probe, for the intake. */
  void send(int partition, SpecificRecord marker) {
    var unused =
        producer.send(
            router.to(marker instanceof Marker ? 0 : partition, "", marker).toProducerRecord(),
            (written, failure) -> {
              if (failure != null) {
                LOG.warn("Timers are delayed, because {}", BelfryException.describe(failure));
              }
            });
  }

  /** Makes every partition look at the clock. Nobody waits for these markers. */
  void nudge(int partitions) {
    IntStream.range(0, partitions)
        .forEach(
            partition ->
                send(partition, Wrappers.report(new Marker(partition, "", Instant.now()))));
  }

  @Override
  public void close() {
    producer.close(Duration.ZERO);
  }
}
