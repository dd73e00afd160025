package dev.belfry.scheduler.streams;

import static java.util.Objects.requireNonNull;

import dev.belfry.client.Wrappers;
import dev.belfry.protocol.Credit;
import dev.belfry.protocol.Heartbeat;
import dev.belfry.protocol.Status;
import dev.belfry.protocol.WorkerId;
import dev.belfry.protocol.WorkerRole;
import dev.belfry.protocol.WorkerStatus;
import dev.belfry.scheduler.dispatch.Dispatcher;
import dev.belfry.scheduler.engine.Input;
import dev.belfry.scheduler.engine.state.RowCodec;
import dev.belfry.schemas.TopicNames;
import dev.belfry.state.PointerRow;
import dev.belfry.state.WorkerRow;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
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
  private static final String UNSERVED = "unserved/";
  private static final Duration MEMORY = Duration.ofDays(1);
  private static final int MAX_QUEUES = 1000;

  private final PartitionRows rows;
  private final RowCodec codec;
  private final Dispatcher dispatcher;
  private final Map<String, WorkerRow> workers = new HashMap<>();
  private final Set<String> served = new HashSet<>();

  /** Those that are served, and those on which tasks have waited without a worker. */
  private final Set<String> known = new HashSet<>();

  WorkerRegistry(PartitionRows rows, RowCodec codec, Dispatcher dispatcher) {
    this.rows = rows;
    this.codec = codec;
    this.dispatcher = dispatcher;
    rows.forEachOwn(
        WORKERS,
        (name, bytes) -> {
          try {
            WorkerRow row = codec.decode(WorkerRow.class, bytes);
            remember(name, row, row.getSlots());
          } catch (SerializationException e) {
            LOG.warn("Forgetting the worker {} until its next heartbeat: {}", name, e.getMessage());
          }
        });
    rows.forEachOwn(QUEUES, (name, bytes) -> served.add(name));
    rows.forEachOwn(UNSERVED, (name, bytes) -> known.add(name));
    known.addAll(served);
  }

  static boolean isWellFormed(Heartbeat heartbeat) {
    return heartbeat.getQueues().size() <= MAX_QUEUES
        && Stream.concat(
                Stream.of(heartbeat.getWorker().getName(), heartbeat.getWorker().getIncarnation()),
                heartbeat.getQueues().stream())
            .allMatch(TopicNames.NAME_PART.asMatchPredicate());
  }

  /** Its answer repeats these names, so they must be short. */
  static boolean isWellFormed(Credit credit) {
    return credit.getSlots() >= 0
        && Stream.of(
                credit.getWorker().getName(),
                credit.getWorker().getIncarnation(),
                credit.getQueue())
            .allMatch(TopicNames.NAME_PART.asMatchPredicate());
  }

  boolean serves(String queue) {
    return served.contains(queue);
  }

  Set<String> knownQueues() {
    return known;
  }

  /** Its status has been published, so a later owner of the partition must keep that up to date. */
  void noteQueue(String queue) {
    if (known.add(queue)) {
      rows.put(PartitionRows.OWN + UNSERVED + queue, codec.encode(new PointerRow(queue)));
    }
  }

  /** Returns what the DAGs with running runs must hear of it, if anything. */
  Optional<Input> hear(Heartbeat heartbeat, Instant at, Consumer<Status> publish) {
    String name = heartbeat.getWorker().getName();
    boolean takesTasks = heartbeat.getRole() == WorkerRole.TASKS && !heartbeat.getDraining();
    var row =
        new WorkerRow(
            heartbeat.getWorker().getIncarnation(),
            at,
            takesTasks ? heartbeat.getQueues() : List.of(),
            heartbeat.getSlots());
    WorkerRow before = workers.get(name);
    remember(name, row, heartbeat.getSlots() - heartbeat.getBusy());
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
                other ->
                    requireNonNull(workers.get(other)).getSeenAt().isBefore(at.minus(MEMORY))
                        || (other.equals(name) && heartbeat.getLeaving()))
            .toList()) {
      workers.remove(gone);
      dispatcher.gone(gone);
      rows.put(PartitionRows.OWN + WORKERS + gone, null);
      publish.accept(Wrappers.status(WORKERS + gone, "", null));
    }
    if (heartbeat.getRole() != WorkerRole.TASKS) {
      return Optional.empty();
    }
    if (heartbeat.getUnansweredFrom() != null) {
      return Optional.of(
          new Input.WorkerLeft(heartbeat.getWorker(), heartbeat.getUnansweredFrom()));
    }
    boolean servesMore = !served.containsAll(heartbeat.getQueues());
    heartbeat.getQueues().stream().filter(queue -> !serves(queue)).forEach(this::noteServed);
    boolean restarted = before != null && !before.getIncarnation().equals(row.getIncarnation());
    return servesMore || restarted
        ? Optional.of(new Input.WorkerJoined(heartbeat.getWorker()))
        : Optional.empty();
  }

  private void remember(String name, WorkerRow row, int room) {
    workers.put(name, row);
    if (row.getQueues().isEmpty()) {
      dispatcher.gone(name);
    } else {
      dispatcher.heard(
          new WorkerId(name, row.getIncarnation()), row.getQueues(), room, row.getSeenAt());
    }
  }

  private void noteServed(String queue) {
    served.add(queue);
    known.add(queue);
    rows.put(PartitionRows.OWN + QUEUES + queue, codec.encode(new PointerRow(queue)));
  }
}
