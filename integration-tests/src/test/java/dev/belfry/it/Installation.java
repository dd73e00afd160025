package dev.belfry.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.commands.Command;
import dev.belfry.commands.CommandKind;
import dev.belfry.commands.Verdict;
import dev.belfry.events.DagRunStateChanged;
import dev.belfry.events.RunState;
import dev.belfry.schemas.ClientConfig;
import dev.belfry.schemas.Cluster;
import dev.belfry.schemas.CommandClient;
import dev.belfry.schemas.Event;
import dev.belfry.schemas.Topic;
import dev.belfry.schemas.history.EventHistory;
import dev.belfry.schemas.history.EventQuery;
import dev.belfry.schemas.history.Latest;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The packaged product in a folder: one {@code up}, and whatever other roles a test starts against
 * it.
 */
final class Installation implements AutoCloseable {
  static final Path PROJECT =
      Path.of(System.getProperty("belfry.project")).toAbsolutePath().normalize();
  static final Path DISTRIBUTION = PROJECT.resolve(System.getProperty("belfry.distribution"));

  final Path folder;
  final Map<String, String> environment = new HashMap<>();

  private final Deque<Program> started = new ArrayDeque<>();
  private Cluster cluster;

  Installation(Path folder) {
    this.folder = folder;
    // The optimizing compiler would spend longer on these processes than they live.
    environment.putAll(
        Map.of(
            "XDG_STATE_HOME",
            folder.resolve("state").toString(),
            "BELFRY_JAVA_OPTS",
            "-XX:TieredStopAtLevel=1 -Xmx700m"));
  }

  Program up(Object... options) {
    return start(Stream.concat(Stream.of("up", "--port", 0), Arrays.stream(options)).toArray())
        .printed("is ready");
  }

  Program role(Object... words) {
    return start(words).printed("is ready");
  }

  Program start(Object... words) {
    return other(
        Stream.concat(Stream.of(DISTRIBUTION.resolve("bin/belfry")), Arrays.stream(words))
            .toArray());
  }

  Program other(Object... words) {
    started.push(new Program(folder, environment, List.of(words)));
    return started.peek();
  }

  /** Runs a command that must succeed, and returns its output. */
  String run(Object... words) {
    return start(words).succeeded();
  }

  Path write(String name, String text) {
    try {
      Files.createDirectories(folder.resolve(name).getParent());
      return Files.writeString(folder.resolve(name), text);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  List<String> lines(String name) {
    return Program.read(folder.resolve(name)).lines().toList();
  }

  Cluster cluster() {
    if (cluster == null) {
      cluster =
          new Cluster(ClientConfig.load(folder.resolve("belfry-data/client.properties"), Map.of()));
    }
    return cluster;
  }

  /** Takes each document by its id, without the time that a JVM needs to start. */
  void publish(Map<String, String> documents) {
    try (var client = new CommandClient(cluster(), Program.PATIENCE)) {
      assertThat(client.publish(documents))
          .allMatch(result -> result.getVerdict() != Verdict.REFUSED);
    }
  }

  void publish(String dagId, String rest) {
    publish(Map.of(dagId, "dag_id: " + dagId + "\n" + rest));
  }

  void send(CommandKind kind, String dagId, String runId, int times) {
    List<Command> commands =
        IntStream.range(0, times)
            .mapToObj(
                number -> {
                  Command command = CommandClient.command(kind, dagId);
                  command.setRunId(times == 1 ? runId : runId + number);
                  return command;
                })
            .toList();
    try (var client = new CommandClient(cluster(), Program.PATIENCE)) {
      assertThat(client.send(commands)).allMatch(result -> result.getVerdict() != Verdict.REFUSED);
    }
  }

  void trigger(String dagId, String runId) {
    send(CommandKind.TRIGGER, dagId, runId, 1);
  }

  /** Of one DAG, or of all for null. */
  List<Event> events(String dagId) {
    List<Event> events = new ArrayList<>();
    try (var history =
        new EventHistory(
            cluster(), new EventQuery(Set.copyOf(Topic.events()), dagId, null, null))) {
      history.read(events::add, () -> {});
    }
    return events;
  }

  <T> List<T> events(String dagId, Class<T> type) {
    return events(dagId).stream()
        .map(Event::record)
        .filter(type::isInstance)
        .map(type::cast)
        .toList();
  }

  void awaitRun(String dagId, String runId, RunState state) {
    Program.eventually(
        () ->
            assertThat(Latest.runs(cluster(), dagId, run -> run.getRunId().equals(runId), 1))
                .extracting(DagRunStateChanged::getState)
                .containsExactly(state));
  }

  void awaitLines(String name, int count) {
    Program.eventually(() -> assertThat(lines(name)).hasSizeGreaterThanOrEqualTo(count));
  }

  /** The file lists process ids. One that nobody has reaped yet still has an id, but no command. */
  void awaitProcessesGone(String name) {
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
  void buildPlugin(String jar, Path sources, Path resources) throws IOException {
    Path classes = Files.createTempDirectory(folder, ".classes");
    try (Stream<Path> files = Files.walk(sources)) {
      other(
              Stream.concat(
                      Stream.of(
                          tool("javac"),
                          "-cp",
                          DISTRIBUTION + "/lib/*",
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

  static Path tool(String name) {
    return Path.of(System.getProperty("java.home"), "bin", name);
  }

  @Override
  public void close() {
    started.forEach(Program::close);
  }
}
