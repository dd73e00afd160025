package dev.belfry.harness;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.client.Cluster;
import dev.belfry.client.CommandClient;
import dev.belfry.client.Topic;
import dev.belfry.client.history.EventHistory;
import dev.belfry.client.history.EventQuery;
import dev.belfry.client.history.Latest;
import dev.belfry.commands.Command;
import dev.belfry.commands.CommandKind;
import dev.belfry.commands.Verdict;
import dev.belfry.embedded.EmbeddedKafka;
import dev.belfry.events.DagRunStateChanged;
import dev.belfry.events.RunState;
import dev.belfry.schemas.ClientConfig;
import dev.belfry.schemas.Event;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.ServerSocket;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The packaged product in a folder, with its cluster and whatever roles are started against it. */
public final class Installation implements AutoCloseable {
  public static final Path PROJECT =
      Path.of(System.getProperty("belfry.project")).toAbsolutePath().normalize();
  public static final Path DISTRIBUTION =
      PROJECT.resolve(System.getProperty("belfry.distribution"));

  /** Where Kafka and the registry come from. {@code -Dkafka=containers} changes the usual one. */
  public enum Provider {
    EMBEDDED,
    CONTAINERS
  }

  private static final AtomicInteger NEXT_PORT =
      new AtomicInteger(ThreadLocalRandom.current().nextInt(10_000, 19_000));
  private static final String CLIENT_FILE = "belfry-data/client.properties";
  private static final List<String> ROLES =
      List.of("scheduler", "task-worker", "callback-worker", "console");

  public final Path folder;
  public final Map<String, String> environment = new HashMap<>();

  private final Path distribution;
  private final Deque<Program> started = new ConcurrentLinkedDeque<>();
  private @Nullable Containers containers;
  private @Nullable Cluster cluster;
  private boolean usesDefaults;

  public Installation(Path folder) {
    this(folder, DISTRIBUTION);
  }

  /** Runs another build than this checkout's, such as an earlier release. */
  public Installation(Path folder, Path distribution) {
    this.folder = folder;
    this.distribution = distribution;
    // The optimizing compiler would spend longer on these processes than they live.
    environment.putAll(
        Map.of(
            "XDG_STATE_HOME",
            folder.resolve("state").toString(),
            "BELFRY_JAVA_OPTS",
            "-XX:TieredStopAtLevel=1 -Xmx700m"));
  }

  /** Starts a cluster of the usual provider, and every role but those named. */
  public void launchWithout(String... roles) {
    launch(
        Provider.valueOf(System.getProperty("kafka", "embedded").toUpperCase(Locale.ROOT)), roles);
  }

  public void launch(Provider provider, String... without) {
    if (provider == Provider.EMBEDDED) {
      up(
          Stream.concat(
                  Stream.of("--quiet"), Arrays.stream(without).map(role -> "--without=" + role))
              .toArray());
      return;
    }
    containers = new Containers();
    connect(containers.start());

    ROLES.stream()
        .filter(role -> !List.of(without).contains(role))
        .map(this::start)
        .toList()
        .forEach(role -> role.printed("is ready"));
  }

  /** Makes every command and role use a cluster that is already running. */
  public void connect(Map<String, String> settings) {
    Map<String, String> all =
        new TreeMap<>(
            Map.of(
                "topic.partitions",
                "4",
                "console.url",
                "http://127.0.0.1:" + freePort(),
                "console.token",
                UUID.randomUUID().toString(),
                "console.viewer.token",
                UUID.randomUUID().toString()));
    all.putAll(settings);
    writeSettings(CLIENT_FILE, all);
  }

  public Path writeSettings(String name, Map<String, String> settings) {
    return write(
        name,
        settings.entrySet().stream()
            .map(setting -> setting.getKey() + "=" + setting.getValue() + "\n")
            .collect(joining()));
  }

  /**
   * Below the range that outgoing connections draw from, so that it stays free while its server
   * restarts.
   */
  public static int freePort() {
    while (true) {
      try (var socket = new ServerSocket(NEXT_PORT.incrementAndGet(), 1, EmbeddedKafka.LOOPBACK)) {
        return socket.getLocalPort();
      } catch (IOException e) {
        // Taken; the next may not be.
      }
    }
  }

  /** Runs one of this module's own programs on the distribution's libraries. */
  public Program java(Class<?> main, Object... arguments) {
    return java(main, distribution.resolve("lib"), List.of(), main.getName(), arguments);
  }

  /** Runs a program on the classes beside {@code anchor} and the jars of a folder. */
  Program java(Class<?> anchor, Path jars, List<String> options, String main, Object... arguments) {
    try {
      Path own = Path.of(anchor.getProtectionDomain().getCodeSource().getLocation().toURI());
      List<Object> words =
          new ArrayList<>(
              List.of(tool("java"), "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Xmx600m"));
      words.addAll(options);
      words.addAll(List.of("-cp", own + ":" + jars + "/*", main));
      words.addAll(List.of(arguments));
      return other(words.toArray());
    } catch (URISyntaxException e) {
      throw new IllegalStateException(e);
    }
  }

  /** Leaves the JVM's options and the number of partitions as a user would have them. */
  public void useDefaults() {
    environment.put("BELFRY_JAVA_OPTS", System.getenv().getOrDefault("BELFRY_JAVA_OPTS", ""));
    usesDefaults = true;
  }

  public Program up(Object... options) {
    Map<String, String> own = new HashMap<>(environment);
    // Several partitions, as on a cluster, so that what passes between them is tested.
    if (!usesDefaults && !Files.exists(folder.resolve(CLIENT_FILE))) {
      own.putIfAbsent("BELFRY_TOPIC_PARTITIONS", "4");
    }
    Stream<Object> command = Stream.of(distribution.resolve("bin/belfry"), "up", "--port", 0);
    return spawn(own, Stream.concat(command, Arrays.stream(options)).toList()).printed("is ready");
  }

  public Program role(Object... words) {
    return start(words).printed("is ready");
  }

  public Program start(Object... words) {
    return other(
        Stream.concat(Stream.of(distribution.resolve("bin/belfry")), Arrays.stream(words))
            .toArray());
  }

  public Program other(Object... words) {
    return spawn(environment, List.of(words));
  }

  private Program spawn(Map<String, String> variables, List<Object> words) {
    var program = new Program(folder, variables, words);
    started.push(program);
    return program;
  }

  /** Runs a command that must succeed, and returns its output. */
  public String run(Object... words) {
    return start(words).succeeded();
  }

  public Path write(String name, String text) {
    try {
      Files.createDirectories(folder.resolve(name).getParent());
      return Files.writeString(folder.resolve(name), text);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public List<String> lines(String name) {
    return Program.read(folder.resolve(name)).lines().toList();
  }

  public Cluster cluster() {
    if (cluster == null) {
      cluster = new Cluster(ClientConfig.load(folder.resolve(CLIENT_FILE), Map.of()));
    }
    return cluster;
  }

  /** Takes each document by its id, without the time that a JVM needs to start. */
  public void publish(Map<String, String> documents) {
    try (var client = new CommandClient(cluster(), Program.TIMEOUT)) {
      assertThat(client.publish(documents))
          .allMatch(result -> result.getVerdict() != Verdict.REFUSED);
    }
  }

  public void publish(String dagId, String rest) {
    publish(Map.of(dagId, "dag_id: " + dagId + "\n" + rest));
  }

  public void send(CommandKind kind, String dagId, @Nullable String runId, int times) {
    List<Command> commands =
        IntStream.range(0, times)
            .mapToObj(
                number -> {
                  Command command = CommandClient.command(kind, dagId);
                  command.setRunId(times == 1 ? runId : runId + number);
                  return command;
                })
            .toList();
    try (var client = new CommandClient(cluster(), Program.TIMEOUT)) {
      assertThat(client.send(commands)).allMatch(result -> result.getVerdict() != Verdict.REFUSED);
    }
  }

  public void trigger(String dagId, String runId) {
    send(CommandKind.TRIGGER, dagId, runId, 1);
  }

  /** Of one DAG, or of all for null. */
  public List<Event> events(@Nullable String dagId) {
    List<Event> events = new ArrayList<>();
    try (var history =
        new EventHistory(
            cluster(), new EventQuery(Set.copyOf(Topic.events()), dagId, null, null))) {
      history.read(events::add, () -> {});
    }
    return events;
  }

  public <T> List<T> events(@Nullable String dagId, Class<T> type) {
    return events(dagId).stream()
        .map(Event::record)
        .filter(type::isInstance)
        .map(type::cast)
        .toList();
  }

  public void awaitRun(String dagId, String runId, RunState state) {
    Program.eventually(
        () ->
            assertThat(Latest.runs(cluster(), dagId, run -> run.getRunId().equals(runId), 1))
                .extracting(DagRunStateChanged::getState)
                .containsExactly(state));
  }

  public void awaitLines(String name, int count) {
    Program.eventually(() -> assertThat(lines(name)).hasSizeGreaterThanOrEqualTo(count));
  }

  /** The file lists process ids. One that nobody has reaped yet still has an id, but no command. */
  public void awaitProcessesGone(String name) {
    Program.eventually(
        () ->
            assertThat(lines(name))
                .isNotEmpty()
                .noneMatch(
                    pid ->
                        ProcessHandle.of(Long.parseLong(pid))
                            .flatMap(process -> process.info().command())
                            .isPresent()));
  }

  /** Compiles sources against the distribution, and packs them with their resources. */
  public void buildPlugin(String jar, Path sources, Path resources) throws IOException {
    Path classes = Files.createTempDirectory(folder, ".classes");
    try (Stream<Path> files = Files.walk(sources)) {
      other(
              Stream.concat(
                      Stream.of(
                          tool("javac"),
                          "-cp",
                          distribution + "/lib/*",
                          "-proc:none",
                          "-d",
                          classes),
                      files.filter(Files::isRegularFile))
                  .toArray())
          .succeeded();
    }
    other(
            tool("jar"),
            "cf",
            Files.createDirectories(folder.resolve("plugins")).resolve(jar),
            "-C",
            classes,
            ".",
            "-C",
            resources,
            ".")
        .succeeded();
  }

  public static Path tool(String name) {
    return Path.of(System.getProperty("java.home"), "bin", name);
  }

  @Override
  public void close() {
    started.forEach(Program::close);
    if (containers != null) {
      containers.close();
    }
  }
}
