package dev.belfry.cli.cluster;

import static java.util.Objects.requireNonNull;

import dev.belfry.client.Cluster;
import dev.belfry.model.text.Durations;
import dev.belfry.schemas.BelfryException;
import dev.belfry.text.Spelling;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.AuthenticationException;
import org.apache.kafka.common.errors.InvalidRequestException;
import org.apache.kafka.common.errors.PolicyViolationException;
import org.apache.kafka.common.errors.SslAuthenticationException;
import org.apache.kafka.common.errors.UnsupportedVersionException;

/** Whether the brokers can be reached, and can do what Belfry needs. */
record BrokerChecks(Cluster cluster, Admin admin) {
  private static final List<String> INTERNAL_TOPICS =
      List.of("offsets.topic", "transaction.state.log");
  private static final String ABORT_SCAN =
      "transaction.abort.timed.out.transaction.cleanup.interval.ms";

  /** The level of metadata.version that came with Kafka 3.9. */
  private static final int OLDEST_LEVEL = 21;

  Finding connection() {
    try {
      String protocol = cluster.config().get("security.protocol").orElse("PLAINTEXT");
      return Finding.ok(Spelling.count(brokers().size(), "broker") + " over " + protocol);
    } catch (BelfryException e) {
      Throwable cause = e.getCause();
      return Finding.failed(
          BelfryException.describe(e),
          cause instanceof SslAuthenticationException
              ? "name the brokers' certificate authority in ssl.truststore.location, and use a host name that their certificates carry"
              : cause instanceof AuthenticationException
                  ? "check sasl.mechanism, and the user and password in sasl.jaas.config"
                  : "check bootstrap.servers, that security.protocol is the listener's, and that the brokers' advertised.listeners can be reached from here");
    }
  }

  Finding version() {
    int level = metadataLevel();
    if (level == 0) {
      return Finding.unchecked("the brokers do not say, as with ZooKeeper and some services");
    }
    return level >= OLDEST_LEVEL
        ? Finding.ok("Kafka 3.9 or later, at metadata level " + level)
        : Finding.warning(
            "the cluster runs as a version of Kafka before 3.9, on which Belfry is untested",
            "upgrade the brokers, then their metadata.version with kafka-features.sh");
  }

  Finding settings() {
    Config settings = brokerSettings();
    if (settings.entries().isEmpty()) {
      return Finding.unchecked("the brokers do not show them");
    }
    int brokers = brokers().size();
    List<String> changes = new ArrayList<>();
    for (String topic : INTERNAL_TOPICS) {
      Stream.of(".replication.factor", ".min.isr")
          .map(topic::concat)
          .filter(key -> number(settings, key) > brokers)
          .forEach(key -> changes.add(key + "=" + brokers));
    }
    if (number(settings, "group.min.session.timeout.ms")
        > cluster.config().number("scheduler.consumer.session.timeout.ms", 6000)) {
      changes.add("group.min.session.timeout.ms=6000");
    }
    return changes.isEmpty()
        ? Finding.ok("they suit " + Spelling.count(brokers, "broker"))
        : Finding.failed(
            "groups or transactions cannot start",
            "set " + String.join(", ", changes) + " on the brokers");
  }

  Finding failover() {
    long scan = number(brokerSettings(), ABORT_SCAN);
    if (scan == 0) {
      return Finding.unchecked("the brokers do not show " + ABORT_SCAN);
    }
    return scan <= 1000
        ? Finding.ok("a dead scheduler's transaction is ended at once")
        : Finding.warning(
            "a dead scheduler's transaction can hold up events for "
                + Durations.format(Duration.ofMillis(scan))
                + " longer",
            "set " + ABORT_SCAN + "=1000 on the brokers, if your service allows it");
  }

  private Collection<Node> brokers() {
    return cluster.await(admin.describeCluster().nodes());
  }

  private int metadataLevel() {
    return Optional.ofNullable(
            cluster
                .await(admin.describeFeatures().featureMetadata())
                .finalizedFeatures()
                .get("metadata.version"))
        .map(range -> (int) range.maxVersionLevel())
        .orElse(0);
  }

  private Config brokerSettings() {
    var broker =
        new ConfigResource(ConfigResource.Type.BROKER, brokers().iterator().next().idString());
    try {
      return cluster.await(
          requireNonNull(admin.describeConfigs(List.of(broker)).values().get(broker)));
    } catch (BelfryException e) {
      // A hosted service may decline the question altogether.
      if (e.getCause() instanceof InvalidRequestException
          || e.getCause() instanceof PolicyViolationException
          || e.getCause() instanceof UnsupportedVersionException) {
        return new Config(List.of());
      }
      throw e;
    }
  }

  /** Zero for a setting that a hosted cluster hides. */
  private static long number(Config settings, String key) {
    return Optional.ofNullable(settings.get(key))
        .map(ConfigEntry::value)
        .map(Long::parseLong)
        .orElse(0L);
  }
}
