package dev.belfry.tasks;

import static java.util.Objects.requireNonNull;

import dev.belfry.client.Cluster;
import dev.belfry.client.Threads;
import dev.belfry.protocol.AttemptId;
import dev.belfry.protocol.LogChunk;
import dev.belfry.schemas.BelfryException;
import dev.belfry.schemas.Json;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.apache.kafka.clients.producer.Producer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Sends attempts' output to the logs topic in chunks. It has its own producer, so that a flood of
 * output cannot hold up a result.
 */
final class LogShipper implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(LogShipper.class);
  private static final int MAX_ACTION_CHARS = 1_000_000;
  private static final long FLUSH_MILLIS = 500;

  private final Cluster cluster;
  private final Set<ShippedLog> open = ConcurrentHashMap.newKeySet();
  private final ScheduledExecutorService flusher =
      Executors.newSingleThreadScheduledExecutor(Threads.named("logs"));
  private volatile @Nullable Producer<String, byte[]> producer;

  LogShipper(Cluster cluster) {
    this.cluster = cluster;
  }

  void start() {
    // Each write costs the broker as much as a short script does, so many attempts share one.
    producer =
        cluster.producer(Map.of("linger.ms", 150, "max.block.ms", 1000, "compression.type", "lz4"));
    var unused =
        flusher.scheduleWithFixedDelay(
            () -> open.forEach(ShippedLog::flush),
            FLUSH_MILLIS,
            FLUSH_MILLIS,
            TimeUnit.MILLISECONDS);
  }

  AttemptLog open(AttemptId attempt) {
    var log = new ShippedLog(attempt);
    open.add(log);
    return log;
  }

  @Override
  public void close() {
    flusher.shutdown();
    if (producer != null) {
      producer.close(Duration.ofSeconds(5));
    }
  }

  private final class ShippedLog implements AttemptLog {
    private final AttemptId attempt;
    private final LogChunks text = new LogChunks(this::send);
    private @Nullable String unsentAction;
    private int chunks;

    private boolean atLineStart = true;

    private ShippedLog(AttemptId attempt) {
      this.attempt = attempt;
    }

    @Override
    public void action(Supplier<Map<String, Object>> rendered) {
      Map<String, Object> action = rendered.get();
      String json = Json.write(action);
      String kept =
          json.length() <= MAX_ACTION_CHARS
              ? json
              : Json.write(Map.of(action.keySet().iterator().next(), "(over the limit of 1 MB)"));
      synchronized (this) {
        unsentAction = kept;
      }
    }

    @Override
    public synchronized void append(String printed) {
      atLineStart = printed.isEmpty() ? atLineStart : printed.endsWith("\n");
      text.append(printed);
    }

    @Override
    public synchronized void close(@Nullable String error) {
      open.remove(this);
      if (error != null) {
        append((atLineStart ? "" : "\n") + "[belfry] " + error + "\n");
      }
      text.finish();
      sendAction();
    }

    private synchronized void flush() {
      text.tick();
      sendAction();
    }

    /** The action travels with the first chunk. If nothing is printed, it gets an empty one. */
    private void sendAction() {
      if (unsentAction != null) {
        send("");
      }
    }

    private void send(String part) {
      var chunk = new LogChunk(attempt, chunks++, part, unsentAction);
      unsentAction = null;
      var unused =
          requireNonNull(producer, "not started")
              .send(
                  cluster.record(attempt.getDagId(), chunk),
                  (metadata, failure) -> {
                    if (failure != null) {
                      LOG.warn(
                          "Part of the log of {} {} is lost: {}",
                          attempt.getDagId(),
                          attempt.getTaskId(),
                          BelfryException.describe(failure));
                    }
                  });
    }
  }
}
