package dev.belfry.cli;

import dev.belfry.cli.cluster.AclsCommand;
import dev.belfry.cli.cluster.DoctorCommand;
import dev.belfry.cli.cluster.SchemasCommand;
import dev.belfry.cli.cluster.TopicsCommand;
import dev.belfry.cli.common.Settings;
import dev.belfry.cli.common.Subcommand;
import dev.belfry.cli.common.Terminal;
import dev.belfry.cli.common.ZoneData;
import dev.belfry.cli.control.BackfillCommand;
import dev.belfry.cli.control.DagCommands;
import dev.belfry.cli.control.PoolCommand;
import dev.belfry.cli.control.PublishCommand;
import dev.belfry.cli.control.RunCommands;
import dev.belfry.cli.control.TriggerCommand;
import dev.belfry.cli.lookup.DagsCommand;
import dev.belfry.cli.lookup.DeadLettersCommand;
import dev.belfry.cli.lookup.EventsCommand;
import dev.belfry.cli.lookup.LogsCommand;
import dev.belfry.cli.lookup.OverrunsCommand;
import dev.belfry.cli.lookup.ReplayCommand;
import dev.belfry.cli.lookup.RunsCommand;
import dev.belfry.cli.lookup.WhyCommand;
import dev.belfry.cli.offline.NextCommand;
import dev.belfry.cli.offline.RenderCommand;
import dev.belfry.cli.offline.RunCommand;
import dev.belfry.cli.offline.SimulateCommand;
import dev.belfry.cli.offline.ValidateCommand;
import dev.belfry.cli.roles.RoleCommands;
import dev.belfry.cli.roles.UpCommand;
import dev.belfry.model.text.Durations;
import dev.belfry.text.InvalidValue;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.TypeConversionException;

/** Exit 0 is success, 1 a failure or invalid input, and 2 wrong usage. */
@Command(
    name = "belfry",
    description = "A DAG scheduler on Apache Kafka. Try: belfry up --dags examples",
    synopsisSubcommandLabel = "COMMAND",
    versionProvider = Belfry.Version.class)
public final class Belfry {
  private static final Map<String, Class<?>> COMMANDS = commands();

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      scope = CommandLine.ScopeType.INHERIT,
      description = "Show this help.")
  boolean help;

  @Option(
      names = {"-V", "--version"},
      versionHelp = true,
      description = "Show the version.")
  boolean version;

  @Option(
      names = "--config",
      paramLabel = "FILE",
      scope = CommandLine.ScopeType.INHERIT,
      description =
          "The cluster's settings. Default: $BELFRY_CONFIG, else belfry-data/client.properties.")
  @Nullable Path config;

  private Belfry() {}

  private static Map<String, Class<?>> commands() {
    Map<String, Class<?>> commands = new LinkedHashMap<>();
    Stream.of(
            UpCommand.class,
            ValidateCommand.class,
            RenderCommand.class,
            RunCommand.class,
            NextCommand.class,
            SimulateCommand.class,
            PublishCommand.class,
            TriggerCommand.class,
            DagCommands.Pause.class,
            DagCommands.Resume.class,
            DagCommands.Delete.class,
            BackfillCommand.class,
            RunCommands.Cancel.class,
            RunCommands.Clear.class,
            RunCommands.Mark.class,
            PoolCommand.class,
            DagsCommand.class,
            RunsCommand.class,
            WhyCommand.class,
            LogsCommand.class,
            OverrunsCommand.class,
            DeadLettersCommand.class,
            EventsCommand.class,
            ReplayCommand.class,
            RoleCommands.SchedulerCommand.class,
            RoleCommands.TaskWorkerCommand.class,
            RoleCommands.CallbackWorkerCommand.class,
            RoleCommands.ConsoleCommand.class,
            DoctorCommand.class,
            TopicsCommand.class,
            AclsCommand.class,
            SchemasCommand.class,
            CompletionCommand.class)
        .forEach(type -> commands.put(type.getAnnotation(Command.class).name(), type));
    return commands;
  }

  static CommandLine withAllCommands() {
    var line = new CommandLine(new Belfry());
    COMMANDS.values().forEach(line::addSubcommand);
    return line;
  }

  public static void main(String[] arguments) {
    ZoneData.useNewest();
    var terminal =
        new Terminal(
            new FileOutputStream(FileDescriptor.out),
            new FileOutputStream(FileDescriptor.err),
            Terminal.Attended.fromStartScript());
    System.exit(run(terminal, System.getenv(), arguments));
  }

  public static int run(Terminal terminal, Map<String, String> environment, String... arguments) {
    var root = new Belfry();
    var line = new CommandLine(root);
    // Reading every command's options would take longer than most commands do.
    Class<?> named = arguments.length == 0 ? null : COMMANDS.get(arguments[0]);
    (named == null ? COMMANDS.values() : List.of(named)).forEach(line::addSubcommand);
    line.setOut(terminal.out())
        .setErr(terminal.err())
        .setExpandAtFiles(false)
        .setCaseInsensitiveEnumValuesAllowed(true)
        .setUsageHelpAutoWidth(false)
        .setUsageHelpWidth(100)
        .registerConverter(Duration.class, Belfry::duration)
        .setParameterExceptionHandler((error, given) -> wrongUsage(terminal, error))
        .setExecutionStrategy(
            parsed -> execute(parsed, terminal, new Settings(root.config, environment)));
    try {
      return line.execute(arguments);
    } finally {
      terminal.out().flush();
    }
  }

  private static int execute(CommandLine.ParseResult parsed, Terminal terminal, Settings settings) {
    if (CommandLine.printHelpIfRequested(parsed)) {
      return 0;
    }
    CommandLine last = parsed.asCommandLineList().get(parsed.asCommandLineList().size() - 1);
    if (!(last.getCommand() instanceof Subcommand command)) {
      last.usage(terminal.err());
      return CommandLine.ExitCode.USAGE;
    }
    try {
      return command.run(terminal, settings) ? 0 : 1;
    } catch (Subcommand.WrongUsage e) {
      return wrongUsage(terminal, new ParameterException(last, e.getMessage()));
    } catch (Terminal.ReaderLeft e) {
      return 0;
    } catch (RuntimeException e) {
      terminal.note("belfry: " + settings.explain(e));
      LoggerFactory.getLogger(Belfry.class).debug("The failure was", e);
      return 1;
    }
  }

  private static int wrongUsage(Terminal terminal, ParameterException error) {
    terminal.note("belfry: " + error.getMessage());
    Suggestions.after(error).forEach(terminal::note);
    terminal.note("See `" + error.getCommandLine().getCommandSpec().qualifiedName() + " --help`.");
    return CommandLine.ExitCode.USAGE;
  }

  private static Duration duration(String text) {
    try {
      return Durations.parse(text);
    } catch (InvalidValue e) {
      throw new TypeConversionException(e.getMessage());
    }
  }

  static final class Version implements CommandLine.IVersionProvider {
    @Override
    public String[] getVersion() {
      return new String[] {"belfry " + Belfry.class.getPackage().getImplementationVersion()};
    }
  }
}
