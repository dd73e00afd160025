package dev.belfry.cli.common;

import static java.util.Objects.requireNonNullElse;

import dev.belfry.callbacks.Digest;
import dev.belfry.client.Cluster;
import dev.belfry.client.CommandClient;
import dev.belfry.client.TopicPlans;
import dev.belfry.client.TopicSetup;
import dev.belfry.console.Console;
import dev.belfry.model.Plugins;
import dev.belfry.model.document.DagReader;
import dev.belfry.model.text.Durations;
import dev.belfry.plugin.Timetable;
import dev.belfry.scheduler.engine.EngineSettings;
import dev.belfry.schemas.BelfryException;
import dev.belfry.schemas.ClientConfig;
import dev.belfry.text.InvalidValue;
import dev.belfry.text.Spelling;
import dev.belfry.worker.ActionSettings;
import dev.belfry.worker.Recipients;
import dev.belfry.worker.Seal;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletionException;
import org.apache.kafka.common.KafkaException;
import org.jspecify.annotations.Nullable;

/** Finds the configuration, and reads Belfry's own keys from it. */
public final class Settings {
  private static final Path DEFAULT_FILE = Path.of("belfry-data", "client.properties");

  /**
   * Any other key under these prefixes, or nearly spelt like one, is a mistake. Keys elsewhere are
   * left to Kafka's and the registry's clients.
   */
  private static final List<String> OWN_KEYS =
      List.of(
          "topic.prefix",
          "topic.partitions",
          "topic.replicas",
          "events.retention",
          "logs.retention",
          "runs.retention",
          "worker.timeout",
          "plugins.dir",
          "secrets.dir",
          "console.url",
          "console.token",
          "console.viewer.token",
          "digest.to",
          "digest.every",
          "log.level",
          "log.format",
          "monitor.host",
          "monitor.port",
          "smtp.host",
          "smtp.port",
          "smtp.security",
          "smtp.user",
          "smtp.password",
          "smtp.from",
          "smtp.oauth.token.url",
          "smtp.oauth.client.id",
          "smtp.oauth.client.secret",
          "smtp.oauth.scope",
          "smtp.oauth.refresh.token",
          Seal.SETTING);

  private static final int DEFAULT_PARTITIONS = 12;

  private final @Nullable Path named;
  private final Map<String, String> environment;
  private @Nullable ClientConfig config;
  private @Nullable Cluster cluster;
  private boolean wasRunning;

  public Settings(@Nullable Path file, Map<String, String> environment) {
    this.named =
        file != null
            ? file
            : Optional.ofNullable(environment.get("BELFRY_CONFIG"))
                .filter(text -> !text.isEmpty())
                .map(Path::of)
                .orElse(null);
    this.environment = environment;
  }

  public Map<String, String> environment() {
    return environment;
  }

  /** The file that an option or the environment names. */
  public Optional<Path> namedFile() {
    return Optional.ofNullable(named);
  }

  /** Takes these in place of any file, as {@code up} does. */
  public void use(ClientConfig given) {
    config = checked(given);
  }

  public ClientConfig config() {
    if (config == null) {
      Path file = requireNonNullElse(named, DEFAULT_FILE);
      if (named != null && !Files.exists(named)) {
        throw new BelfryException("there is no configuration file " + named);
      }
      config =
          checked(
              Files.exists(file)
                  ? ClientConfig.load(file, environment)
                  : new ClientConfig(Map.of()).overriddenBy(environment));
    }
    return config;
  }

  public boolean namesCluster() {
    return config().get("bootstrap.servers").isPresent();
  }

  public Cluster cluster() {
    if (cluster == null) {
      if (!namesCluster()) {
        throw new BelfryException(
            "there is no cluster to talk to. Run `belfry up` in this folder, or name its settings with --config or $BELFRY_CONFIG");
      }
      cluster = new Cluster(config());
    }
    return cluster;
  }

  /**
   * For a command that a person waits on. Kafka's client would retry a closed port until its
   * timeout.
   */
  public Cluster runningCluster() {
    String servers = cluster().config().require("bootstrap.servers");
    if (!wasRunning && Arrays.stream(servers.split(",")).allMatch(Ports::refuses)) {
      throw new BelfryException(
          "nothing listens at " + servers + ". Is Kafka, or `belfry up`, running?");
    }
    wasRunning = true;
    return cluster();
  }

  public CommandClient commandClient() {
    return new CommandClient(runningCluster(), Duration.ofSeconds(30));
  }

  public Plugins plugins() {
    return folder("plugins.dir").map(Plugins::in).orElseGet(() -> Plugins.in(Path.of("plugins")));
  }

  /**
   * A client may lack the jars that the scheduler has, so without any it takes timetable plugins on
   * trust.
   */
  public DagReader.Surroundings surroundings() {
    Plugins plugins = plugins();
    return new DagReader.Surroundings(
        null, plugins.names(Timetable.class).isEmpty() ? null : plugins, Instant.now());
  }

  public TopicSetup.Options topics() {
    int partitions = config().number("topic.partitions", DEFAULT_PARTITIONS);
    if (partitions == 0) {
      throw new BelfryException("topic.partitions must be at least 1");
    }
    return new TopicSetup.Options(
        partitions,
        duration("events.retention").orElse(null),
        duration("logs.retention").orElse(Duration.ofDays(30)));
  }

  public EngineSettings engine() {
    Duration timeout = duration("worker.timeout").orElse(EngineSettings.DEFAULT_WORKER_TIMEOUT);
    if (timeout.toSeconds() < 5) {
      throw new BelfryException("worker.timeout must be at least 5s");
    }
    return new EngineSettings(
        timeout,
        duration("runs.retention").orElse(EngineSettings.DEFAULT_RUN_RETENTION),
        consoleUrl().map(URI::toString).orElse(null),
        true,
        true,
        plugins());
  }

  public Optional<InetSocketAddress> monitor() {
    int port = config().number("monitor.port", 0);
    if (port > 65_535) {
      throw new BelfryException("monitor.port must be at most 65535");
    }
    return port == 0
        ? Optional.empty()
        : Optional.of(
            new InetSocketAddress(config().get("monitor.host").orElse("127.0.0.1"), port));
  }

  public Optional<URI> consoleUrl() {
    Optional<String> url = config().get("console.url").map(text -> text.replaceAll("/+$", ""));
    if (url.isPresent()
        && !url.get()
            .matches(
                "https?://([A-Za-z0-9]([A-Za-z0-9.-]*[A-Za-z0-9])?|\\[[0-9a-f:]+])(:\\d{1,5})?")) {
      throw new BelfryException(
          "console.url must be like https://belfry.example.com, with no path, but is '"
              + url.get()
              + "'");
    }
    return url.map(URI::create);
  }

  public Console.Options console(String host, int port, Path folder) {
    return new Console.Options(
        host,
        port,
        consoleUrl().orElse(URI.create("http://127.0.0.1:" + port)),
        config()
            .get("console.token")
            .orElseThrow(
                () ->
                    new BelfryException(
                        "the console needs console.token, a secret of at least 16 characters")),
        config().get("console.viewer.token").orElse(null),
        folder.resolve("console.db"),
        topics(),
        plugins());
  }

  public ActionSettings actions(Path workdir, Path scratch) {
    if (!Files.isDirectory(workdir)) {
      throw new BelfryException("there is no folder " + workdir);
    }
    return ActionSettings.of(
        workdir.toAbsolutePath(),
        scratch.toAbsolutePath(),
        folder("secrets.dir").orElse(null),
        environment,
        plugins(),
        config());
  }

  public Digest.@Nullable Options digest() {
    return config()
        .get("digest.to")
        .map(
            to ->
                new Digest.Options(
                    Recipients.parse(to), duration("digest.every").orElse(Duration.ofHours(1))))
        .orElse(null);
  }

  public String explain(RuntimeException failure) {
    Throwable cause =
        failure instanceof CompletionException
            ? requireNonNullElse(failure.getCause(), failure)
            : failure;
    if (cause instanceof KafkaException && cluster != null) {
      return BelfryException.describe(cluster.explain(cause));
    }
    return cause instanceof BelfryException
        ? BelfryException.describe(cause)
        : cause + ". BELFRY_LOG_LEVEL=debug shows where";
  }

  private Optional<Duration> duration(String key) {
    try {
      return config().get(key).map(Durations::positive);
    } catch (InvalidValue e) {
      throw new BelfryException(key + ": " + e.getMessage(), e);
    }
  }

  private Optional<Path> folder(String key) {
    Optional<Path> folder = config().get(key).map(Path::of);
    if (folder.isPresent() && !Files.isDirectory(folder.get())) {
      throw new BelfryException(key + " is " + folder.get() + ", which is no folder");
    }
    return folder;
  }

  private static boolean resembles(String key, String own) {
    return key.startsWith(own.substring(0, own.indexOf('.') + 1)) || Spelling.isSlipFor(key, own);
  }

  private static ClientConfig checked(ClientConfig config) {
    for (String key : config.under("").keySet()) {
      if (!OWN_KEYS.contains(key)
          && !key.startsWith("smtp.ssl.")
          && !key.startsWith(TopicPlans.OVERRIDES)
          && OWN_KEYS.stream().anyMatch(own -> resembles(key, own))) {
        throw new InvalidValue(
            "there is no setting " + key, Spelling.hint(key, OWN_KEYS).orElse(null));
      }
    }
    config.get("log.format").ifPresent(Logging::setFormat);
    config.get("log.level").ifPresent(Logging::setLevel);
    return config;
  }
}
