package dev.belfry.cli.roles;

import dev.belfry.cli.common.EventLines;
import dev.belfry.cli.common.Terminal;
import dev.belfry.client.Cluster;
import dev.belfry.client.Threads;
import dev.belfry.client.history.EventHistory;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Prints what happens from its start on, as readable lines. Belfry goes on if it fails, so it is no
 * role.
 */
final class EventFeed implements AutoCloseable {
  private record Following(EventHistory history, CompletableFuture<Void> ended) {}

  private final Cluster cluster;
  private final Terminal terminal;
  private volatile @Nullable Following following;

  EventFeed(Cluster cluster, Terminal terminal) {
    this.cluster = cluster;
    this.terminal = terminal;
  }

  /** It waits for Kafka to say where the topics end. */
  void start() {
    EventLines lines = EventLines.live();
    EventHistory history = EventHistory.fromNow(cluster);
    CompletableFuture<Void> ended =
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
    following = new Following(history, ended);
  }

  @Override
  public void close() {
    Following started = following;
    if (started != null) {
      started.history().stop();
      Threads.awaitEnd(started.ended(), Duration.ofSeconds(2));
    }
  }
}
