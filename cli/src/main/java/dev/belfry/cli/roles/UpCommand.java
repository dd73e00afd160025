package dev.belfry.cli.roles;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.belfry.callbacks.CallbackWorker;
import dev.belfry.cli.common.EventLines;
import dev.belfry.cli.common.Logging;
import dev.belfry.cli.common.Settings;
import dev.belfry.cli.common.Subcommand;
import dev.belfry.cli.common.Terminal;
import dev.belfry.client.Cluster;
import dev.belfry.client.Role;
import dev.belfry.console.Console;
import dev.belfry.console.query.FolderReport;
import dev.belfry.embedded.EmbeddedKafka;
import dev.belfry.embedded.EmbeddedRegistry;
import dev.belfry.model.document.DagFiles;
import dev.belfry.scheduler.streams.Scheduler;
import dev.belfry.schemas.BelfryException;
import dev.belfry.schemas.ClientConfig;
import dev.belfry.tasks.TaskWorker;
import dev.belfry.text.Spelling;
import dev.belfry.worker.ActionSettings;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Option;

@CommandLine.Command(
    name = "up",
    description = "Run all of Belfry in this process, on its own Kafka broker and schema registry.")
public final class UpCommand implements Subcommand {
  enum Part {
    SCHEDULER,
    TASK_WORKER,
    CALLBACK_WORKER,
    CONSOLE
  }

  private static final Duration DRAIN = Duration.ofSeconds(3);

  @Option(
      names = "--data",
      paramLabel = "DIR",
      description = "Where it keeps everything. Default: belfry-data.")
  Path data = Path.of("belfry-data");

  @Option(
      names = "--port",
      paramLabel = "N",
      description = "The console's port, on loopback; 0 picks a free one. Default: 8080.")
  int port = RoleCommands.DEFAULT_PORT;

  @Option(
      names = "--dags",
      paramLabel = "DIR",
      description = "Publish these DAGs now and when they change. Shell actions run there.")
  @Nullable Path dags;

  @Option(
      names = {"--queue", "--queues"},
      split = ",",
      paramLabel = "QUEUE",
      description = "The queues that its workers serve. Default: default.")
  List<String> queues = new ArrayList<>();

  @Option(
      names = "--slots",
      paramLabel = "N",
      description = "How many tasks it runs at once. Default: 32.")
  int capacity = RoleCommands.DEFAULT_CAPACITY;

  @Option(
      names = "--without",
      split = ",",
      paramLabel = "ROLE",
      description = "Leave scheduler, task-worker, callback-worker or console to other processes.")
  List<String> without = new ArrayList<>();

  @Option(
      names = {"-q", "--quiet"},
      description = "Print no events.")
  boolean quiet;

  @Override
  public boolean run(Terminal terminal, Settings settings) {
    RoleCommands.checkedPort(port);
    if (dags != null && !Files.exists(dags)) {
      throw new BelfryException("there is no folder " + dags);
    }
    Set<Part> parts = EnumSet.allOf(Part.class);
    without.forEach(
        name -> parts.remove(Spelling.choice(name.replace('-', '_'), List.of(Part.values()))));

    return Lifetime.run(
        terminal,
        lifetime -> {
          DataFolder folder = lifetime.add(new DataFolder(data));
          int httpPort = folder.httpPort(port);
          // The named file may be the very one that the folder is about to write.
          ClientConfig asked =
              read(settings.namedFile().filter(Files::exists)).overriddenBy(settings.environment());
          folder.writeClientFiles(httpPort, asked.get(DataFolder.PARTITIONS));
          settings.use(
              ClientConfig.load(folder.path("client.properties"), Map.of())
                  .with(read(settings.namedFile()).under(""))
                  .overriddenBy(settings.environment())
                  .with(folder.connection()));
          ActionSettings actions = settings.actions(workdir(), folder.home().scratch());
          lifetime.monitor("up", settings);
          Logging.sendKafkaTo(folder.path("kafka.log"));
          terminal.note("Starting Kafka in " + data + "…");
          lifetime.add(new EmbeddedKafka(folder.kafka()));
          lifetime.add(
              new EmbeddedRegistry(
                  settings.cluster(), folder.registryPort(), folder.registryLogin()));
          List<Role> roles = startRoles(parts, folder, actions, lifetime, terminal, settings);
          Console.Options console =
              parts.contains(Part.CONSOLE) ? settings.console("127.0.0.1", httpPort, data) : null;
          var report = new AtomicReference<>(FolderReport.NONE);
          if (console != null) {
            roles.add(lifetime.add(new Console(settings.cluster(), console, report::get)));
          }
          roles.forEach(lifetime::awaitReady);
          DagWatcher watcher =
              dags == null
                  ? null
                  : lifetime.add(new DagWatcher(dags, terminal, settings, report::set));
          if (watcher != null && parts.contains(Part.SCHEDULER)) {
            lifetime.awaitReady(watcher);
          }
          greet(terminal, watcher, console);
        });
  }

  private static ClientConfig read(Optional<Path> file) {
    return file.map(named -> ClientConfig.load(named, Map.of())).orElse(new ClientConfig(Map.of()));
  }

  private List<Role> startRoles(
      Set<Part> parts,
      DataFolder folder,
      ActionSettings actions,
      Lifetime lifetime,
      Terminal terminal,
      Settings settings) {
    Cluster cluster = settings.cluster();
    String name = folder.home().name();
    List<Role> roles = new ArrayList<>();
    if (parts.contains(Part.SCHEDULER)) {
      roles.add(
          lifetime.add(
              new Scheduler(
                  cluster,
                  new Scheduler.Options(
                      name, folder.path("state"), settings.topics(), settings.engine()))));
    } else {
      Scheduler.prepare(cluster, settings.topics());
    }
    if (!quiet) {
      lifetime.add(new EventFeed(cluster, terminal)).start();
    }
    if (parts.contains(Part.CALLBACK_WORKER)) {
      Consumer<String> output =
          line -> terminal.lineAtOnce(EventLines.live().of(Instant.now(), "  (callback)", line));
      roles.add(
          lifetime.add(
              new CallbackWorker(
                  cluster,
                  new CallbackWorker.Options(
                      name + "-callbacks",
                      RoleCommands.queuesOf(queues),
                      DRAIN,
                      actions,
                      settings.digest(),
                      quiet ? line -> {} : output))));
    }
    if (parts.contains(Part.TASK_WORKER)) {
      roles.add(
          lifetime.add(
              new TaskWorker(
                  cluster,
                  new TaskWorker.Options(
                      name,
                      RoleCommands.queuesOf(queues),
                      RoleCommands.checkedCapacity(capacity),
                      DRAIN,
                      actions))));
    }
    return roles;
  }

  private Path workdir() {
    return dags == null ? Path.of("") : DagFiles.folderOf(dags);
  }

  private void greet(
      Terminal terminal, @Nullable DagWatcher watcher, Console.@Nullable Options console) {
    String belfry = System.getProperty("belfry.command", "belfry");
    String dag = Optional.ofNullable(watcher).flatMap(DagWatcher::firstDag).orElse("DAG");
    List<String> lines = new ArrayList<>(List.of("", "Belfry is ready. Ctrl-C stops it."));
    if (console != null) {
      lines.add(
          "Open the console: "
              + console.url()
              + "/login?token="
              + URLEncoder.encode(console.token(), UTF_8));
    }
    lines.add("In another terminal, try:");
    if (!data.equals(Path.of("belfry-data"))) {
      lines.add(
          "  export BELFRY_CONFIG='"
              + data.toAbsolutePath().resolve("client.properties").toString().replace("'", "'\\''")
              + "'");
    }
    Stream.of(
            watcher == null ? "publish FILE" : "dags",
            "trigger " + dag + " --wait",
            "logs " + dag,
            "events --type SlaMissed")
        .forEach(command -> lines.add("  " + belfry + " " + command));
    terminal.lineAtOnce(String.join("\n", lines) + "\n");
  }
}
