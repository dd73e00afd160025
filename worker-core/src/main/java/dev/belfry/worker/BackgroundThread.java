package dev.belfry.worker;

import dev.belfry.client.Threads;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;

/** The thread of one part of a worker. Its end can be watched before it has started. */
public final class BackgroundThread {
  private final String name;
  private final CompletableFuture<Void> ended = new CompletableFuture<>();
  private volatile boolean started;

  public BackgroundThread(String name) {
    this.name = name;
  }

  public void start(Runnable work) {
    CompletableFuture<Void> running = Threads.start(name, work);
    started = true;
    var unused =
        running.handle(
            (done, failure) ->
                failure == null ? ended.complete(null) : ended.completeExceptionally(failure));
  }

  public boolean hasStarted() {
    return started;
  }

  /** Ends as the work does. */
  public CompletableFuture<Void> ended() {
    return ended;
  }

  /** A thread that never started counts as ended at once. */
  public void awaitEnd(Duration timeout) {
    if (started) {
      Threads.awaitEnd(ended, timeout);
    } else {
      ended.complete(null);
    }
  }
}
