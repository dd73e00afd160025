package dev.belfry.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.client.Cluster;
import dev.belfry.client.Topic;
import dev.belfry.client.TopicReader;
import dev.belfry.events.DagRunStateChanged;
import dev.belfry.events.RunState;
import java.time.Duration;
import java.time.Instant;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.apache.avro.specific.SpecificRecord;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;

/**
 * Follows one event topic from now on, as any consumer would. A no-op task has no other effect to
 * be timed by.
 */
final class Watcher<T extends SpecificRecord> implements AutoCloseable {
  private final Cluster cluster;
  private final Class<T> type;
  private final KafkaConsumer<String, byte[]> consumer;

  Watcher(Cluster cluster, Topic topic, Class<T> type) {
    this.cluster = cluster;
    this.type = type;
    this.consumer = cluster.reader();
    TopicReader.startAtEnd(consumer, cluster.partitions(consumer, topic));
  }

  /**
   * Runs the trigger, and returns the seconds from the instant that it returns until that many runs
   * have succeeded.
   */
  static double secondsUntilSuccess(Cluster cluster, int runs, Supplier<Instant> trigger) {
    try (var watcher = new Watcher<>(cluster, Topic.DAG_RUN_EVENTS, DagRunStateChanged.class)) {
      Instant start = trigger.get();
      watcher.await(runs, run -> run.getState() == RunState.SUCCESS);
      return Duration.between(start, Instant.now()).toMillis() / 1000.0;
    }
  }

  /** Shows each event to the test as it arrives, until that many have passed. */
  void await(int count, Predicate<T> test) {
    Instant end = Instant.now().plus(Duration.ofMinutes(10));
    for (int passed = 0; passed < count; ) {
      assertThat(Instant.now()).as("%d of %d events have come", passed, count).isBefore(end);
      for (ConsumerRecord<String, byte[]> record : consumer.poll(Duration.ofSeconds(1))) {
        passed += test.test(cluster.decode(record, type)) ? 1 : 0;
      }
    }
  }

  @Override
  public void close() {
    consumer.close();
  }
}
