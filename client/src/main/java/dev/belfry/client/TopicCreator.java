package dev.belfry.client;

import static java.util.Objects.requireNonNull;

import dev.belfry.schemas.BelfryException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.CreateTopicsOptions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.errors.ApiException;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.InvalidReplicationFactorException;
import org.apache.kafka.common.errors.TopicExistsException;

/** Creates topics, and leaves out a setting that Kafka refuses if Belfry can do without it. */
public final class TopicCreator {
  private final Cluster cluster;
  private final Admin admin;
  private final TopicPlans plans;

  public TopicCreator(Cluster cluster, Admin admin, TopicPlans plans) {
    this.cluster = cluster;
    this.admin = admin;
    this.plans = plans;
  }

  /** Returns the keys of the settings that it left out. */
  Set<String> create(List<String> names) {
    return send(plansOf(names), false);
  }

  /** Does the same, except that Kafka only says whether it would create them. */
  public Set<String> rehearse(List<String> names) {
    return send(plansOf(names), true);
  }

  private List<TopicPlan> plansOf(List<String> names) {
    int replicas = plans.chosenReplicas().orElseGet(this::possibleReplicas);
    return names.stream().map(name -> plans.of(name, replicas)).toList();
  }

  /**
   * A broker that is away just now must count, or the topics would be short of a replica for ever.
   * Kafka 3.9 does not list such a broker, but does place replicas on it.
   */
  private int possibleReplicas() {
    int present = cluster.await(admin.describeCluster().nodes()).size();
    int replicas = TopicPlans.USUAL_REPLICAS;
    while (replicas > present && refusalOf(1, replicas, List.of()).isPresent()) {
      replicas--;
    }
    return replicas;
  }

  private Set<String> send(List<TopicPlan> topics, boolean validateOnly) {
    Map<TopicPlan, ApiException> refused = request(topics, validateOnly);
    // Many topics have the same settings, and would get the same answers.
    Map<Map<String, String>, Set<String>> refusedKeys = new HashMap<>();
    List<TopicPlan> reduced = new ArrayList<>();
    for (TopicPlan topic : refused.keySet()) {
      reduced.add(
          topic.without(refusedKeys.computeIfAbsent(topic.config(), any -> keysToDrop(topic))));
    }
    request(reduced, validateOnly)
        .forEach(
            (topic, refusal) -> {
              throw cannotCreate(topic, refusal);
            });
    Set<String> leftOut = new TreeSet<>();
    refusedKeys.values().forEach(leftOut::addAll);
    return leftOut;
  }

  /**
   * A refusal need not say which setting it means. So this drops those that matter least until
   * Kafka agrees, and then takes back each that was not to blame.
   */
  private Set<String> keysToDrop(TopicPlan topic) {
    List<String> optional =
        topic.settings().stream().filter(it -> !it.isRequired()).map(TopicSetting::key).toList();
    Set<String> dropped = new HashSet<>();
    Optional<ApiException> refusal = refusalOf(topic);
    while (refusal.isPresent()) {
      if (dropped.size() == optional.size()) {
        throw cannotCreate(topic.without(dropped), refusal.get());
      }
      dropped.add(optional.get(optional.size() - 1 - dropped.size()));
      refusal = refusalOf(topic.without(dropped));
    }
    for (String key : optional) {
      if (dropped.remove(key) && refusalOf(topic.without(dropped)).isPresent()) {
        dropped.add(key);
      }
    }
    return dropped;
  }

  private Optional<ApiException> refusalOf(TopicPlan topic) {
    return refusalOf(topic.partitions(), topic.replicas(), topic.settings());
  }

  /** It asks under a name that stays free, since another scheduler may be creating the real one. */
  private Optional<ApiException> refusalOf(
      int partitions, int replicas, List<TopicSetting> settings) {
    var trial = new TopicPlan(cluster.name("trial"), partitions, replicas, settings);
    return request(List.of(trial), true).values().stream().findFirst();
  }

  /** Returns the refusals. That a topic has been created meanwhile is not one. */
  private Map<TopicPlan, ApiException> request(List<TopicPlan> topics, boolean validateOnly) {
    Map<String, KafkaFuture<Void>> answers =
        admin
            .createTopics(
                topics.stream().map(TopicCreator::requestFor).toList(),
                new CreateTopicsOptions().validateOnly(validateOnly))
            .values();
    Map<TopicPlan, ApiException> refused = new LinkedHashMap<>();
    for (TopicPlan topic : topics) {
      cluster
          .refusalOf(requireNonNull(answers.get(topic.name())))
          .filter(refusal -> !(refusal instanceof TopicExistsException))
          .ifPresent(refusal -> refused.put(topic, refusal));
    }
    return refused;
  }

  private static NewTopic requestFor(TopicPlan topic) {
    return new NewTopic(topic.name(), topic.partitions(), (short) topic.replicas())
        .configs(topic.config());
  }

  private static BelfryException cannotCreate(TopicPlan topic, ApiException refusal) {
    if (refusal instanceof AuthorizationException) {
      return new BelfryException(
          "there is no topic "
              + topic.name()
              + ", and these credentials may not create it. Create those that `belfry topics`"
              + " lists, or give the scheduler the rights that `belfry acls` lists",
          refusal);
    }
    return new BelfryException(
        "Kafka refuses to create %s: %s. %s"
            .formatted(
                topic.name(),
                BelfryException.describe(refusal).replaceFirst("\\.$", ""),
                refusal instanceof InvalidReplicationFactorException
                    ? "Set topic.replicas to a number that the cluster allows"
                    : "Check topic.partitions, topic.replicas and any topic.config keys, or have"
                        + " the cluster allow "
                        + topic.settings()),
        refusal);
  }
}
