package dev.belfry.scheduler.streams;

import dev.belfry.client.Cluster;
import dev.belfry.client.Topic;
import dev.belfry.client.TopicReader;
import dev.belfry.client.history.Lines;
import dev.belfry.protocol.QueueStatus;
import dev.belfry.protocol.RankCount;
import dev.belfry.protocol.Status;
import io.micrometer.core.instrument.Metrics;
import io.micrometer.core.instrument.MultiGauge;
import io.micrometer.core.instrument.Tags;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.KafkaException;
import org.jspecify.annotations.Nullable;

/**
 * How many tasks wait on each queue. Every scheduler gives the sum over all partitions, its own or
 * not.
 */
final class QueueGauges {
  private static final MultiGauge WAITING =
      MultiGauge.builder("belfry.queue.offers").register(Metrics.globalRegistry);

  private final Cluster cluster;
  private final Map<String, QueueStatus> statuses = new HashMap<>();
  private @Nullable KafkaConsumer<String, byte[]> consumer;

  QueueGauges(Cluster cluster) {
    this.cluster = cluster;
  }

  synchronized void measure() {
    if (Metrics.globalRegistry.getRegistries().isEmpty()) {
      return;
    }
    try {
      TopicReader.readToEnd(opened(), this::read);
    } catch (KafkaException e) {
      throw cluster.explain(e);
    }
    Map<String, Integer> tasks = new TreeMap<>();
    for (QueueStatus status : statuses.values()) {
      int count = status.getLine().stream().mapToInt(RankCount::getTasks).sum();
      tasks.merge(status.getQueue(), count, Integer::sum);
    }
    List<MultiGauge.Row<?>> rows = new ArrayList<>();
    tasks.forEach((queue, count) -> rows.add(MultiGauge.Row.of(Tags.of("queue", queue), count)));
    WAITING.register(rows, true);
  }

  private KafkaConsumer<String, byte[]> opened() {
    if (consumer == null) {
      consumer = cluster.reader();
    }
    if (consumer.assignment().isEmpty()) {
      consumer.assign(cluster.partitions(consumer, Topic.STATUS, Lines.QUEUES));
    }
    return consumer;
  }

  private void read(ConsumerRecord<String, byte[]> record) {
    if (record.key() != null && record.key().startsWith(Lines.QUEUES) && record.value() != null) {
      cluster
          .decodeOrSkip(record, Status.class)
          .map(Status::getQueue)
          .ifPresent(status -> statuses.put(record.key(), status));
    }
  }

  synchronized void close() {
    if (consumer != null) {
      consumer.close(CloseOptions.timeout(Duration.ZERO));
    }
  }
}
