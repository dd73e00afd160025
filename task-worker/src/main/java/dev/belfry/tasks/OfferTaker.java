package dev.belfry.tasks;

import static java.util.Objects.requireNonNull;

import dev.belfry.client.Cluster;
import dev.belfry.client.Threads;
import dev.belfry.protocol.Offer;
import dev.belfry.schemas.BelfryException;
import dev.belfry.worker.BackgroundThread;
import io.micrometer.core.instrument.Metrics;
import io.micrometer.core.instrument.Timer;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.consumer.AcknowledgeType;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaShareConsumer;
import org.apache.kafka.clients.consumer.ShareConsumer;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.errors.WakeupException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Reads one queue through its share group while there is free capacity. It holds no record while a
 * task runs.
 */
final class OfferTaker implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(OfferTaker.class);

  private static final int DEFAULT_DELIVERY_LIMIT = 5;

  /**
   * Short tasks free capacity within this time. Offers that wait longer go back, for other workers.
   */
  private static final Duration HOLD = Duration.ofMillis(200);

  /**
   * A poll whose fetch brings only a transaction's marker fetches nothing more until it ends. So
   * polls are short, and shortest just after an offer, which is when its marker comes.
   */
  private static final Duration POLL = Duration.ofMillis(250);

  private static final Duration EAGER_POLL = Duration.ofMillis(4);
  private static final int EAGER_POLLS = 25;

  private final Cluster cluster;
  private final HeldAttempts attempts;
  private final Timer waits;
  private final String queue;
  private final BackgroundThread thread = new BackgroundThread("offers");
  private volatile @Nullable ShareConsumer<String, byte[]> opened;
  private long emptyPolls;
  private volatile boolean closing;

  OfferTaker(Cluster cluster, String queue, HeldAttempts attempts) {
    this.waits = Metrics.timer("belfry.queue.wait", "queue", queue);
    this.cluster = cluster;
    this.attempts = attempts;
    this.queue = queue;
  }

  void start(int batch) {
    Map<String, Object> settings =
        cluster.settings(
            "consumer.",
            Map.of("retry.backoff.ms", 20),
            Map.of(
                "group.id",
                cluster.taskWorkersGroup(),
                "share.acknowledgement.mode",
                "explicit",
                "share.acquire.mode",
                "record_limit",
                "max.poll.records",
                batch,
                // A worker with no free capacity does not poll, for as long as its tasks take.
                "max.poll.interval.ms",
                Integer.MAX_VALUE));
    // A share consumer refuses these, which the same file may set for others.
    settings
        .keySet()
        .removeAll(
            List.of(
                "auto.offset.reset",
                "enable.auto.commit",
                "group.instance.id",
                "isolation.level",
                "partition.assignment.strategy",
                "interceptor.classes",
                "session.timeout.ms",
                "heartbeat.interval.ms",
                "group.protocol",
                "group.remote.assignor"));
    ShareConsumer<String, byte[]> consumer =
        new KafkaShareConsumer<>(settings, new StringDeserializer(), new ByteArrayDeserializer());
    consumer.subscribe(List.of(cluster.offersTopic(queue)));
    opened = consumer;
    thread.start(() -> run(consumer));
  }

  /**
   * How many offers to fetch at once. Each delivery of a batch takes at least its first offer, so
   * none reaches the group's limit of deliveries.
   */
  static int batchFor(Cluster cluster, int capacity) {
    var group = new ConfigResource(ConfigResource.Type.GROUP, cluster.taskWorkersGroup());
    try (Admin admin = cluster.admin()) {
      ConfigEntry limit =
          cluster
              .retryUntilAvailable(
                  () ->
                      cluster.await(
                          requireNonNull(
                              admin.describeConfigs(List.of(group)).values().get(group))))
              .get("share.delivery.count.limit");
      return Math.max(
          1,
          Math.min(
              capacity / 2,
              (limit == null ? DEFAULT_DELIVERY_LIMIT : Integer.parseInt(limit.value())) - 1));
    }
  }

  CompletableFuture<Void> ended() {
    return thread.ended();
  }

  private void run(ShareConsumer<String, byte[]> consumer) {
    try {
      while (!closing) {
        // A poll that comes back empty leaves a fetch in flight, so polling stops only after one
        // that did not.
        if (emptyPolls > 0 || attempts.awaitCapacity(HOLD)) {
          takeSome(consumer);
        }
      }
    } catch (WakeupException e) {
      LOG.debug("No longer taking offers");
    } finally {
      consumer.close(Duration.ofSeconds(2));
    }
  }

  private void takeSome(ShareConsumer<String, byte[]> consumer) {
    try {
      boolean room = true;
      for (ConsumerRecord<String, byte[]> record :
          consumer.poll(emptyPolls++ < EAGER_POLLS ? EAGER_POLL : POLL)) {
        emptyPolls = 0;
        Optional<Offer> offer = cluster.decodeOrSkip(record, Offer.class);
        room =
            room && !closing && (offer.isEmpty() || attempts.claim(offer.get().getAttempt(), HOLD));
        if (room) {
          waits.record(System.currentTimeMillis() - record.timestamp(), TimeUnit.MILLISECONDS);
        }
        consumer.acknowledge(record, room ? AcknowledgeType.ACCEPT : AcknowledgeType.RELEASE);
      }
      if (!room || !attempts.awaitCapacity(Duration.ZERO)) {
        consumer.commitAsync();
      }
    } catch (RetriableException e) {
      LOG.warn("Cannot read offers just now: {}", BelfryException.describe(e));
      Threads.pause(Duration.ofSeconds(1));
    }
  }

  @Override
  public void close() {
    closing = true;
    if (opened != null) {
      opened.wakeup();
    }
    thread.awaitEnd(Duration.ofSeconds(5));
  }
}
