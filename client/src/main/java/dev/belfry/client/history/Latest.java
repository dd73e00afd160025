package dev.belfry.client.history;

import dev.belfry.client.Cluster;
import dev.belfry.client.Topic;
import dev.belfry.events.DagChange;
import dev.belfry.events.DagChanged;
import dev.belfry.events.DagRunStateChanged;
import dev.belfry.events.RunState;
import dev.belfry.schemas.Event;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** How things stand now, folded from the event topics. */
public final class Latest {
  private Latest() {}

  /** The text of a DAG's last publication. */
  static Optional<String> document(Cluster cluster, String dagId) {
    var last = new AtomicReference<String>();
    read(
        cluster,
        Topic.DAG_EVENTS,
        dagId,
        event -> {
          if (event.record() instanceof DagChanged change
              && change.getChange() == DagChange.PUBLISHED) {
            last.set(change.getDocument());
          }
        });
    return Optional.ofNullable(last.get());
  }

  /**
   * The last event of each of the runs that changed last, oldest first, leaving out those that the
   * test rejects.
   */
  public static List<DagRunStateChanged> runs(
      Cluster cluster, @Nullable String dagId, Predicate<DagRunStateChanged> test, int limit) {
    Map<List<String>, DagRunStateChanged> runs = new LinkedHashMap<>();
    read(
        cluster,
        Topic.DAG_RUN_EVENTS,
        dagId,
        event -> {
          var run = (DagRunStateChanged) event.record();
          List<String> key = List.of(run.getDagId(), run.getRunId());
          runs.remove(key);
          if (test.test(run)) {
            runs.put(key, run);
          }
          // Spares stand in for runs that pass the test now and fail it later.
          if (runs.size() > limit + 10_000L) {
            runs.remove(runs.keySet().iterator().next());
          }
        });
    return runs.values().stream().skip(Math.max(0, runs.size() - limit)).toList();
  }

  public static boolean hasEnded(RunState state) {
    return state != RunState.QUEUED && state != RunState.RUNNING;
  }

  private static void read(
      Cluster cluster, Topic topic, @Nullable String dagId, Consumer<Event> visitor) {
    try (var history =
        new EventHistory(cluster, new EventQuery(Set.of(topic), dagId, null, null))) {
      history.read(visitor, () -> {});
    }
  }
}
