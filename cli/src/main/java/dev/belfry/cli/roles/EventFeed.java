package dev.belfry.cli.roles;

import dev.belfry.cli.EventLines;
import dev.belfry.cli.Terminal;
import dev.belfry.client.Cluster;
import dev.belfry.client.Threads;
import dev.belfry.client.history.EventHistory;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;

/** Prints what happens from now on, as readable lines. */
final class EventFeed implements AutoCloseable {
  private final EventHistory history;
  private final CompletableFuture<Void> ended;

  EventFeed(Cluster cluster, Terminal terminal) {
    EventLines lines = EventLines.live();
    history = EventHistory.fromNow(cluster);
    ended =
        Threads.start(
            "feed",
            () -> {
              try (history) {
                history.follow(
                    event -> {
                      if (EventLines.isNews(event)) {
                        terminal.line(lines.of(event));
                      }
                    },
                    terminal::flush);
              }
            });
  }

  @Override
  public void close() {
    history.stop();
    Threads.awaitEnd(ended, Duration.ofSeconds(2));
  }
}
