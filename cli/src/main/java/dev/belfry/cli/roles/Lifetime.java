package dev.belfry.cli.roles;

import dev.belfry.cli.common.Settings;
import dev.belfry.cli.common.Terminal;
import dev.belfry.client.Obstacle;
import dev.belfry.client.Role;
import dev.belfry.client.Threads;
import dev.belfry.schemas.BelfryException;
import java.time.Duration;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps a process's parts running until it is told to stop or one of them fails, and then closes
 * them, last first.
 */
final class Lifetime {
  private static final Logger LOG = LoggerFactory.getLogger(Lifetime.class);

  private final Deque<AutoCloseable> parts = new ConcurrentLinkedDeque<>();
  private final CompletableFuture<Void> over = new CompletableFuture<>();

  private volatile boolean started;

  private Lifetime() {}

  /** Runs {@code start}, which adds the parts, and returns only once they are all closed. */
  static boolean run(Terminal terminal, Consumer<Lifetime> start) {
    var lifetime = new Lifetime();
    Thread main = Thread.currentThread();

    var closed = new CompletableFuture<Void>();
    Runtime.getRuntime()
        .addShutdownHook(
            new Thread(
                () -> {
                  if (lifetime.over.complete(null)) {
                    terminal.note("Stopping…");
                    if (!lifetime.started) {
                      main.interrupt();
                    }
                    Threads.awaitEnd(
                        closed, lifetime.started ? Duration.ofDays(1) : Duration.ofSeconds(10));
                    // A stop that was asked for is no failure, whatever signal asked.
                    Runtime.getRuntime().halt(0);
                  }
                }));
    try {
      start.accept(lifetime);
      lifetime.started = true;
      lifetime.over.join();
      return true;
    } catch (RuntimeException e) {
      if (lifetime.over.isDone() && !lifetime.over.isCompletedExceptionally()) {
        return true;
      }
      lifetime.over.completeExceptionally(e);
      throw e;
    } finally {
      Thread.interrupted();
      lifetime.closeAll();
      closed.complete(null);
    }
  }

  /** A role is started too. */
  <T extends AutoCloseable> T add(T part) {
    parts.push(part);
    if (part instanceof Role role) {
      Threads.failWithAny(over, List.of(role.ended()));
      role.start();
    }
    return part;
  }

  /**
   * If the settings ask for it. It goes before the roles, to answer while they wait for Kafka and
   * while they drain.
   */
  void monitor(String role, Settings settings) {
    settings.monitor().ifPresent(address -> add(new Monitor(address, role, this::whyNotReady)));
  }

  /** Empty if it is ready. */
  private List<String> whyNotReady() {
    if (over.isDone()) {
      return List.of("it is stopping, and takes no new work");
    }
    List<String> obstacles = Obstacle.reasons();
    boolean isReady =
        started && parts.stream().allMatch(part -> !(part instanceof Role own) || own.isReady());
    return isReady || !obstacles.isEmpty()
        ? obstacles
        : List.of("it is starting, catching up, or taking over work from another");
  }

  void awaitReady(Role role) {
    CompletableFuture.anyOf(role.ready(), over).join();
    if (over.isDone()) {
      throw new CancellationException();
    }
  }

  private void closeAll() {
    for (AutoCloseable part : parts) {
      try {
        part.close();
      } catch (Exception e) {
        LOG.warn("Part of Belfry did not stop cleanly: {}", BelfryException.describe(e));
      }
    }
  }
}
