package dev.belfry.harness;

import java.util.Map;
import org.testcontainers.DockerClientFactory;
import org.testcontainers.containers.GenericContainer;
import org.testcontainers.containers.Network;
import org.testcontainers.containers.wait.strategy.Wait;
import org.testcontainers.kafka.KafkaContainer;

/** Apache Kafka and Confluent's Schema Registry in Docker, in the versions of the Compose file. */
public final class Containers implements AutoCloseable {
  private static final int REGISTRY_PORT = 8081;

  private final Network network = Network.newNetwork();
  private final KafkaContainer kafka = new KafkaContainer("apache/kafka:4.4.0");
  private final GenericContainer<?> registry =
      new GenericContainer<>("confluentinc/cp-schema-registry:8.1.0");

  public static boolean areAvailable() {
    return DockerClientFactory.instance().isDockerAvailable();
  }

  /** Returns the settings by which a client reaches them. */
  Map<String, String> start() {
    kafka
        .withNetwork(network)
        .withListener("kafka:19092")
        .withEnv(
            Map.of(
                "KAFKA_SHARE_COORDINATOR_STATE_TOPIC_REPLICATION_FACTOR",
                "1",
                "KAFKA_SHARE_COORDINATOR_STATE_TOPIC_MIN_ISR",
                "1"))
        .start();
    registry.addExposedPort(REGISTRY_PORT);
    registry.setNetwork(network);
    registry.addEnv("SCHEMA_REGISTRY_HOST_NAME", "registry");
    registry.addEnv("SCHEMA_REGISTRY_KAFKASTORE_BOOTSTRAP_SERVERS", "kafka:19092");
    registry.setWaitStrategy(Wait.forHttp("/subjects"));
    registry.start();
    return Map.of(
        "bootstrap.servers",
        kafka.getBootstrapServers(),
        "schema.registry.url",
        "http://" + registry.getHost() + ":" + registry.getMappedPort(REGISTRY_PORT));
  }

  @Override
  public void close() {
    registry.stop();
    kafka.stop();
    network.close();
  }
}
