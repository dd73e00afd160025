package dev.belfry.cli.control;

import dev.belfry.cli.common.Settings;
import dev.belfry.cli.common.Subcommand;
import dev.belfry.cli.common.Terminal;
import dev.belfry.client.CommandClient;
import dev.belfry.commands.CommandKind;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** The commands that take nothing but DAGs. */
public abstract class DagCommands implements Subcommand {
  @Parameters(arity = "1..*", paramLabel = "DAG")
  List<String> dags = List.of();

  @Mixin Sending sending = new Sending();

  private final CommandKind kind;

  DagCommands(CommandKind kind) {
    this.kind = kind;
  }

  @Override
  public boolean run(Terminal terminal, Settings settings) {
    return sending
        .send(
            dags.stream().map(dag -> CommandClient.command(kind, dag)).toList(), terminal, settings)
        .stream()
        .allMatch(Sending::accepted);
  }

  @CommandLine.Command(
      name = "pause",
      description = "Stop creating scheduled runs. Runs under way go on.")
  public static final class Pause extends DagCommands {
    Pause() {
      super(CommandKind.PAUSE);
    }
  }

  @CommandLine.Command(
      name = "resume",
      description = "Create scheduled runs again, and account for the slots that waited.")
  public static final class Resume extends DagCommands {
    Resume() {
      super(CommandKind.RESUME);
    }
  }

  @CommandLine.Command(
      name = "delete",
      description = "Remove a DAG and cancel its runs. Its history stays.")
  public static final class Delete extends DagCommands {
    Delete() {
      super(CommandKind.DELETE);
    }
  }
}
