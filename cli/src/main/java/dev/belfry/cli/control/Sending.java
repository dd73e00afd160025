package dev.belfry.cli.control;

import dev.belfry.cli.common.Format;
import dev.belfry.cli.common.Settings;
import dev.belfry.cli.common.Terminal;
import dev.belfry.client.CommandClient;
import dev.belfry.commands.Command;
import dev.belfry.commands.CommandResult;
import dev.belfry.commands.Verdict;
import dev.belfry.schemas.AvroJson;
import java.util.List;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/**
 * What the commands that ask the scheduler have in common: {@code --dry-run}, {@code --json}, and
 * how an answer is shown.
 */
public final class Sending {
  private static final int MAX_LISTED = 20;

  @Option(names = "--dry-run", description = "Say what would happen, and change nothing.")
  boolean dryRun;

  @Mixin Format format = new Format();

  public CommandResult send(Command command, Terminal terminal, Settings settings) {
    return send(List.of(command), terminal, settings).get(0);
  }

  public List<CommandResult> send(List<Command> commands, Terminal terminal, Settings settings) {
    commands.forEach(command -> command.setDryRun(dryRun));
    try (CommandClient client = settings.commandClient()) {
      List<CommandResult> results = client.send(commands);
      results.forEach(result -> show(result, terminal));
      return results;
    }
  }

  public static boolean accepted(CommandResult result) {
    return result.getVerdict() != Verdict.REFUSED;
  }

  void show(CommandResult result, Terminal terminal) {
    if (format.json) {
      terminal.json(AvroJson.typed(result));
    }
    if (!accepted(result)) {
      terminal.note("belfry: " + result.getMessage());
      result.getDetails().forEach(detail -> terminal.note("  " + detail));
    } else if (!format.json) {
      terminal.line((dryRun ? "dry run: " : "") + result.getMessage());
      int shown = dryRun ? result.getDetails().size() : MAX_LISTED;
      result.getDetails().stream().limit(shown).forEach(detail -> terminal.line("  " + detail));
      if (result.getDetails().size() > shown) {
        terminal.line("  …");
      }
    }
    terminal.flush();
  }
}
