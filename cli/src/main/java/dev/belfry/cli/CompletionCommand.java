package dev.belfry.cli;

import dev.belfry.cli.common.Settings;
import dev.belfry.cli.common.Subcommand;
import dev.belfry.cli.common.Terminal;
import picocli.AutoComplete;
import picocli.CommandLine;

@CommandLine.Command(
    name = "completion",
    description = "Print the script for bash and zsh: source <(belfry completion)")
final class CompletionCommand implements Subcommand {
  @Override
  public boolean run(Terminal terminal, Settings settings) {
    terminal.verbatim(AutoComplete.bash("belfry", Belfry.withAllCommands()));
    return true;
  }
}
