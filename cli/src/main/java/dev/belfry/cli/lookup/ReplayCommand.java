package dev.belfry.cli.lookup;

import dev.belfry.callbacks.Deliverer;
import dev.belfry.callbacks.Replay;
import dev.belfry.callbacks.Subscription;
import dev.belfry.callbacks.Subscriptions;
import dev.belfry.cli.common.Settings;
import dev.belfry.cli.common.Subcommand;
import dev.belfry.cli.common.Terminal;
import dev.belfry.cli.roles.Home;
import dev.belfry.text.Spelling;
import dev.belfry.worker.ActionRunner;
import java.nio.file.Path;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@CommandLine.Command(
    name = "replay",
    description =
        "Give past events to a listener. No callback runs again, and no live position moves.")
public final class ReplayCommand implements Subcommand {
  @Option(names = "--listener", required = true, paramLabel = "NAME")
  String name = "";

  @Option(
      names = "--workdir",
      paramLabel = "DIR",
      description = "Where a listener's shell action runs. Default: here.")
  Path workdir = Path.of("");

  @Mixin HistoryOptions history = new HistoryOptions();

  @Override
  public boolean run(Terminal terminal, Settings settings) {
    try (Home home = Home.claim(Home.defaultFolder(settings), "replay")) {
      var deliverer =
          new Deliverer(
              new ActionRunner(settings.actions(workdir, home.scratch())), terminal::line);
      Subscription listener =
          Subscriptions.named(name, settings.config(), settings.plugins(), deliverer);
      var replay = new Replay(listener);
      try {
        history.read(
            settings.runningCluster(),
            listener.topics(),
            false,
            terminal.isInteractive(),
            terminal,
            replay);
      } finally {
        listener.receiver().close();
      }
      terminal.note("Replayed " + Spelling.count(replay.count(), "event") + " into " + name + ".");
    }
    return true;
  }
}
