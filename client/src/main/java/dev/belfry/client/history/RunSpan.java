package dev.belfry.client.history;

import static java.util.Objects.requireNonNull;

import dev.belfry.client.Cluster;
import dev.belfry.client.Topic;
import dev.belfry.events.DagRunStateChanged;
import dev.belfry.events.RunType;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * A run, from its first event to its last.
 *
 * @param since when it was created or, if that event has expired, when its oldest one occurred
 */
public record RunSpan(Instant since, DagRunStateChanged last) {
  /** One run of a DAG, or for null the one that changed last. */
  public static Optional<RunSpan> find(Cluster cluster, String dagId, @Nullable String runId) {
    try (var tails = new Tails(cluster, Topic.DAG_RUN_EVENTS, dagId)) {
      TopicPartition partition = tails.partitions().get(0);
      Search search;
      do {
        search = new Search(cluster, dagId, runId);
        tails.readLonger(tails.partitions(), search::add);
      } while (!search.hasAllOfRun() && !tails.isWhole(partition));
      return search.result();
    }
  }

  /** What one tail says of the run. */
  private static final class Search {
    private record FirstEvent(Instant at, boolean isCreation) {}

    private final Cluster cluster;
    private final String dagId;
    private final @Nullable String runId;
    private final Map<String, FirstEvent> firstEvents = new HashMap<>();
    private @Nullable Instant tailStart;
    private @Nullable DagRunStateChanged last;

    Search(Cluster cluster, String dagId, @Nullable String runId) {
      this.cluster = cluster;
      this.dagId = dagId;
      this.runId = runId;
    }

    void add(ConsumerRecord<String, byte[]> record) {
      if (tailStart == null) {
        tailStart = Instant.ofEpochMilli(record.timestamp());
      }
      if (dagId.equals(record.key())) {
        cluster
            .decodeOrSkip(record, DagRunStateChanged.class)
            .filter(event -> runId == null || runId.equals(event.getRunId()))
            .ifPresent(this::take);
      }
    }

    private void take(DagRunStateChanged event) {
      firstEvents.putIfAbsent(
          event.getRunId(),
          new FirstEvent(event.getOccurredAt(), event.getPreviousState() == null));
      last = event;
    }

    /**
     * A backfill creates an archived slot's run again under the same id, and the logs of both
     * belong to it. So a slot is followed back to its logical date, before which it had no run.
     */
    boolean hasAllOfRun() {
      return last != null
          && firstOf(last).isCreation()
          && (last.getRunType() == RunType.MANUAL
              || requireNonNull(tailStart).isBefore(last.getLogicalDate()));
    }

    Optional<RunSpan> result() {
      return Optional.ofNullable(last).map(event -> new RunSpan(firstOf(event).at(), event));
    }

    private FirstEvent firstOf(DagRunStateChanged event) {
      return requireNonNull(firstEvents.get(event.getRunId()));
    }
  }
}
