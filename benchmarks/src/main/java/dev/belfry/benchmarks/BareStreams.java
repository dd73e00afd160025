package dev.belfry.benchmarks;

import dev.belfry.client.Cluster;
import dev.belfry.harness.Installation;
import java.util.Map;
import java.util.Properties;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.Topology;
import org.apache.kafka.streams.state.StoreBuilder;
import org.apache.kafka.streams.state.Stores;

/** Kafka Streams, exactly once, on the broker of {@code up}. */
final class BareStreams {
  static final String STORE = "rows";
  static final int PARTITIONS = 1;

  private BareStreams() {}

  static void createTopics(Cluster cluster, String... names) {
    try (Admin admin = cluster.admin()) {
      cluster.await(
          admin
              .createTopics(
                  Stream.of(names).map(name -> new NewTopic(name, PARTITIONS, (short) 1)).toList())
              .all());
    }
  }

  static StoreBuilder<?> store() {
    return Stores.keyValueStoreBuilder(
        Stores.persistentKeyValueStore(STORE), Serdes.String(), Serdes.ByteArray());
  }

  static KafkaStreams start(
      Installation installation, Topology topology, Map<String, Object> tuning) {
    var settings = new Properties();
    settings.putAll(installation.cluster().config().forKafka());
    settings.remove("topic.partitions");
    settings.putAll(
        Map.of(
            "application.id",
            "bare",
            "processing.guarantee",
            "exactly_once_v2",
            "poll.ms",
            5,
            "retry.backoff.ms",
            5,
            "state.dir",
            installation.folder.resolve("state").toString(),
            "default.key.serde",
            Serdes.StringSerde.class,
            "default.value.serde",
            Serdes.ByteArraySerde.class));
    settings.putAll(tuning);
    var streams = new KafkaStreams(topology, settings);
    streams.start();
    return streams;
  }
}
