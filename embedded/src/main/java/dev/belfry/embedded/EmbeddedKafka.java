package dev.belfry.embedded;

import static java.util.Objects.requireNonNull;

import dev.belfry.schemas.BelfryException;
import dev.belfry.schemas.Tries;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import org.apache.commons.io.FileUtils;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.errors.BrokerIdNotRegisteredException;
import org.apache.kafka.common.errors.NotControllerException;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.common.utils.internals.Exit;
import org.apache.kafka.metadata.storage.Formatter;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Kafka's own controller and broker, on loopback, with SASL and fsync. They are two servers, so
 * that a killed broker's registration can be removed before it starts again. A broker that comes
 * back while it still counts as alive can lose the markers of a commit, and leave it hanging for
 * ever.
 */
public final class EmbeddedKafka implements AutoCloseable {
  public static final String USER = "belfry";
  public static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();

  private static final Logger LOG = LoggerFactory.getLogger(EmbeddedKafka.class);
  private static final int PROBE_BYTES = 8 << 20;
  private static final int CONTROLLER = 0;
  private static final int BROKER = 1;
  private static final int MAX_TRIES = 600;

  public record Options(
      Path folder, String clusterId, int port, int controllerPort, String password) {
    public Path brokerFolder() {
      return folder.resolve("broker");
    }

    public Map<String, String> clientSettings() {
      return Map.of(
          "bootstrap.servers",
          "127.0.0.1:" + port,
          "security.protocol",
          "SASL_PLAINTEXT",
          "sasl.mechanism",
          "PLAIN",
          "sasl.jaas.config",
          login(""));
    }

    String login(String more) {
      return "org.apache.kafka.common.security.plain.PlainLoginModule required username=\""
          + USER
          + "\" password=\""
          + password
          + "\""
          + more
          + ";";
    }
  }

  private final Options options;
  private final Deque<KafkaRaftServer> servers = new ArrayDeque<>();

  public EmbeddedKafka(Options options) {
    this.options = options;
    Exit.Procedure explained =
        (status, message) -> {
          LOG.error(
              "Kafka has stopped, because {}. Nothing that it had confirmed is lost",
              causeOfHalt());
          Runtime.getRuntime().halt(status);
        };
    Exit.setHaltProcedure(explained);
    Exit.setExitProcedure(explained);
    Path brokerFolder = options.brokerFolder();
    boolean wasKilled =
        Files.exists(brokerFolder.resolve("meta.properties"))
            && !Files.exists(brokerFolder.resolve(".kafka_cleanshutdown"));
    try {
      start(
          CONTROLLER,
          options.folder().resolve("controller"),
          Map.of(
              "process.roles",
              "controller",
              "listeners",
              "CONTROLLER://127.0.0.1:" + options.controllerPort(),
              "num.network.threads",
              "1",
              "num.io.threads",
              "1"));
      if (wasKilled) {
        forgetBroker();
      }
      start(BROKER, brokerFolder, brokerSettings());
      if (wasKilled) {
        HangingTransactions.endAll(options);
      }
    } catch (Exception e) {
      close();
      throw new BelfryException("Kafka cannot start: " + BelfryException.describe(e), e);
    }
  }

  /**
   * Kafka ends the process when it cannot write, and says why only in its log, which is on the same
   * disk.
   */
  private String causeOfHalt() {
    Path probe = options.folder().resolve("probe");
    try {
      Files.write(probe, new byte[PROBE_BYTES]);
      return "of a fault that kafka.log may explain; check the disk of "
          + options.folder()
          + " and its free space";
    } catch (IOException e) {
      return "it cannot write to "
          + options.folder()
          + ": "
          + BelfryException.describe(e)
          + ". Put that right, and start again";
    } finally {
      FileUtils.deleteQuietly(probe.toFile());
    }
  }

  private void start(int node, Path folder, Map<String, String> own) throws Exception {
    Map<String, String> settings = commonSettings();
    settings.putAll(own);
    settings.putAll(Map.of("node.id", Integer.toString(node), "log.dirs", folder.toString()));
    KafkaRaftServer server = server(options.clusterId(), settings);
    servers.push(server);
    server.startup();
  }

  /** Not yet started. Its folder is formatted if it is new. */
  public static KafkaRaftServer server(String clusterId, Map<String, String> settings)
      throws Exception {
    var config = new KafkaConfig(settings, false);
    String folder = requireNonNull(settings.get("log.dirs"));
    if (!Files.exists(Path.of(folder, "meta.properties"))) {
      new Formatter()
          .setPrintStream(new PrintStream(OutputStream.nullOutputStream()))
          .setNodeId(config.nodeId())
          .setClusterId(clusterId)
          .setControllerListenerName("CONTROLLER")
          .setMetadataLogDirectory(folder)
          .addDirectory(folder)
          .run();
    }
    return new KafkaRaftServer(config, Time.SYSTEM);
  }

  private void forgetBroker() throws InterruptedException, ExecutionException {
    Map<String, Object> settings = new HashMap<>(options.clientSettings());
    settings.remove("bootstrap.servers");
    settings.put("bootstrap.controllers", "127.0.0.1:" + options.controllerPort());
    try (Admin admin = Admin.create(settings)) {
      // A controller that has just been elected refuses requests until it has read its log.
      Tries tries = Tries.upTo(MAX_TRIES, Duration.ofMillis(100));
      while (tries.next()) {
        try {
          admin.unregisterBroker(BROKER).all().get();
          return;
        } catch (ExecutionException e) {
          if (e.getCause() instanceof BrokerIdNotRegisteredException) {
            return;
          }
          if (!(e.getCause() instanceof NotControllerException) || tries.isLast()) {
            throw e;
          }
        }
      }
    }
  }

  private Map<String, String> commonSettings() {
    String login = options.login(" user_" + USER + "=\"" + options.password() + "\"");
    Map<String, String> settings = new HashMap<>();
    settings.put("controller.quorum.voters", CONTROLLER + "@127.0.0.1:" + options.controllerPort());
    settings.put("controller.listener.names", "CONTROLLER");
    settings.put(
        "listener.security.protocol.map", "CLIENT:SASL_PLAINTEXT,CONTROLLER:SASL_PLAINTEXT");
    List.of(
            "sasl.enabled.mechanisms",
            "sasl.mechanism.inter.broker.protocol",
            "sasl.mechanism.controller.protocol")
        .forEach(key -> settings.put(key, "PLAIN"));
    List.of("client", "controller")
        .forEach(
            listener ->
                settings.put("listener.name." + listener + ".plain.sasl.jaas.config", login));
    // With one broker there is nobody to take over, so fencing it on a busy machine could only do
    // harm.
    settings.put("broker.session.timeout.ms", "600000");
    // The controller would otherwise write a record twice a second, only to show that it is alive.
    settings.put("metadata.max.idle.interval.ms", "0");
    settings.put("controller.quorum.append.linger.ms", "1");
    settings.put("background.threads", "2");
    settings.put("metric.reporters", "");
    return settings;
  }

  private Map<String, String> brokerSettings() {
    Map<String, String> settings = new HashMap<>();
    settings.put("process.roles", "broker");
    settings.put("listeners", "CLIENT://127.0.0.1:" + options.port());
    settings.put("inter.broker.listener.name", "CLIENT");
    settings.put("auto.create.topics.enable", "false");
    // Each thread wakes several times a second, even when idle.
    settings.put("num.network.threads", "2");
    settings.put("num.io.threads", "4");
    settings.put("group.coordinator.threads", "1");
    // There is no replica to fall back on, so a write counts only once it is on disk.
    settings.put("log.flush.interval.messages", "1");
    for (String topic : List.of("offsets.topic", "transaction.state.log")) {
      settings.put(topic + ".replication.factor", "1");
      settings.put(topic + ".num.partitions", "1");
      settings.put(topic + ".min.isr", "1");
    }
    settings.put("log.cleaner.dedupe.buffer.size", "8388608");
    settings.put("log.index.size.max.bytes", "1048576");
    // Members join at once.
    settings.put("group.initial.rebalance.delay.ms", "0");
    // A transaction's first write waits for the last one to complete.
    settings.put("add.partitions.to.txn.retry.backoff.ms", "1");
    settings.put("add.partitions.to.txn.retry.backoff.max.ms", "10");
    // A dead scheduler's open transaction holds up all readers until this scan ends it.
    settings.put("transaction.abort.timed.out.transaction.cleanup.interval.ms", "1000");
    return settings;
  }

  @Override
  public void close() {
    servers.forEach(KafkaRaftServer::shutdown);
    servers.clear();
  }
}
