package dev.belfry.callbacks;

import static java.util.Objects.requireNonNull;

import dev.belfry.client.Role;
import dev.belfry.client.Topic;
import dev.belfry.client.history.EventBuffers;
import dev.belfry.protocol.Position;
import dev.belfry.schemas.BelfryException;
import dev.belfry.worker.BackgroundThread;
import dev.belfry.worker.WorkerClock;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import org.apache.kafka.clients.consumer.CommitFailedException;
import org.apache.kafka.clients.consumer.ConsumerRebalanceListener;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.RebalanceInProgressException;
import org.apache.kafka.common.errors.RetriableException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * This worker's part in one consumer group. Its position is also kept in a compacted topic, because
 * Kafka forgets an idle group's.
 */
final class GroupReader implements Role, ConsumerRebalanceListener {
  private static final Logger LOG = LoggerFactory.getLogger(GroupReader.class);
  private static final Duration POLL = Duration.ofMillis(250);
  private static final Duration POLL_WHILE_FULL = Duration.ofMillis(10);

  private final Membership membership;
  private final String group;
  private final List<Topic> topics;
  private final @Nullable Instant from;
  private final RecordHandler handler;
  private final Offsets offsets = new Offsets();
  private final Commits commits;
  private final Set<TopicPartition> unplaced = new HashSet<>();
  private final CompletableFuture<Void> ready = new CompletableFuture<>();
  private final BackgroundThread thread;
  private @Nullable KafkaConsumer<String, byte[]> consumer;

  /** Null if records may be handled as they come. */
  private @Nullable Sequencer sequencer;

  private boolean joined;
  private volatile boolean closing;

  /**
   * @param from where a group that has never run begins; null for now
   */
  GroupReader(
      Membership membership,
      String group,
      List<Topic> topics,
      @Nullable Instant from,
      RecordHandler handler,
      WorkerClock clock) {
    this.membership = membership;
    this.group = group;
    this.from = from;
    this.handler = handler;
    this.topics = topics;
    this.commits = new Commits(offsets, handler, this::store, clock);
    this.thread = new BackgroundThread(group);
  }

  @Override
  public void start() {
    handler.start();
    if (handler.needsSequence() && topics.size() > 1) {
      sequencer =
          new Sequencer(new EventBuffers(membership.cluster(), membership.admin()), handler);
    }
    consumer = membership.join(group);
    thread.start(this::run);
  }

  private KafkaConsumer<String, byte[]> consumer() {
    return requireNonNull(consumer, "not started");
  }

  private void run() {
    try {
      consumer().subscribe(topics.stream().map(membership.cluster()::name).toList(), this);
      while (!closing) {
        try {
          readSome();
          if (commits.takeDue()) {
            commits.prepare().ifPresent(this::commitAsync);
          }
        } catch (RetriableException | BelfryException e) {
          if (e instanceof BelfryException && !(e.getCause() instanceof RetriableException)) {
            throw e;
          }
          LOG.warn(
              "The group {} cannot reach Kafka just now: {}", group, BelfryException.describe(e));
        }
      }
    } finally {
      // Leaving first lets others take the partitions while slow work here finishes.
      try {
        consumer().close(Membership.LEAVE);
      } finally {
        handler.drain();
      }
    }
  }

  private void readSome() {
    place();
    handler.lookAfter();
    boolean full = handler.isFull();
    if (full) {
      consumer().pause(consumer().assignment());
    } else {
      consumer().resume(consumer().paused());
      consumer().pause(sequencer == null ? List.of() : sequencer.full());
    }
    ConsumerRecords<String, byte[]> records =
        consumer().poll(full || !ready.isDone() ? POLL_WHILE_FULL : POLL);
    BiConsumer<ConsumerRecord<String, byte[]>, Runnable> taker =
        sequencer == null ? handler::accept : sequencer::hold;
    records.forEach(record -> offsets.begin(record).ifPresent(done -> taker.accept(record, done)));
    records.nextOffsets().forEach((partition, next) -> offsets.fetchedTo(partition, next.offset()));
    if (sequencer != null) {
      sequencer.passOn(records, consumer());
    }
  }

  /** Nothing is fetched from a partition until it is known where to begin. */
  private void place() {
    if (!unplaced.isEmpty()) {
      Map<TopicPartition, OffsetAndMetadata> committed = consumer().committed(unplaced);
      List<TopicPartition> forgotten =
          unplaced.stream().filter(partition -> committed.get(partition) == null).toList();
      Map<TopicPartition, Long> starts = forgotten.isEmpty() ? Map.of() : startsOf(forgotten);
      for (TopicPartition partition : unplaced) {
        OffsetAndMetadata start =
            Optional.ofNullable(committed.get(partition))
                .orElseGet(() -> new OffsetAndMetadata(requireNonNull(starts.get(partition))));
        consumer().seek(partition, start.offset());
        offsets.start(partition, start);
        if (sequencer != null) {
          sequencer.start(partition, start.offset());
        }
      }
      unplaced.clear();
      commits.prepare().ifPresent(this::commitSync);
    }
    if (joined) {
      ready.complete(null);
    }
  }

  private Map<TopicPartition, Long> startsOf(List<TopicPartition> partitions) {
    Map<TopicPartition, Long> starts = new HashMap<>(consumer().endOffsets(partitions));
    if (from != null) {
      long millis = Math.max(0, from.toEpochMilli());
      consumer()
          .offsetsForTimes(
              partitions.stream()
                  .collect(Collectors.toMap(partition -> partition, partition -> millis)))
          .forEach(
              (partition, found) ->
                  Optional.ofNullable(found)
                      .ifPresent(first -> starts.merge(partition, first.offset(), Math::min)));
    }
    Map<String, Position> stored = membership.stored();
    partitions.forEach(
        partition ->
            Optional.ofNullable(stored.get(keyOf(partition)))
                .ifPresent(position -> starts.put(partition, position.getOffset())));
    return starts;
  }

  private void commitAsync(Commits.Commit commit) {
    consumer()
        .commitAsync(
            commit.offsets(),
            (done, failure) -> {
              if (failure == null) {
                commits.confirmed(commit);
              }
            });
  }

  private void commitSync(Commits.Commit commit) {
    try {
      consumer().commitSync(commit.offsets(), Duration.ofSeconds(5));
      commits.confirmed(commit);
    } catch (RetriableException | CommitFailedException | RebalanceInProgressException e) {
      LOG.debug("The group {} could not commit", group, e);
    }
  }

  private void store(TopicPartition partition, long position) {
    var unused = membership.store(keyOf(partition), position);
  }

  private String keyOf(TopicPartition partition) {
    return group + "/" + partition;
  }

  @Override
  public void onPartitionsAssigned(Collection<TopicPartition> partitions) {
    joined = true;
    unplaced.addAll(partitions);
    consumer().pause(partitions);
  }

  @Override
  public void onPartitionsRevoked(Collection<TopicPartition> partitions) {
    handler.release(partitions);
    commits.prepare().ifPresent(this::commitSync);
    forget(partitions);
  }

  @Override
  public void onPartitionsLost(Collection<TopicPartition> partitions) {
    handler.release(partitions);
    forget(partitions);
  }

  private void forget(Collection<TopicPartition> partitions) {
    offsets.forget(partitions);
    commits.forget(partitions);
    if (sequencer != null) {
      sequencer.forget(partitions);
    }
    unplaced.removeAll(partitions);
  }

  @Override
  public CompletableFuture<Void> ready() {
    return ready;
  }

  @Override
  public CompletableFuture<Void> ended() {
    return thread.ended();
  }

  @Override
  public void close() {
    closing = true;
    if (!thread.hasStarted()) {
      handler.drain();
    }
    thread.awaitEnd(Duration.ofDays(1));
  }
}
