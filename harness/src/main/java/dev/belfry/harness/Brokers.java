package dev.belfry.harness;

import static java.util.stream.Collectors.joining;

import dev.belfry.cli.common.Logging;
import dev.belfry.client.Cluster;
import dev.belfry.embedded.EmbeddedKafka;
import dev.belfry.embedded.EmbeddedRegistry;
import dev.belfry.schemas.ClientConfig;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.common.Uuid;

/**
 * A Kafka cluster that Belfry did not start: a process for each node, which is both broker and
 * controller, and one for a registry.
 */
public final class Brokers {
  /** The Kafka that Belfry ships, or the oldest that it supports. */
  public enum Release {
    SHIPPED,
    OLDEST
  }

  private static final Path OLDEST_JARS =
      Installation.PROJECT.resolve("harness/old-kafka/target/lib");
  private static final List<String> OLDEST_LOGGING =
      List.of(
          "-Dorg.slf4j.simpleLogger.logFile=System.out",
          "-Dorg.slf4j.simpleLogger.defaultLogLevel=warn",
          "-Dorg.slf4j.simpleLogger.log.kafka.server.KafkaRaftServer=info");
  private static final String REGISTRY_LOGIN = "registry:" + UUID.randomUUID();

  private final Installation installation;
  private final Release release;
  private final String clusterId = Uuid.randomUuid().toString();
  private final List<Integer> ports;
  private final int registryPort = Installation.freePort();

  public Brokers(Installation installation, int count, Map<String, String> settings) {
    this(installation, Release.SHIPPED, count, settings);
  }

  /**
   * @param settings for each node, over Kafka's defaults. The listeners are named CLIENT and
   *     CONTROLLER
   */
  public Brokers(
      Installation installation, Release release, int count, Map<String, String> settings) {
    this.installation = installation;
    this.release = release;
    this.ports = Stream.generate(Installation::freePort).limit(count).toList();
    List<Integer> controllers = Stream.generate(Installation::freePort).limit(count).toList();
    for (int node = 0; node < count; node++) {
      Map<String, String> all =
          new TreeMap<>(
              Map.of(
                  "process.roles",
                  "broker,controller",
                  "node.id",
                  "" + node,
                  "cluster.id",
                  clusterId,
                  "log.dirs",
                  installation.folder.resolve("kafka-" + node).toString(),
                  "listeners",
                  "CLIENT://127.0.0.1:"
                      + ports.get(node)
                      + ",CONTROLLER://127.0.0.1:"
                      + controllers.get(node),
                  "listener.security.protocol.map",
                  "CLIENT:PLAINTEXT,CONTROLLER:PLAINTEXT",
                  "controller.listener.names",
                  "CONTROLLER",
                  "inter.broker.listener.name",
                  "CLIENT",
                  "controller.quorum.voters",
                  IntStream.range(0, count)
                      .mapToObj(voter -> voter + "@127.0.0.1:" + controllers.get(voter))
                      .collect(joining(",")),
                  "default.replication.factor",
                  "" + count));
      for (String topic : List.of("offsets.topic", "transaction.state.log")) {
        all.putAll(
            Map.of(
                topic + ".replication.factor",
                "" + count,
                topic + ".num.partitions",
                "3",
                topic + ".min.isr",
                "" + Math.max(1, count - 1)));
      }
      all.putAll(
          Map.of(
              "auto.create.topics.enable",
              "false",
              "log.cleaner.dedupe.buffer.size",
              "8388608",
              "log.index.size.max.bytes",
              "1048576"));
      all.putAll(settings);
      installation.writeSettings("kafka-" + node + ".properties", all);
    }
  }

  /** How a client reaches the brokers and the registry, but for its credentials. */
  public Map<String, String> connection() {
    return Map.of(
        "bootstrap.servers",
        ports.stream().map(port -> "127.0.0.1:" + port).collect(joining(",")),
        "schema.registry.url",
        "http://127.0.0.1:" + registryPort,
        "basic.auth.user.info",
        REGISTRY_LOGIN);
  }

  /** It prints {@link #readyLine} once a majority of the nodes run. */
  public Program startNode(int node) {
    String settings = "kafka-" + node + ".properties";
    if (release == Release.SHIPPED) {
      return installation.java(Node.class, settings);
    }
    oldest(
            "kafka.tools.StorageTool",
            "format",
            "--ignore-formatted",
            "--cluster-id=" + clusterId,
            "--config",
            settings)
        .succeeded();
    return oldest("kafka.Kafka", settings);
  }

  public String readyLine() {
    return release == Release.SHIPPED ? "is ready" : "Kafka Server started";
  }

  private Program oldest(String main, Object... arguments) {
    return installation.java(HostedPolicy.class, OLDEST_JARS, OLDEST_LOGGING, main, arguments);
  }

  /** It keeps its schemas in Kafka, which it reaches as the installation's own settings say. */
  public Program startRegistry() {
    return installation.java(Registry.class, "belfry-data/client.properties", registryPort);
  }

  /** The program of one node. */
  public static final class Node {
    private Node() {}

    public static void main(String[] arguments) throws Exception {
      ClientConfig settings = ClientConfig.load(Path.of(arguments[0]), Map.of());
      Logging.sendKafkaTo(Path.of(settings.require("log.dirs") + ".log"));
      kafka.server.KafkaRaftServer server =
          EmbeddedKafka.server(settings.require("cluster.id"), settings.under(""));
      Runtime.getRuntime().addShutdownHook(new Thread(server::shutdown));
      server.startup();
      System.out.println("The broker is ready.");
      server.awaitShutdown();
    }
  }

  /** The program of the registry. */
  public static final class Registry {
    private Registry() {}

    public static void main(String[] arguments) throws InterruptedException {
      ClientConfig settings = ClientConfig.load(Path.of(arguments[0]), Map.of());
      try (var registry =
          new EmbeddedRegistry(
              new Cluster(settings),
              Integer.parseInt(arguments[1]),
              settings.require("basic.auth.user.info"))) {
        System.out.println("The registry is ready.");
        Thread.currentThread().join();
      }
    }
  }
}
