package dev.belfry.harness;

import java.util.Map;
import java.util.Set;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.InvalidConfigurationException;
import org.apache.kafka.common.errors.PolicyViolationException;
import org.apache.kafka.server.policy.AlterConfigPolicy;
import org.apache.kafka.server.policy.CreateTopicPolicy;

/** Has a broker refuse what either Confluent Cloud or Amazon MSK's Express brokers do. */
public final class HostedPolicy implements CreateTopicPolicy, AlterConfigPolicy {
  public static final Map<String, String> BROKER_SETTINGS =
      Map.of(
          "create.topic.policy.class.name", HostedPolicy.class.getName(),
          "alter.config.policy.class.name", HostedPolicy.class.getName());

  /** Those that Express lists as open to change, and Confluent's segment.bytes. */
  private static final Set<String> EDITABLE =
      Set.of(
          "cleanup.policy",
          "delete.retention.ms",
          "max.compaction.lag.ms",
          "max.message.bytes",
          "message.timestamp.after.max.ms",
          "message.timestamp.before.max.ms",
          "message.timestamp.type",
          "min.compaction.lag.ms",
          "retention.bytes",
          "retention.ms",
          "segment.bytes");

  private static final long SMALLEST_SEGMENT = 52_428_800;
  private static final long LARGEST_RECORD = 8_388_608;

  @Override
  public void validate(CreateTopicPolicy.RequestMetadata request) {
    check(request.topic(), request.configs());
  }

  @Override
  public void validate(AlterConfigPolicy.RequestMetadata request) {
    if (request.resource().type() != ConfigResource.Type.TOPIC) {
      throw new PolicyViolationException("Only the settings of topics can be changed.");
    }
    check(request.resource().name(), request.configs());
  }

  private static void check(String topic, Map<String, String> settings) {
    // Kafka's own topics pass through both policies too.
    if (!topic.startsWith("__")) {
      settings.forEach(HostedPolicy::check);
    }
  }

  private static void check(String key, String value) {
    if (!EDITABLE.contains(key)) {
      // Express's words are not documented, so these are as unhelpful as they could be.
      throw new InvalidConfigurationException("The request has a protected setting.");
    }
    if (key.equals("segment.bytes") && Long.parseLong(value) < SMALLEST_SEGMENT) {
      throw violation(key, value, "is lower than the minimum allowed value of " + SMALLEST_SEGMENT);
    }
    if (key.equals("max.message.bytes") && Long.parseLong(value) > LARGEST_RECORD) {
      throw violation(key, value, "exceeded max limit of " + LARGEST_RECORD);
    }
  }

  private static PolicyViolationException violation(String key, String value, String fault) {
    return new PolicyViolationException(
        "Config property '%s' with value '%s' %s.".formatted(key, value, fault));
  }

  @Override
  public void configure(Map<String, ?> settings) {}

  @Override
  public void close() {}
}
