package dev.belfry.scheduler.streams;

import dev.belfry.client.Cluster;
import dev.belfry.client.Role;
import dev.belfry.client.Threads;
import dev.belfry.client.Topic;
import dev.belfry.client.TopicSetup;
import dev.belfry.scheduler.engine.EngineSettings;
import dev.belfry.schemas.BelfryException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Properties;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.AutoOffsetReset;
import org.apache.kafka.streams.CloseOptions;
import org.apache.kafka.streams.KafkaStreams;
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
  private final Options options;
  private final SteadyTime time = SteadyTime.PROCESS;
  private final Health health = new Health(time);
  private final Janitor janitor = new Janitor();
  private final CompletableFuture<Void> ready = new CompletableFuture<>();
  private final CompletableFuture<Void> ended = new CompletableFuture<>();

  /** What {@link #start} has opened, the newest first. */
  private final Deque<Runnable> closers = new ArrayDeque<>();

  private volatile boolean isRunning;

  public Scheduler(Cluster cluster, Options options) {
    this.cluster = cluster;
    this.options = options;
  }

  /** It first creates what is missing in Kafka and the registry. */
  @Override
  public void start() {
    int partitions = options.topics().partitions();
    StateFolder.loadLibrary();
    Admin admin = cluster.admin();
    closers.push(() -> admin.close(Duration.ZERO));
    prepare(cluster, admin, options.topics());
    var router = new Router(cluster, partitions);
    var markers = new Markers(cluster, router);
    closers.push(markers::close);
    markers.awaitTopics();
    Meters.expectPartitions(partitions);
    Topology topology = topology(router, markers);
    Properties settings = StreamsSettings.of(cluster, options.name(), options.stateFolder());
    KafkaStreams streams = StateFolder.open(options.stateFolder(), () -> start(topology, settings));
    closers.push(
        () ->
            streams.close(
                CloseOptions.timeout(Duration.ofSeconds(20))
                    .withGroupMembershipOperation(
                        CloseOptions.GroupMembershipOperation.LEAVE_GROUP)));
    health.start(() -> markers.nudge(partitions));
    janitor.start(cluster, admin);
  }

  private KafkaStreams start(Topology topology, Properties settings) {
    var started = new KafkaStreams(topology, settings, new PacedClients(), time);
    started.setUncaughtExceptionHandler(this::recoverFrom);
    started.setStateListener(
        (state, before) -> {
          isRunning = state == KafkaStreams.State.RUNNING;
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

  private static void prepare(Cluster cluster, Admin admin, TopicSetup.Options topics) {
    var setup = new TopicSetup(cluster, admin, topics);
    cluster.retryUntilAvailable(
        () -> {
          setup.ensureTopics();
          return true;
        });
    // Fetching every id now means that no write will have to wait for the registry.
    cluster.publishSchemas(RowTypes.TYPES);
  }

  private Topology topology(Router router, Markers markers) {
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
            .addProcessor(
                "intake", () -> new Intake(cluster, router, InstantSource.system()), "requests")
            .addStateStore(store(Intake.STORE), "intake")
            .addSource(
                AutoOffsetReset.earliest(),
                "inputs",
                new InputOrder(cluster),
                bytes,
                bytes,
                cluster.name(Topic.INBOX),
                cluster.name(Topic.REPORTS))
            .addProcessor(
                "partition",
                () -> new PartitionProcessor(cluster, router, markers, options.engine(), time),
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
    return ready.isDone() && isRunning;
  }

  @Override
  public CompletableFuture<Void> ended() {
    return ended;
  }

  @Override
  public void close() {
    janitor.close();
    health.close();
    closers.forEach(Runnable::run);
    ended.complete(null);
  }
}
