package dev.belfry.cli.lookup;

import dev.belfry.cli.common.EventLines;
import dev.belfry.cli.common.Format;
import dev.belfry.cli.common.Settings;
import dev.belfry.cli.common.Subcommand;
import dev.belfry.cli.common.Terminal;
import dev.belfry.client.Topic;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@CommandLine.Command(name = "events", description = "Print past events, each DAG's in sequence.")
public final class EventsCommand implements Subcommand {
  @Mixin HistoryOptions history = new HistoryOptions();

  @Option(
      names = {"-f", "--follow"},
      description = "Go on with new events as they come.")
  boolean follow;

  @Mixin Format format = new Format();

  @Override
  public boolean run(Terminal terminal, Settings settings) {
    if (follow && history.until != null) {
      throw new WrongUsage("--follow never ends, so it does not go with --until");
    }
    EventLines lines = EventLines.dated();
    history.read(
        settings.runningCluster(),
        Topic.events(),
        follow,
        terminal.isWatchedWhileRedirected(),
        terminal,
        event -> {
          if (format.json) {
            terminal.json(event);
          } else {
            terminal.line(lines.of(event));
          }
        });
    return true;
  }
}
