package dev.belfry.cli.cluster;

import static java.util.Comparator.comparing;

import dev.belfry.client.Cluster;
import dev.belfry.client.Topic;
import dev.belfry.scheduler.streams.RowTypes;
import dev.belfry.schemas.AvroBinary;
import dev.belfry.schemas.AvroJson;
import dev.belfry.schemas.BelfryException;
import dev.belfry.schemas.registry.RegistryClient;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.DescribeTopicsOptions;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.resource.ResourceType;

/** Whether one installation's ACLs, scheduler and schemas are as they should be. */
record InstallationChecks(Cluster cluster, Admin admin) {
  /** A scheduler needs these only if a topic is missing or differs, which TopicChecks tries. */
  private static final Set<AclOperation> FOR_SETUP =
      Set.of(AclOperation.CREATE, AclOperation.ALTER_CONFIGS);

  /**
   * Kafka tells a client what it may do with a topic that exists, and whether it may see a group.
   */
  Finding access(Map<String, List<Permission>> roles) {
    Map<String, KafkaFuture<TopicDescription>> topics = describeTopics();
    Map<String, Boolean> groups = new HashMap<>();
    Map<String, List<String>> lacking = new LinkedHashMap<>();
    roles.forEach(
        (role, permissions) ->
            lacking.put(
                role,
                permissions.stream()
                    .filter(permission -> !FOR_SETUP.contains(permission.operation()))
                    .flatMap(
                        permission -> {
                          String name =
                              permission.resource().name()
                                  + (permission.isPrefix() ? "default" : "");
                          Stream<String> denied =
                              switch (permission.resource().resourceType()) {
                                case GROUP ->
                                    Stream.of(name)
                                        .filter(
                                            group ->
                                                groups.computeIfAbsent(
                                                    group,
                                                    any ->
                                                        isDenied(
                                                            admin
                                                                .listConsumerGroupOffsets(group)
                                                                .all())))
                                        .map(group -> "the group " + group);
                                case TRANSACTIONAL_ID ->
                                    Stream.of(name)
                                        .filter(
                                            id ->
                                                isDenied(
                                                    admin.describeTransactions(List.of(id)).all()))
                                        .map(
                                            id ->
                                                "the transactions "
                                                    + permission.resource().name()
                                                    + "*");
                                default ->
                                    topics.entrySet().stream()
                                        .filter(
                                            topic ->
                                                permission.covers(
                                                        ResourceType.TOPIC, topic.getKey())
                                                    && !allows(
                                                        topic.getValue(), permission.operation()))
                                        .map(Map.Entry::getKey);
                              };
                          return denied.map(
                              what -> AvroJson.word(permission.operation()) + " on " + what);
                        })
                    .toList()));

    List<String> possible =
        lacking.entrySet().stream()
            .filter(role -> role.getValue().isEmpty())
            .map(Map.Entry::getKey)
            .toList();
    Map.Entry<String, List<String>> nearest =
        Collections.min(lacking.entrySet(), comparing(role -> role.getValue().size()));
    return possible.isEmpty()
        ? Finding.failed(
            "as "
                + nearest.getKey()
                + ", these credentials lack "
                + Finding.some(nearest.getValue()),
            "have an administrator run `belfry acls " + nearest.getKey() + "=User:NAME --apply`")
        : Finding.ok("these credentials will do for " + String.join(", ", possible));
  }

  Finding scheduler() {
    int running = cluster.countSchedulers(admin);
    return running > 0
        ? Finding.ok(running + " running")
        : Finding.warning(
            "none is running, so no run starts and no miss is reported", "run `belfry scheduler`");
  }

  Finding registry(boolean reachesKafka) {
    var registry = new RegistryClient(cluster.config());
    try {
      if (reachesKafka) {
        try {
          cluster.requireOwnRegistry();
        } catch (AuthorizationException e) {
          // The check of the ACLs reports that.
        }
      }
      List<String> missing =
          cluster.subjects(RowTypes.TYPES).entrySet().stream()
              .filter(
                  subject ->
                      !registry.has(subject.getKey(), AvroBinary.schemaOf(subject.getValue())))
              .map(Map.Entry::getKey)
              .toList();
      if (missing.isEmpty()) {
        return Finding.ok("it has all of this version's schemas");
      }
      return new Finding(
          cluster.config().flag("auto.register.schemas", true)
              ? Finding.Grade.WARNING
              : Finding.Grade.FAILED,
          "it lacks this version's " + Finding.some(missing),
          "run `belfry schemas --register`");
    } catch (BelfryException e) {
      return Finding.failed(
          BelfryException.describe(e),
          "check schema.registry.url, basic.auth.user.info or bearer.auth.*, and schema.registry.ssl.truststore.location");
    }
  }

  private Map<String, KafkaFuture<TopicDescription>> describeTopics() {
    List<String> names = Arrays.stream(Topic.values()).map(cluster::name).toList();
    return new TreeMap<>(
        admin
            .describeTopics(names, new DescribeTopicsOptions().includeAuthorizedOperations(true))
            .topicNameValues());
  }

  private boolean allows(KafkaFuture<TopicDescription> topic, AclOperation operation) {
    if (failureOf(topic).isPresent()) {
      return !isDenied(topic);
    }
    // A service need not say what is allowed.
    Set<AclOperation> allowed = cluster.await(topic).authorizedOperations();
    return allowed == null || allowed.contains(operation);
  }

  private boolean isDenied(KafkaFuture<?> call) {
    return failureOf(call).filter(AuthorizationException.class::isInstance).isPresent();
  }

  private Optional<Throwable> failureOf(KafkaFuture<?> call) {
    try {
      cluster.await(call);
      return Optional.empty();
    } catch (BelfryException e) {
      return Optional.ofNullable(e.getCause());
    }
  }
}
