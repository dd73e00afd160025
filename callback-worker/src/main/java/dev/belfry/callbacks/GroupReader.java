package dev.belfry.callbacks;

import static java.util.Objects.requireNonNull;

import dev.belfry.client.Cluster;
import dev.belfry.client.Retry;
import dev.belfry.client.Role;
import dev.belfry.client.Threads;
import dev.belfry.client.Topic;
import dev.belfry.client.TopicReader;
import dev.belfry.client.history.EventBuffers;
import dev.belfry.protocol.Position;
import dev.belfry.schemas.BelfryException;
import dev.belfry.worker.Reporter;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.CommitFailedException;
import org.apache.kafka.clients.consumer.ConsumerRebalanceListener;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.consumer.RangeAssignor;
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
  /** What all the groups of one worker share. */
  record Membership(Cluster cluster, Admin admin, String worker, Reporter reporter) {
    KafkaConsumer<String, byte[]> join(String group) {
      return cluster.consumer(
          Map.of("session.timeout.ms", (int) SESSION.toMillis(), "heartbeat.interval.ms", 1000),
          Map.of(
              "group.id",
              cluster.name(group),
              "group.instance.id",
              worker,
              "group.protocol",
              "classic",
              "partition.assignment.strategy",
              RangeAssignor.class.getName()));
    }

    CompletableFuture<Void> store(String key, long position) {
      return reporter.write(cluster.record(key, new Position(position)));
    }

    Map<String, Position> stored() {
      return Retry.untilRegistryAnswers(
          () -> TopicReader.table(cluster, Topic.POSITIONS, Position.class, null));
    }
  }

  static final CloseOptions LEAVE =
      CloseOptions.timeout(Duration.ofSeconds(5))
          .withGroupMembershipOperation(CloseOptions.GroupMembershipOperation.LEAVE_GROUP);

  private static final Logger LOG = LoggerFactory.getLogger(GroupReader.class);
  private static final Duration SESSION = Duration.ofSeconds(10);

  /**
   * A commit that succeeds proves that this worker was still a member, and so will be for most of a
   * session.
   */
  private static final Duration PROOF_LASTS = SESSION.minusSeconds(2);

  private static final Duration PROVE_EVERY = Duration.ofSeconds(4);
  private static final Duration POLL = Duration.ofMillis(250);
  private static final Duration POLL_WHILE_FULL = Duration.ofMillis(10);
  private static final Duration COMMIT_EVERY = Duration.ofMillis(500);

  private final Membership membership;
  private final String group;
  private final @Nullable Instant from;
  private final RecordHandler handler;
  private final KafkaConsumer<String, byte[]> consumer;
  private final Offsets offsets = new Offsets();

  /** Null if records may be handled as they come. */
  private final @Nullable Sequencer sequencer;

  private final Set<TopicPartition> unplaced = new HashSet<>();
  private final CompletableFuture<Void> ready = new CompletableFuture<>();
  private final CompletableFuture<Void> ended;
  private final Map<TopicPartition, Long> storedPositions = new HashMap<>();
  private long provedAt = System.nanoTime();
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
      RecordHandler handler) {
    this.membership = membership;
    this.group = group;
    this.from = from;
    this.handler = handler;
    this.sequencer =
        handler.needsSequence() && topics.size() > 1
            ? new Sequencer(new EventBuffers(membership.cluster(), membership.admin()), handler)
            : null;
    this.consumer = membership.join(group);
    this.ended =
        Threads.start(group, () -> run(topics.stream().map(membership.cluster()::name).toList()));
  }

  private void run(List<String> topics) {
    try {
      consumer.subscribe(topics, this);
      long lastCommit = System.nanoTime();
      while (!closing) {
        try {
          readSome();
          if (System.nanoTime() - lastCommit > COMMIT_EVERY.toNanos()) {
            lastCommit = System.nanoTime();
            commit(false);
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
        consumer.close(LEAVE);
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
      consumer.pause(consumer.assignment());
    } else {
      consumer.resume(consumer.paused());
      consumer.pause(sequencer == null ? List.of() : sequencer.full());
    }
    ConsumerRecords<String, byte[]> records =
        consumer.poll(full || !ready.isDone() ? POLL_WHILE_FULL : POLL);
    BiConsumer<ConsumerRecord<String, byte[]>, Runnable> taker =
        sequencer == null ? handler::accept : sequencer::hold;
    records.forEach(record -> offsets.begin(record).ifPresent(done -> taker.accept(record, done)));
    records.nextOffsets().forEach((partition, next) -> offsets.fetchedTo(partition, next.offset()));
    if (sequencer != null) {
      sequencer.passOn(records, consumer);
    }
  }

  /** Nothing is fetched from a partition until it is known where to begin. */
  private void place() {
    if (!unplaced.isEmpty()) {
      Map<TopicPartition, OffsetAndMetadata> committed = consumer.committed(unplaced);
      List<TopicPartition> forgotten =
          unplaced.stream().filter(partition -> committed.get(partition) == null).toList();
      Map<TopicPartition, Long> starts = forgotten.isEmpty() ? Map.of() : startsOf(forgotten);
      for (TopicPartition partition : unplaced) {
        OffsetAndMetadata start =
            Optional.ofNullable(committed.get(partition))
                .orElseGet(() -> new OffsetAndMetadata(requireNonNull(starts.get(partition))));
        consumer.seek(partition, start.offset());
        offsets.start(partition, start);
        if (sequencer != null) {
          sequencer.start(partition, start.offset());
        }
      }
      unplaced.clear();
      commit(true);
    }
    if (joined) {
      ready.complete(null);
    }
  }

  private Map<TopicPartition, Long> startsOf(List<TopicPartition> partitions) {
    Map<TopicPartition, Long> starts = new HashMap<>(consumer.endOffsets(partitions));
    if (from != null) {
      long millis = Math.max(0, from.toEpochMilli());
      consumer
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

  private void commit(boolean wait) {
    long sentAt = System.nanoTime();
    if (handler.needsSequence() && sentAt - provedAt > PROVE_EVERY.toNanos()) {
      offsets.forgetCommits();
    }
    Map<TopicPartition, OffsetAndMetadata> moved = offsets.moved();
    if (moved.isEmpty()) {
      return;
    }
    moved.forEach(
        (partition, offset) -> {
          if (!Objects.equals(storedPositions.put(partition, offset.offset()), offset.offset())) {
            var unused = membership.store(keyOf(partition), offset.offset());
          }
        });
    if (!wait) {
      consumer.commitAsync(
          moved,
          (done, failure) -> {
            if (failure == null) {
              committed(done, sentAt);
            }
          });
      return;
    }
    try {
      consumer.commitSync(moved, Duration.ofSeconds(5));
      committed(moved, sentAt);
    } catch (RetriableException | CommitFailedException | RebalanceInProgressException e) {
      LOG.debug("The group {} could not commit", group, e);
    }
  }

  private void committed(Map<TopicPartition, OffsetAndMetadata> done, long sentAt) {
    offsets.committed(done);
    provedAt = sentAt;
    handler.ownsUntil(sentAt + PROOF_LASTS.toNanos());
  }

  private String keyOf(TopicPartition partition) {
    return group + "/" + partition;
  }

  @Override
  public void onPartitionsAssigned(Collection<TopicPartition> partitions) {
    joined = true;
    unplaced.addAll(partitions);
    consumer.pause(partitions);
  }

  @Override
  public void onPartitionsRevoked(Collection<TopicPartition> partitions) {
    handler.release(partitions);
    commit(true);
    forget(partitions);
  }

  @Override
  public void onPartitionsLost(Collection<TopicPartition> partitions) {
    handler.release(partitions);
    forget(partitions);
  }

  private void forget(Collection<TopicPartition> partitions) {
    offsets.forget(partitions);
    storedPositions.keySet().removeAll(partitions);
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
    return ended;
  }

  @Override
  public void close() {
    closing = true;
    Threads.awaitEnd(ended, Duration.ofDays(1));
  }
}
