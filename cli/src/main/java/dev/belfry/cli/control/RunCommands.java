package dev.belfry.cli.control;

import dev.belfry.cli.common.Settings;
import dev.belfry.cli.common.Subcommand;
import dev.belfry.cli.common.Terminal;
import dev.belfry.client.CommandClient;
import dev.belfry.commands.Command;
import dev.belfry.commands.CommandKind;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The commands that repair a run. */
public abstract class RunCommands implements Subcommand {
  @Parameters(index = "0", paramLabel = "DAG")
  String dag = "";

  @Mixin Sending sending = new Sending();

  abstract Command command();

  @Override
  public boolean run(Terminal terminal, Settings settings) {
    return Sending.accepted(sending.send(command(), terminal, settings));
  }

  Command about(CommandKind kind, @Nullable String run, List<String> tasks) {
    Command command = CommandClient.command(kind, dag);
    command.setRunId(run);
    command.setTasks(tasks);
    return command;
  }

  @CommandLine.Command(name = "cancel", description = "Stop a run. Its teardowns still run.")
  public static final class Cancel extends RunCommands {
    @Parameters(index = "1", paramLabel = "RUN")
    String run = "";

    @Override
    Command command() {
      return about(CommandKind.CANCEL, run, List.of());
    }
  }

  @CommandLine.Command(
      name = "clear",
      description = "Run tasks again, with all that is downstream of them.")
  public static final class Clear extends RunCommands {
    @Parameters(index = "1", arity = "0..1", paramLabel = "RUN")
    @Nullable String run;

    @Option(
        names = {"--task", "--tasks"},
        split = ",",
        paramLabel = "TASK",
        description = "Default: those that failed or were cancelled, or all in a successful run.")
    List<String> tasks = new ArrayList<>();

    @Option(
        names = "--from",
        paramLabel = "T",
        description = "Instead of one run, all with a logical date from here…")
    @Nullable String from;

    @Option(names = "--to", paramLabel = "T", description = "…to here, included.")
    @Nullable String to;

    @Option(
        names = "--latest",
        description =
            "Move to the DAG's current version, and reset nothing that succeeded. With no RUN or range, all unfinished runs.")
    boolean latest;

    @Override
    Command command() {
      if ((run != null && from != null)
          || (from == null) != (to == null)
          || (run == null && from == null && !latest)) {
        throw new WrongUsage("give either a RUN, or --from and --to, or --latest");
      }
      if (latest && !tasks.isEmpty()) {
        throw new WrongUsage(
            "give either --task or --latest; clearing a task moves its run to the current version too");
      }
      Command command = about(CommandKind.CLEAR, run, tasks);
      command.setFrom(from);
      command.setTo(to);
      command.setLatest(latest);
      return command;
    }
  }

  @CommandLine.Command(
      name = "mark",
      description = "Declare a run, or tasks of it, to have succeeded or failed.")
  public static final class Mark extends RunCommands {
    enum State {
      SUCCESS,
      FAILED
    }

    @Parameters(index = "1", paramLabel = "RUN")
    String run = "";

    @Parameters(index = "2", paramLabel = "success|failed")
    State state = State.SUCCESS;

    @Option(
        names = {"--task", "--tasks"},
        split = ",",
        paramLabel = "TASK",
        description = "Default: the whole run.")
    List<String> tasks = new ArrayList<>();

    @Override
    Command command() {
      return about(
          state == State.SUCCESS ? CommandKind.MARK_SUCCESS : CommandKind.MARK_FAILED, run, tasks);
    }
  }
}
