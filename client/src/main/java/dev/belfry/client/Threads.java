package dev.belfry.client;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import org.apache.kafka.common.errors.InterruptException;

/** Threads with names, which do not keep a process alive. */
public final class Threads {
  private Threads() {}

  public static ThreadFactory named(String name) {
    var count = new AtomicInteger();
    return work -> {
      var thread = new Thread(work, "belfry-" + name + "-" + count.incrementAndGet());
      thread.setDaemon(true);
      return thread;
    };
  }

  /** Runs the work on a thread of its own. The future ends as the work does. */
  public static CompletableFuture<Void> start(String name, Runnable work) {
    return CompletableFuture.runAsync(work, task -> named(name).newThread(task).start());
  }

  /** Waits for something to end, however it does. Returns false if it has not. */
  public static boolean awaitEnd(Future<?> work, Duration timeout) {
    try {
      work.get(timeout.toMillis(), TimeUnit.MILLISECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } catch (ExecutionException | CancellationException | TimeoutException e) {
      // Whoever owns the work hears of its failure.
    }
    return work.isDone();
  }

  /** Makes the whole fail as soon as one of its parts does. */
  public static void failWithAny(
      CompletableFuture<Void> whole, List<CompletableFuture<Void>> parts) {
    for (CompletableFuture<Void> part : parts) {
      var unused =
          part.exceptionally(
              failure -> {
                whole.completeExceptionally(failure);
                return null;
              });
    }
  }

  /** Waits on a monitor that the caller holds. Returns whether the condition came true in time. */
  public static boolean waitUntil(Object monitor, BooleanSupplier condition, Duration timeout) {
    long end = System.nanoTime() + timeout.toNanos();
    try {
      while (!condition.getAsBoolean() && end - System.nanoTime() > 0) {
        TimeUnit.NANOSECONDS.timedWait(monitor, end - System.nanoTime());
      }
    } catch (InterruptedException e) {
      throw new InterruptException(e);
    }
    return condition.getAsBoolean();
  }

  /** An interruption throws, and leaves the thread's flag set. */
  public static void pause(Duration time) {
    try {
      Thread.sleep(time.toMillis());
    } catch (InterruptedException e) {
      throw new InterruptException(e);
    }
  }
}
