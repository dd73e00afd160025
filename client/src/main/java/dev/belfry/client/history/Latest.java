package dev.belfry.client.history;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNull;

import dev.belfry.client.Cluster;
import dev.belfry.client.Topic;
import dev.belfry.events.DagChange;
import dev.belfry.events.DagChanged;
import dev.belfry.events.DagRunStateChanged;
import dev.belfry.events.RunState;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Predicate;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** How things stand now, folded from the event topics. */
public final class Latest {
  private Latest() {}

  /** The text of a DAG's last publication. */
  static Optional<String> document(Cluster cluster, String dagId) {
    var last = new AtomicReference<String>();
    var query = new EventQuery(Set.of(Topic.DAG_EVENTS), dagId, null, null);
    try (var history = new EventHistory(cluster, query)) {
      history.read(
          event -> {
            if (event.record() instanceof DagChanged change
                && change.getChange() == DagChange.PUBLISHED) {
              last.set(change.getDocument());
            }
          },
          () -> {});
    }
    return Optional.ofNullable(last.get());
  }

  /**
   * The last event of each of the runs that changed last, oldest first, leaving out those that the
   * test rejects. It reads only as far back as it must, so the test may see an event twice or
   * never.
   */
  public static List<DagRunStateChanged> runs(
      Cluster cluster, @Nullable String dagId, Predicate<DagRunStateChanged> test, int limit) {
    try (var tails = new Tails(cluster, Topic.DAG_RUN_EVENTS, dagId)) {
      Map<Integer, RunTail> read = new HashMap<>();
      List<TopicPartition> tooShort = tails.partitions();
      while (true) {
        tooShort.forEach(partition -> read.put(partition.partition(), new RunTail(test, limit)));
        tails.readLonger(
            tooShort,
            record -> {
              if (dagId == null || dagId.equals(record.key())) {
                RunTail tail = requireNonNull(read.get(record.partition()));
                cluster
                    .decodeOrSkip(record, DagRunStateChanged.class)
                    .ifPresent(event -> tail.add(record, event));
              }
            });
        List<RunTail.Change> newest = newestOf(read.values(), limit);
        tooShort =
            tails.partitions().stream()
                .filter(partition -> !tails.isWhole(partition))
                .filter(
                    partition ->
                        newest.size() < limit
                            || !requireNonNull(read.get(partition.partition()))
                                .reachesBackTo(newest.get(0)))
                .toList();
        if (tooShort.isEmpty()) {
          return newest.stream().map(RunTail.Change::event).toList();
        }
      }
    }
  }

  public static boolean hasEnded(RunState state) {
    return state != RunState.QUEUED && state != RunState.RUNNING;
  }

  private static List<RunTail.Change> newestOf(Collection<RunTail> tails, int limit) {
    List<RunTail.Change> all =
        tails.stream()
            .flatMap(RunTail::newest)
            .sorted(comparing(RunTail.Change::position))
            .toList();
    return all.subList(Math.max(0, all.size() - limit), all.size());
  }
}
