package dev.belfry.schemas.history;

import static java.util.Objects.requireNonNull;

import dev.belfry.events.DagChanged;
import dev.belfry.events.DagRunStateChanged;
import dev.belfry.events.RunState;
import dev.belfry.schemas.Cluster;
import dev.belfry.schemas.Event;
import dev.belfry.schemas.Topic;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** How things stand now, folded from the event topics. */
public final class Latest {
  /** A DAG that is published. */
  public record PublishedDag(DagChanged publication, boolean paused) {
    public String document() {
      return requireNonNull(publication.getDocument());
    }
  }

  private Latest() {}

  /** One DAG, or all for null. */
  public static SortedMap<String, PublishedDag> dags(Cluster cluster, @Nullable String dagId) {
    SortedMap<String, PublishedDag> dags = new TreeMap<>();
    read(
        cluster,
        Topic.DAG_EVENTS,
        dagId,
        event -> {
          var change = (DagChanged) event.record();
          switch (change.getChange()) {
            case PUBLISHED -> dags.put(event.dagId(), new PublishedDag(change, change.getPaused()));
            case DELETED -> dags.remove(event.dagId());
            default ->
                dags.computeIfPresent(
                    event.dagId(),
                    (id, dag) -> new PublishedDag(dag.publication(), change.getPaused()));
          }
        });
    return dags;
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
