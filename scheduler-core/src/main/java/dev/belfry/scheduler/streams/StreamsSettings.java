package dev.belfry.scheduler.streams;

import dev.belfry.client.Cluster;
import dev.belfry.client.Topic;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Properties;
import org.apache.kafka.streams.StreamsConfig;

/** How the scheduler sets up Kafka Streams. */
final class StreamsSettings {
  private static final int FETCH_BYTES = 32 << 10;
  private static final int HELD_RECORDS = 100;

  private StreamsSettings() {}

  static Properties of(Cluster cluster, String name, Path stateFolder) {
    Map<String, Object> defaults = new HashMap<>();
    // Pace asks for every commit, so this is only a backstop.
    defaults.put("commit.interval.ms", 1000);
    // The first write of a transaction is often refused while the last one completes.
    defaults.put("retry.backoff.ms", 3);
    // Every record names its partition, and a commit sends all that is waiting, so the sender can
    // sleep until then.
    defaults.put("producer.linger.ms", 100);
    defaults.put("producer.partitioner.adaptive.partitioning.enable", false);
    // A timer's marker waits until all of the fetches before it have been worked off. A fetch takes
    // at least one batch.
    defaults.put("producer.batch.size", FETCH_BYTES);
    // Streams also works off all that it holds before it polls again.
    defaults.put(StreamsConfig.BUFFERED_RECORDS_PER_PARTITION_CONFIG, HELD_RECORDS);
    // A partition that was paused behind a backlog is missing from the fetch in flight, and waits
    // this long for the next. Empty fetches are most of an idle broker's work.
    defaults.put("consumer.fetch.max.wait.ms", 250);
    // The shortest that a broker allows by default: this is how long a dead scheduler keeps its
    // DAGs.
    defaults.put("consumer.session.timeout.ms", 6000);
    defaults.put("consumer.heartbeat.interval.ms", 1000);
    // A dead scheduler's open transaction holds up its partitions' readers until it times out.
    defaults.put("producer.transaction.timeout.ms", 5000);
    defaults.put("producer.request.timeout.ms", 4000);
    defaults.put("num.standby.replicas", 1);
    defaults.put("statestore.cache.max.bytes", 32 << 20);
    Map<String, Object> settings =
        cluster.settings(
            "scheduler.",
            defaults,
            Map.of(
                "application.id",
                cluster.schedulersGroup(),
                "processing.guarantee",
                StreamsConfig.EXACTLY_ONCE_V2,
                "group.protocol",
                "classic",
                "main.consumer.group.instance.id",
                name,
                "main.consumer.auto.offset.reset",
                "earliest",
                "state.dir",
                stateFolder.toString(),
                "producer.max.request.size",
                Topic.MAX_RECORD_BYTES));
    defaultForMainConsumer(settings, "max.partition.fetch.bytes", FETCH_BYTES);
    defaultForMainConsumer(settings, "max.poll.records", HELD_RECORDS);
    // Streams would take Belfry's own topic.* keys for settings of its changelogs, which
    // TopicSetup has created.
    settings.keySet().removeIf(key -> key.startsWith(StreamsConfig.TOPIC_PREFIX));
    var properties = new Properties();
    properties.putAll(settings);
    return properties;
  }

  /** Restoring should still read much at once. This prefix would outrank the user's other forms. */
  private static void defaultForMainConsumer(Map<String, Object> settings, String key, int value) {
    if (!settings.containsKey(key) && !settings.containsKey(StreamsConfig.consumerPrefix(key))) {
      settings.putIfAbsent(StreamsConfig.mainConsumerPrefix(key), value);
    }
  }
}
