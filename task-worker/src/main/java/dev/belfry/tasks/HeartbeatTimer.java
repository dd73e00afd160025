package dev.belfry.tasks;

import dev.belfry.client.Threads;
import dev.belfry.worker.BackgroundThread;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;

/** Drives {@link Heartbeats} from a thread of its own, from the first heartbeat to the last. */
final class HeartbeatTimer implements AutoCloseable {
  private static final Duration TICK = Duration.ofMillis(250);

  private final Heartbeats heartbeats;
  private final BackgroundThread thread = new BackgroundThread("heartbeats");
  private final CompletableFuture<Void> closing = new CompletableFuture<>();

  HeartbeatTimer(Heartbeats heartbeats) {
    this.heartbeats = heartbeats;
  }

  void start() {
    heartbeats.announceStart();
    thread.start(
        () -> {
          while (!Threads.awaitEnd(closing, TICK)) {
            heartbeats.tick();
          }
        });
  }

  CompletableFuture<Void> ended() {
    return thread.ended();
  }

  @Override
  public void close() {
    closing.complete(null);
    thread.awaitEnd(Duration.ofSeconds(1));
    heartbeats.announceLeaving();
  }
}
