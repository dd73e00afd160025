package dev.belfry.client.history;

import static java.util.Comparator.comparingLong;

import dev.belfry.events.DagRunStateChanged;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;

/**
 * The runs that changed last in the tail of one partition. A run's last event in a tail is its last
 * of all, so a short tail may lack a run, but never has one in an outdated state.
 */
final class RunTail {
  /** Spares stand in for runs that pass the test now and fail it later. */
  private static final long SPARES = 10_000;

  /** Where an event comes among those of all partitions, as {@link EventHistory} orders them. */
  record Position(long time, int partition, long offset) implements Comparable<Position> {
    private static final Comparator<Position> ORDER =
        comparingLong(Position::time)
            .thenComparingInt(Position::partition)
            .thenComparingLong(Position::offset);

    @Override
    public int compareTo(Position other) {
      return ORDER.compare(this, other);
    }
  }

  record Change(Position position, DagRunStateChanged event) {}

  private final Predicate<DagRunStateChanged> test;
  private final int limit;
  private final Map<List<String>, Change> runs = new LinkedHashMap<>();
  private @Nullable Position start;
  private long latestTime = Long.MIN_VALUE;

  RunTail(Predicate<DagRunStateChanged> test, int limit) {
    this.test = test;
    this.limit = limit;
  }

  void add(ConsumerRecord<?, ?> record, DagRunStateChanged event) {
    // A clock that is set back must not change the order within a partition.
    latestTime = Math.max(latestTime, record.timestamp());
    var position = new Position(latestTime, record.partition(), record.offset());
    if (start == null) {
      start = position;
    }
    List<String> key = List.of(event.getDagId(), event.getRunId());
    runs.remove(key);
    if (test.test(event)) {
      runs.put(key, new Change(position, event));
    }
    if (runs.size() > limit + SPARES) {
      runs.remove(runs.keySet().iterator().next());
    }
  }

  /** Oldest first. */
  Stream<Change> newest() {
    return runs.values().stream().skip(Math.max(0, runs.size() - limit));
  }

  /** Whether all that comes before this tail also comes before that change. */
  boolean reachesBackTo(Change change) {
    return start != null && start.compareTo(change.position()) <= 0;
  }
}
