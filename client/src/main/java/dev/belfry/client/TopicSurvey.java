package dev.belfry.client;

import static java.util.Objects.requireNonNull;

import dev.belfry.schemas.BelfryException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;

/**
 * How an installation's topics compare with their plans.
 *
 * @param hidden those that the credentials may not see, or whose settings they may not
 */
public record TopicSurvey(
    List<TopicDescription> found,
    List<String> missing,
    List<String> hidden,
    List<Resized> resized,
    List<Difference> differences) {

  /** A topic with another number of partitions than planned. */
  public record Resized(String topic, int planned, int actual) {}

  /** A value that does not do for a setting. */
  public record Difference(String topic, TopicSetting setting, String actual) {
    @Override
    public String toString() {
      return topic + " has " + setting.key() + "=" + actual + " instead of " + setting.value();
    }
  }

  public static TopicSurvey take(Cluster cluster, Admin admin, TopicPlans plans) {
    var survey =
        new TopicSurvey(
            new ArrayList<>(),
            new ArrayList<>(),
            new ArrayList<>(),
            new ArrayList<>(),
            new ArrayList<>());
    List<String> names = plans.names();
    Map<String, KafkaFuture<TopicDescription>> topics =
        admin.describeTopics(names).topicNameValues();
    Map<ConfigResource, KafkaFuture<Config>> configs =
        admin.describeConfigs(names.stream().map(TopicSurvey::resource).toList()).values();
    for (String name : names) {
      try {
        TopicDescription topic = cluster.await(requireNonNull(topics.get(name)));
        // What suits a topic depends on the replicas that it has, not on those of a new one.
        TopicPlan plan = plans.of(name, topic.partitions().get(0).replicas().size());
        survey.note(plan, topic);
        survey.note(plan, cluster.await(requireNonNull(configs.get(resource(name)))));
      } catch (BelfryException e) {
        if (e.getCause() instanceof UnknownTopicOrPartitionException) {
          survey.missing.add(name);
        } else if (e.getCause() instanceof AuthorizationException) {
          survey.hidden.add(name);
        } else {
          throw e;
        }
      }
    }
    return survey;
  }

  static ConfigResource resource(String topic) {
    return new ConfigResource(ConfigResource.Type.TOPIC, topic);
  }

  private void note(TopicPlan plan, TopicDescription topic) {
    found.add(topic);
    if (topic.partitions().size() != plan.partitions()) {
      resized.add(new Resized(plan.name(), plan.partitions(), topic.partitions().size()));
    }
  }

  private void note(TopicPlan plan, Config config) {
    for (TopicSetting setting : plan.settings()) {
      // A service does not show a setting that it lacks or manages by itself.
      ConfigEntry actual = config.get(setting.key());
      if (actual != null && actual.value() != null && !setting.suffices().test(actual.value())) {
        differences.add(new Difference(plan.name(), setting, actual.value()));
      }
    }
  }
}
