package dev.belfry.scheduler.streams;

import static java.util.Objects.requireNonNull;

import dev.belfry.client.Wrappers;
import dev.belfry.protocol.Heartbeat;
import dev.belfry.protocol.Status;
import dev.belfry.protocol.WorkerRole;
import dev.belfry.protocol.WorkerStatus;
import dev.belfry.scheduler.engine.Input;
import dev.belfry.scheduler.engine.state.RowCodec;
import dev.belfry.schemas.BelfryException;
import dev.belfry.schemas.TopicNames;
import dev.belfry.state.PointerRow;
import dev.belfry.state.WorkerRow;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.kafka.common.errors.SerializationException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The workers and queues that a partition has heard of. */
final class WorkerRegistry {
  private static final Logger LOG = LoggerFactory.getLogger(WorkerRegistry.class);
  private static final String WORKERS = "worker/";
  private static final String QUEUES = "queue/";
  private static final Duration MEMORY = Duration.ofDays(1);
  private static final int MAX_QUEUES = 1000;

  private final PartitionRows rows;
  private final RowCodec codec;
  private final Consumer<String> setUpQueue;
  private final Map<String, WorkerRow> workers = new HashMap<>();
  private final Set<String> served = new HashSet<>();

  WorkerRegistry(PartitionRows rows, RowCodec codec, Consumer<String> setUpQueue) {
    this.rows = rows;
    this.codec = codec;
    this.setUpQueue = setUpQueue;
    rows.forEachOwn(
        WORKERS,
        (name, bytes) -> {
          try {
            workers.put(name, codec.decode(WorkerRow.class, bytes));
          } catch (SerializationException e) {
            LOG.warn("Forgetting the worker {} until its next heartbeat: {}", name, e.getMessage());
          }
        });
    rows.forEachOwn(QUEUES, (name, bytes) -> served.add(name));
  }

  static boolean isWellFormed(Heartbeat heartbeat) {
    return heartbeat.getQueues().size() <= MAX_QUEUES
        && Stream.concat(
                Stream.of(heartbeat.getWorker().getName(), heartbeat.getWorker().getIncarnation()),
                heartbeat.getQueues().stream())
            .allMatch(TopicNames.NAME_PART.asMatchPredicate());
  }

  boolean serves(String queue) {
    return served.contains(queue);
  }

  /**
   * It is news if it comes from a task worker that is new, has restarted, or serves a new queue.
   */
  Optional<Input.WorkerJoined> hear(Heartbeat heartbeat, Instant at, Consumer<Status> publish) {
    String name = heartbeat.getWorker().getName();
    var row = new WorkerRow(heartbeat.getWorker().getIncarnation(), at);
    WorkerRow before = workers.put(name, row);
    rows.put(PartitionRows.OWN + WORKERS + name, codec.encode(row));
    publish.accept(
        Wrappers.status(
            WORKERS + name,
            "",
            new WorkerStatus(
                heartbeat.getRole(),
                heartbeat.getQueues(),
                heartbeat.getSlots(),
                heartbeat.getBusy(),
                at,
                heartbeat.getDraining(),
                heartbeat.getSkewMs())));
    for (String gone :
        workers.keySet().stream()
            .filter(
                known ->
                    requireNonNull(workers.get(known)).getSeenAt().isBefore(at.minus(MEMORY))
                        || (known.equals(name) && heartbeat.getLeaving()))
            .toList()) {
      workers.remove(gone);
      rows.put(PartitionRows.OWN + WORKERS + gone, null);
      publish.accept(Wrappers.status(WORKERS + gone, "", null));
    }
    if (heartbeat.getRole() != WorkerRole.TASKS) {
      return Optional.empty();
    }
    int known = served.size();
    heartbeat.getQueues().stream().filter(queue -> !serves(queue)).forEach(this::announce);
    boolean restarted = before != null && !before.getIncarnation().equals(row.getIncarnation());
    return served.size() > known || before == null || restarted
        ? Optional.of(new Input.WorkerJoined(heartbeat.getWorker(), restarted))
        : Optional.empty();
  }

  private void announce(String queue) {
    try {
      setUpQueue.accept(queue);
      served.add(queue);
      rows.put(PartitionRows.OWN + QUEUES + queue, codec.encode(new PointerRow(queue)));
    } catch (BelfryException e) {
      LOG.warn(
          "Cannot set up the queue {}, and will try again on its worker's next heartbeat: {}",
          queue,
          e.getMessage());
    }
  }
}
