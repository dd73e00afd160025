package dev.belfry.client;

import static java.util.Objects.requireNonNull;

import dev.belfry.schemas.BelfryException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.DescribeClusterOptions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.TopicExistsException;
import org.jspecify.annotations.Nullable;

/** Creates the topics that are missing, and checks those that exist. */
public final class TopicSetup {
  /** A retention of null keeps events for ever. */
  public record Options(int partitions, @Nullable Duration eventRetention, Duration logRetention) {
    public int partitionsOf(Topic topic) {
      return topic.kind() == Topic.Kind.INPUT || topic.kind() == Topic.Kind.SMALL_TABLE
          ? 1
          : partitions;
    }
  }

  private static final String FOR_EVER = "-1";

  /**
   * A broker must take a record whatever its time. One that it refused would fail its transaction
   * on every try.
   */
  public static final Map<String, String> ANY_TIMESTAMP =
      Map.of(
          "message.timestamp.before.max.ms",
          Long.toString(Long.MAX_VALUE),
          "message.timestamp.after.max.ms",
          Long.toString(Long.MAX_VALUE));

  private final Cluster cluster;
  private final Admin admin;
  private final Options options;
  private final short replicas;

  public TopicSetup(Cluster cluster, Admin admin, Options options) {
    this.cluster = cluster;
    this.admin = admin;
    this.options = options;
    // A broker that is away just now counts, or the topics would be short of a replica for ever.
    int brokers =
        cluster
            .await(
                admin
                    .describeCluster(new DescribeClusterOptions().includeFencedBrokers(true))
                    .nodes())
            .size();
    this.replicas = (short) cluster.config().number("topic.replicas", Math.min(3, brokers));
  }

  public short replicas() {
    return replicas;
  }

  /** One replica may be away, but a write is never acknowledged by a single one of three. */
  public int minInSync() {
    return Math.max(1, replicas - 1);
  }

  public void ensureTopics() {
    Set<String> existing = cluster.await(admin.listTopics().names());
    List<Topic> present =
        Arrays.stream(Topic.values())
            .filter(topic -> existing.contains(cluster.name(topic)))
            .toList();
    checkPartitions(present);
    create(
        Arrays.stream(Topic.values())
            .filter(topic -> !present.contains(topic))
            .map(
                topic ->
                    newTopic(
                        cluster.name(topic), options.partitionsOf(topic), settingsOf(topic.kind())))
            .toList());
    update(present, existing);
  }

  /**
   * Must come before a queue's first offer: a share group's defaults would skip offers, and deliver
   * aborted ones.
   */
  public void ensureQueues(Collection<String> queues) {
    var group = new ConfigResource(ConfigResource.Type.GROUP, cluster.taskWorkersGroup());
    cluster.await(
        admin
            .incrementalAlterConfigs(
                Map.of(
                    group,
                    List.of(
                        set("share.isolation.level", "read_committed"),
                        set("share.auto.offset.reset", "earliest"))))
            .all());
    // Workers fetch more offers at once where more deliveries are allowed. A broker may allow only
    // the lower limit, and Kafka 4.2 neither.
    for (String limit : List.of("17", "10")) {
      KafkaFuture<Void> raised =
          admin
              .incrementalAlterConfigs(
                  Map.of(group, List.of(set("share.delivery.count.limit", limit))))
              .all();
      if (raised
          .toCompletionStage()
          .handle((done, refusal) -> refusal == null)
          .toCompletableFuture()
          .join()) {
        break;
      }
    }
    create(
        queues.stream()
            .map(queue -> newTopic(cluster.offersTopic(queue), 1, settingsOf(Topic.Kind.TRANSIENT)))
            .toList());
  }

  /**
   * A DAG's state lives in the partition that its id hashes to, so another count would orphan it.
   */
  private void checkPartitions(List<Topic> present) {
    Map<String, TopicDescription> found =
        cluster.await(
            admin.describeTopics(present.stream().map(cluster::name).toList()).allTopicNames());
    for (Topic topic : present) {
      int actual = requireNonNull(found.get(cluster.name(topic))).partitions().size();
      if (actual != options.partitionsOf(topic)) {
        throw new BelfryException(
            ("expected %s to have %d partitions, but it has %d. The count is fixed when the topics are created: "
                    + "set topic.partitions to what it was then, or start afresh under another topic.prefix")
                .formatted(cluster.name(topic), options.partitionsOf(topic), actual));
      }
    }
  }

  private void update(List<Topic> present, Set<String> existing) {
    Map<String, List<AlterConfigOp>> changes = new HashMap<>();
    Stream.concat(
            present.stream().map(cluster::name), existing.stream().filter(this::isQueueOrChangelog))
        .forEach(
            name ->
                changes.put(
                    name,
                    ANY_TIMESTAMP.entrySet().stream()
                        .map(limit -> set(limit.getKey(), limit.getValue()))
                        .collect(Collectors.toCollection(ArrayList::new))));
    present.stream()
        .filter(topic -> topic.holdsEvents() || topic == Topic.LOGS)
        .forEach(
            topic ->
                requireNonNull(changes.get(cluster.name(topic)))
                    .add(
                        set(
                            "retention.ms",
                            requireNonNull(settingsOf(topic.kind()).get("retention.ms")))));
    Map<ConfigResource, Collection<AlterConfigOp>> request = new HashMap<>();
    changes.forEach(
        (name, own) -> request.put(new ConfigResource(ConfigResource.Type.TOPIC, name), own));
    cluster.await(admin.incrementalAlterConfigs(request).all());
  }

  private boolean isQueueOrChangelog(String name) {
    return name.startsWith(cluster.offersTopic(""))
        || (name.startsWith(cluster.schedulersGroup() + "-") && name.endsWith("-changelog"));
  }

  private void create(List<NewTopic> topics) {
    for (KafkaFuture<Void> created : admin.createTopics(topics).values().values()) {
      try {
        cluster.await(created);
      } catch (BelfryException e) {
        if (!(e.getCause() instanceof TopicExistsException)) {
          throw e;
        }
      }
    }
  }

  private NewTopic newTopic(String name, int partitions, Map<String, String> own) {
    Map<String, String> settings =
        new HashMap<>(
            Map.of(
                "cleanup.policy",
                "delete",
                "retention.bytes",
                FOR_EVER,
                "max.message.bytes",
                Integer.toString(Topic.MAX_RECORD_BYTES),
                "min.insync.replicas",
                Integer.toString(minInSync())));
    settings.putAll(ANY_TIMESTAMP);
    settings.putAll(own);
    return new NewTopic(name, partitions, replicas).configs(settings);
  }

  private Map<String, String> settingsOf(Topic.Kind kind) {
    return switch (kind) {
      // Streams merges its inputs by timestamp, so the broker's clock gives it their order of
      // arrival.
      case INPUT -> Map.of("retention.ms", FOR_EVER, "message.timestamp.type", "LogAppendTime");
      case WORK ->
          Map.of(
              "retention.ms",
              FOR_EVER,
              "message.timestamp.type",
              "LogAppendTime",
              "segment.bytes",
              "67108864");
      case EVENTS, RETRIES -> retention(options.eventRetention());
      case LOGS -> retention(options.logRetention());
      case TRANSIENT -> retention(Duration.ofDays(1));
      // Only closed segments are compacted, and readers of a table read all of it.
      case TABLE, SMALL_TABLE ->
          Map.of(
              "cleanup.policy",
              "compact",
              "segment.bytes",
              "8388608",
              "delete.retention.ms",
              "3600000");
    };
  }

  private static Map<String, String> retention(@Nullable Duration time) {
    return Map.of("retention.ms", time == null ? FOR_EVER : Long.toString(time.toMillis()));
  }

  private static AlterConfigOp set(String key, String value) {
    return new AlterConfigOp(new ConfigEntry(key, value), AlterConfigOp.OpType.SET);
  }
}
