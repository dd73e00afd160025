package dev.belfry.scheduler.streams;

import dev.belfry.client.Cluster;
import dev.belfry.client.Role;
import dev.belfry.client.Threads;
import dev.belfry.client.Topic;
import dev.belfry.client.TopicSetup;
import dev.belfry.model.Job;
import dev.belfry.scheduler.engine.EngineSettings;
import dev.belfry.scheduler.engine.state.RowCodec;
import dev.belfry.schemas.BelfryException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.CloseOptions;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StreamsConfig;
import org.apache.kafka.streams.Topology;
import org.apache.kafka.streams.errors.StreamsUncaughtExceptionHandler.StreamThreadExceptionResponse;
import org.apache.kafka.streams.state.KeyValueStore;
import org.apache.kafka.streams.state.StoreBuilder;
import org.apache.kafka.streams.state.Stores;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One scheduler process. Any number share the partitions between them. */
public final class Scheduler implements Role {
  /**
   * How to run.
   *
   * @param name stays the same across restarts, so that a killed process need not be waited out
   * @param stateFolder holds a copy of what is in Kafka, and may be deleted
   */
  public record Options(
      String name, Path stateFolder, TopicSetup.Options topics, EngineSettings engine) {}

  private static final Logger LOG = LoggerFactory.getLogger(Scheduler.class);

  private final Cluster cluster;
  private final Admin admin;
  private final KafkaStreams streams;
  private final Markers markers;
  private final Janitor janitor;
  private final CompletableFuture<Void> ready = new CompletableFuture<>();
  private final CompletableFuture<Void> ended = new CompletableFuture<>();
  private final Health health;

  /** Creates what is missing in Kafka and the registry, and starts. */
  public Scheduler(Cluster cluster, Options options) {
    this.cluster = cluster;
    StateFolder.loadLibrary();
    this.admin = cluster.admin();
    try {
      TopicSetup setup = prepare(cluster, admin, options.topics());
      var router = new Router(cluster, options.topics().partitions());
      markers = new Markers(cluster, router);
      health = new Health(() -> markers.nudge(options.topics().partitions()));
      Meters.expectPartitions(options.topics().partitions());
      Topology topology =
          topology(router, new RegisteredRows(cluster), new Queues(setup), options.engine());
      streams =
          StateFolder.open(options.stateFolder(), () -> start(topology, settings(options, setup)));
    } catch (RuntimeException e) {
      admin.close(Duration.ZERO);
      throw e;
    }
    janitor = new Janitor(cluster, admin);
  }

  private KafkaStreams start(Topology topology, Properties settings) {
    var started = new KafkaStreams(topology, settings, new PacedClients(), SteadyTime.PROCESS);
    started.setUncaughtExceptionHandler(this::recoverFrom);
    started.setStateListener(
        (state, before) -> {
          if (state == KafkaStreams.State.RUNNING && !ready.isDone()) {
            var unused = Threads.start("refreshing", this::becomeReady);
          }
          if (state == KafkaStreams.State.ERROR) {
            ended.completeExceptionally(
                new BelfryException("the scheduler has stopped on an error"));
          }
        });
    try {
      started.start();
    } catch (RuntimeException e) {
      started.close();
      throw e;
    }
    return started;
  }

  private void becomeReady() {
    while (Refresher.isAnyUnderWay()) {
      Threads.pause(Duration.ofMillis(20));
    }
    ready.complete(null);
  }

  /** Creates the topics and registers the schemas, as a scheduler does when it starts. */
  public static void prepare(Cluster cluster, TopicSetup.Options topics) {
    try (Admin admin = cluster.admin()) {
      prepare(cluster, admin, topics);
    }
  }

  private static TopicSetup prepare(Cluster cluster, Admin admin, TopicSetup.Options topics) {
    TopicSetup setup =
        cluster.retryUntilAvailable(
            () -> {
              var attempt = new TopicSetup(cluster, admin, topics);
              attempt.ensureTopics();
              attempt.ensureQueues(List.of(Job.DEFAULT_QUEUE));
              return attempt;
            });
    // Fetching every id now means that no write will have to wait for the registry.
    cluster.publishSchemas(RowTypes.TYPES);
    return setup;
  }

  private Topology topology(Router router, RowCodec codec, Queues queues, EngineSettings engine) {
    var bytes = new ByteArrayDeserializer();
    var topology =
        new Topology()
            .addSource(
                "requests",
                bytes,
                bytes,
                cluster.name(Topic.DAGS),
                cluster.name(Topic.COMMANDS),
                cluster.name(Topic.PROBES))
            .addProcessor("intake", () -> new Intake(cluster, router), "requests")
            .addStateStore(store(Intake.STORE), "intake")
            .addSource(
                "inputs", bytes, bytes, cluster.name(Topic.INBOX), cluster.name(Topic.REPORTS))
            .addProcessor(
                "partition",
                () ->
                    new PartitionProcessor(
                        context ->
                            new Partition(
                                context, cluster, router, markers, codec, queues, engine)),
                "inputs")
            .addStateStore(store(PartitionProcessor.STORE), "partition");
    Outbound.addSink(topology, "intake");
    Outbound.addSink(topology, "partition");
    return topology;
  }

  private static StoreBuilder<KeyValueStore<String, byte[]>> store(String name) {
    // The cache turns a row that changes many times in one transaction into one record of the
    // changelog.
    return Stores.keyValueStoreBuilder(
            Stores.persistentKeyValueStore(name), Serdes.String(), Serdes.ByteArray())
        .withCachingEnabled();
  }

  private Properties settings(Options options, TopicSetup setup) {
    Map<String, Object> defaults = new HashMap<>();
    // Pace asks for every commit, so this is only a backstop.
    defaults.put("commit.interval.ms", 1000);
    // The first write of a transaction is often refused while the last one completes.
    defaults.put("retry.backoff.ms", 3);
    // Every record names its partition, and a commit sends all that is waiting, so the sender can
    // sleep until then.
    defaults.put("producer.linger.ms", 100);
    defaults.put("producer.partitioner.adaptive.partitioning.enable", false);
    defaults.put("producer.batch.size", 131_072);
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
                options.name(),
                "main.consumer.auto.offset.reset",
                "earliest",
                "state.dir",
                options.stateFolder().toString(),
                "replication.factor",
                (int) setup.replicas(),
                "producer.max.request.size",
                Topic.MAX_RECORD_BYTES));
    // Streams would take Belfry's own topic.* keys for settings of its changelogs.
    settings.keySet().removeIf(key -> key.startsWith(StreamsConfig.TOPIC_PREFIX));
    settings.putAll(
        Map.of(
            "topic.max.message.bytes",
            Topic.MAX_RECORD_BYTES,
            "topic.min.insync.replicas",
            setup.minInSync(),
            "topic.segment.bytes",
            32 << 20));
    TopicSetup.ANY_TIMESTAMP.forEach(
        (key, value) -> settings.put(StreamsConfig.TOPIC_PREFIX + key, value));
    var properties = new Properties();
    properties.putAll(settings);
    return properties;
  }

  private StreamThreadExceptionResponse recoverFrom(Throwable failure) {
    if (health.survives(failure)) {
      LOG.warn(
          "A scheduler thread failed, and starts again from its last commit: {}",
          BelfryException.describe(failure));
      LOG.debug("The failure was", failure);
      return StreamThreadExceptionResponse.REPLACE_THREAD;
    }
    ended.completeExceptionally(
        new BelfryException(
            "the scheduler keeps failing: " + BelfryException.describe(failure), failure));
    return StreamThreadExceptionResponse.SHUTDOWN_CLIENT;
  }

  @Override
  public CompletableFuture<Void> ready() {
    return ready;
  }

  @Override
  public boolean isReady() {
    return ready.isDone() && streams.state() == KafkaStreams.State.RUNNING;
  }

  @Override
  public CompletableFuture<Void> ended() {
    return ended;
  }

  @Override
  public void close() {
    janitor.close();
    health.close();
    streams.close(
        CloseOptions.timeout(Duration.ofSeconds(20))
            .withGroupMembershipOperation(CloseOptions.GroupMembershipOperation.LEAVE_GROUP));
    markers.close();
    admin.close(Duration.ZERO);
    ended.complete(null);
  }
}
