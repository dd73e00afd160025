package dev.belfry.client;

import static java.util.Objects.requireNonNull;

import dev.belfry.schemas.BelfryException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedSet;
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
  SortedSet<String> create(List<String> names) {
    return send(plansOf(names), false);
  }

  /** Does the same, except that Kafka only says whether it would create them. */
  public SortedSet<String> rehearse(List<String> names) {
    return send(plansOf(names), true);
  }

  private List<TopicPlan> plansOf(List<String> names) {
    int replicas = replicas();
    return names.stream().map(name -> plans.of(name, replicas)).toList();
  }

  int replicas() {
    return plans.chosenReplicas().orElseGet(this::possibleReplicas);
  }

  /**
   * A broker that is away just now must count, or the topics would be short of a replica for ever.
   * Kafka 3.9 does not list such a broker, but does place replicas on it.
   */
  private int possibleReplicas() {
    int present = cluster.await(admin.describeCluster().nodes()).size();
    int replicas = TopicPlans.USUAL_REPLICAS;
    while (replicas > present && !canPlace(replicas)) {
      replicas--;
    }
    return replicas;
  }

  private boolean canPlace(int replicas) {
    var trial = new NewTopic(cluster.name("trial"), 1, (short) replicas);
    return cluster
        .refusalOf(
            admin.createTopics(List.of(trial), new CreateTopicsOptions().validateOnly(true)).all())
        .isEmpty();
  }

  SortedSet<String> send(List<TopicPlan> topics, boolean validateOnly) {
    SortedSet<String> leftOut = new TreeSet<>();
    List<TopicPlan> pending = topics;
    while (!pending.isEmpty()) {
      Map<String, KafkaFuture<Void>> answers =
          admin
              .createTopics(
                  pending.stream().map(TopicCreator::requestFor).toList(),
                  new CreateTopicsOptions().validateOnly(validateOnly))
              .values();
      List<TopicPlan> again = new ArrayList<>();
      for (TopicPlan topic : pending) {
        Optional<ApiException> refusal =
            cluster
                .refusalOf(requireNonNull(answers.get(topic.name())))
                .filter(found -> !(found instanceof TopicExistsException));
        if (refusal.isPresent()) {
          List<TopicSetting> dropped = toDrop(topic, refusal.get());
          dropped.forEach(setting -> leftOut.add(setting.key()));
          again.add(topic.without(dropped));
        }
      }
      pending = again;
    }
    return leftOut;
  }

  private static NewTopic requestFor(TopicPlan topic) {
    return new NewTopic(topic.name(), topic.partitions(), (short) topic.replicas())
        .configs(topic.config());
  }

  /**
   * Services differ in the error that they answer with, and some do not say which setting they
   * mean. Then the one that matters least goes first.
   */
  private static List<TopicSetting> toDrop(TopicPlan topic, ApiException refusal) {
    List<TopicSetting> optional =
        topic.settings().stream().filter(setting -> !setting.isRequired()).toList();
    if (optional.isEmpty()
        || refusal instanceof AuthorizationException
        || refusal instanceof InvalidReplicationFactorException) {
      throw cannotCreate(topic, refusal);
    }
    String reason = BelfryException.describe(refusal);
    List<TopicSetting> named =
        optional.stream().filter(setting -> reason.contains(setting.key())).toList();
    return named.isEmpty() ? optional.subList(optional.size() - 1, optional.size()) : named;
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
