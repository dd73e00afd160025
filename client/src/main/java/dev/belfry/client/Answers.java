package dev.belfry.client;

import dev.belfry.commands.CommandResult;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.KafkaConsumer;

/** The scheduler's answers, for any number of threads. They take turns to read for all. */
final class Answers implements AutoCloseable {
  private static final Duration POLL = Duration.ofMillis(200);

  /** A reader that has rested for less than this reads on, which is quicker than seeking. */
  private static final Duration REST = Duration.ofSeconds(1);

  private final Cluster cluster;
  private final KafkaConsumer<String, byte[]> consumer;
  private final List<Expected> waiting = new ArrayList<>();
  private boolean isReading;
  private long lastRead = System.nanoTime() - REST.toNanos();

  Answers(Cluster cluster) {
    this.cluster = cluster;
    this.consumer = cluster.reader();
  }

  /** To be called before the commands are sent. */
  synchronized Expected expect(Set<String> ids) {
    if (waiting.isEmpty() && System.nanoTime() - lastRead >= REST.toNanos()) {
      TopicReader.startAtEnd(consumer, cluster.partitions(consumer, Topic.COMMAND_RESULTS));
    }
    var expected = new Expected(ids);
    waiting.add(expected);
    return expected;
  }

  private synchronized boolean takeTurn(Expected expected) {
    Threads.waitUntil(this, () -> !isReading || expected.isComplete(), POLL);
    if (isReading || expected.isComplete()) {
      return false;
    }
    isReading = true;
    return true;
  }

  private void readForAll() {
    List<CommandResult> results = new ArrayList<>();
    try {
      consumer
          .poll(POLL)
          .forEach(record -> results.add(cluster.decode(record, CommandResult.class)));
    } finally {
      endTurn(results);
    }
  }

  private synchronized void endTurn(List<CommandResult> results) {
    waiting.forEach(expected -> results.forEach(expected::offer));
    isReading = false;
    lastRead = System.nanoTime();
    notifyAll();
  }

  @Override
  public synchronized void close() {
    Threads.waitUntil(this, () -> !isReading, REST);
    consumer.close(CloseOptions.timeout(Duration.ZERO));
  }

  /** What one thread waits for. */
  final class Expected implements AutoCloseable {
    private final Set<String> ids;
    private final Map<String, CommandResult> found = new HashMap<>();
    private volatile long lastHeard;

    private Expected(Set<String> ids) {
      this.ids = ids;
    }

    /** Empty once no answer has come for {@code timeout}. */
    Optional<Map<String, CommandResult>> await(Duration timeout) {
      lastHeard = System.nanoTime();
      while (!isComplete()) {
        if (System.nanoTime() - lastHeard > timeout.toNanos()) {
          return Optional.empty();
        }
        if (takeTurn(this)) {
          readForAll();
        }
      }
      return Optional.of(found);
    }

    private void offer(CommandResult result) {
      if (ids.contains(result.getCommandId())) {
        found.putIfAbsent(result.getCommandId(), result);
        lastHeard = System.nanoTime();
      }
    }

    private boolean isComplete() {
      synchronized (Answers.this) {
        return found.size() == ids.size();
      }
    }

    @Override
    public void close() {
      synchronized (Answers.this) {
        waiting.remove(this);
      }
    }
  }
}
