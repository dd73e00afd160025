package dev.belfry.cli.roles;

import static java.util.Objects.requireNonNullElse;

import dev.belfry.callbacks.CallbackWorker;
import dev.belfry.cli.common.EventLines;
import dev.belfry.cli.common.Logging;
import dev.belfry.cli.common.Settings;
import dev.belfry.cli.common.Subcommand;
import dev.belfry.cli.common.Terminal;
import dev.belfry.client.KafkaWatch;
import dev.belfry.client.Role;
import dev.belfry.console.Console;
import dev.belfry.console.query.FolderReport;
import dev.belfry.model.Job;
import dev.belfry.model.text.Scalars;
import dev.belfry.scheduler.streams.Scheduler;
import dev.belfry.tasks.TaskWorker;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The commands that run one role. Start as many of each as are wanted. */
public abstract class RoleCommands implements Subcommand {
  static final int DEFAULT_CAPACITY = 32;
  static final int DEFAULT_PORT = 8080;

  @Option(
      names = "--state-dir",
      paramLabel = "DIR",
      description =
          "Holds its name and local copies, all of which may be deleted. Default: ~/.local/state/belfry.")
  @Nullable Path stateFolder;

  abstract Role create(Home home, Terminal terminal, Settings settings);

  @Override
  public boolean run(Terminal terminal, Settings settings) {
    String role = getClass().getAnnotation(CommandLine.Command.class).name();
    Path parent = stateFolder != null ? stateFolder : Home.defaultFolder(settings);
    Logging.showKafkaErrors();
    return Lifetime.run(
        terminal,
        lifetime -> {
          Home home = lifetime.add(Home.claim(parent, role));
          lifetime.monitor(role, settings);
          Role started = lifetime.add(create(home, terminal, settings));
          // A console that is cut off can still show what it has, and says on each page that it is.
          if (!(started instanceof Console)) {
            lifetime.add(new KafkaWatch(settings.cluster()));
          }
          lifetime.awaitReady(started);
          terminal.lineAtOnce(
              "The "
                  + role
                  + " "
                  + home.name()
                  + " is ready"
                  + (started instanceof Console console ? " on port " + console.port() : "")
                  + ".");
        });
  }

  /** What both kinds of worker are told. */
  static final class WorkerOptions {
    @Option(
        names = {"--queue", "--queues"},
        split = ",",
        paramLabel = "QUEUE",
        description = "Default: default.")
    List<String> queues = new ArrayList<>();

    @Option(
        names = "--workdir",
        paramLabel = "DIR",
        description = "Where shell actions run. Default: here.")
    Path workdir = Path.of("");

    @Option(
        names = "--drain",
        paramLabel = "DURATION",
        description = "How long work may go on after SIGTERM. Default: 1m.")
    Duration drain = Duration.ofMinutes(1);

    List<String> queues() {
      return queuesOf(queues);
    }
  }

  static List<String> queuesOf(List<String> named) {
    return named.isEmpty()
        ? List.of(Job.DEFAULT_QUEUE)
        : named.stream().map(Scalars::kafkaName).distinct().toList();
  }

  static int checkedPort(int port) {
    if (port < 0 || port > 65_535) {
      throw new WrongUsage("a port must be from 0 to 65535");
    }
    return port;
  }

  static int checkedCapacity(int capacity) {
    if (capacity < 1) {
      throw new WrongUsage("--slots must be at least 1");
    }
    return capacity;
  }

  @CommandLine.Command(name = "scheduler", description = "Run a scheduler.")
  public static final class SchedulerCommand extends RoleCommands {
    @Override
    Role create(Home home, Terminal terminal, Settings settings) {
      return new Scheduler(
          settings.cluster(),
          new Scheduler.Options(
              home.name(), home.folder().resolve("state"), settings.topics(), settings.engine()));
    }
  }

  @CommandLine.Command(name = "console", description = "Serve the web console and the HTTP API.")
  public static final class ConsoleCommand extends RoleCommands {
    @Option(
        names = "--host",
        paramLabel = "ADDRESS",
        description = "Where it listens. Default: 127.0.0.1.")
    String host = "127.0.0.1";

    @Option(
        names = "--port",
        paramLabel = "N",
        description = "0 picks a free one. Default: the port in console.url, else 8080.")
    @Nullable Integer port;

    @Override
    Role create(Home home, Terminal terminal, Settings settings) {
      int usual =
          settings.consoleUrl().map(URI::getPort).filter(named -> named > 0).orElse(DEFAULT_PORT);
      return new Console(
          settings.cluster(),
          settings.console(host, checkedPort(requireNonNullElse(port, usual)), home.folder()),
          () -> FolderReport.NONE);
    }
  }

  @CommandLine.Command(name = "task-worker", description = "Run a task worker.")
  public static final class TaskWorkerCommand extends RoleCommands {
    @Mixin WorkerOptions worker = new WorkerOptions();

    @Option(
        names = "--slots",
        paramLabel = "N",
        description = "How many tasks it runs at once. Default: 32.")
    int capacity = DEFAULT_CAPACITY;

    @Override
    Role create(Home home, Terminal terminal, Settings settings) {
      return new TaskWorker(
          settings.cluster(),
          new TaskWorker.Options(
              home.name(),
              worker.queues(),
              checkedCapacity(capacity),
              worker.drain,
              settings.actions(worker.workdir, home.scratch())));
    }
  }

  @CommandLine.Command(
      name = "callback-worker",
      description = "Run a worker for callbacks, listeners and the digest.")
  public static final class CallbackWorkerCommand extends RoleCommands {
    @Mixin WorkerOptions worker = new WorkerOptions();

    @Override
    Role create(Home home, Terminal terminal, Settings settings) {
      return new CallbackWorker(
          settings.cluster(),
          new CallbackWorker.Options(
              home.name(),
              worker.queues(),
              worker.drain,
              settings.actions(worker.workdir, home.scratch()),
              settings.digest(),
              line -> terminal.note(EventLines.live().of(Instant.now(), "callback", line))));
    }
  }
}
