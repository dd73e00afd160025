package dev.belfry.callbacks;

import static java.util.Objects.requireNonNull;

import dev.belfry.schemas.Event;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * The events that one listener has yet to finish, and whose turn is next. An event that fails holds
 * back only its own DAG's later events. Times are in nanoseconds.
 */
final class Backlog {
  record Item(Event event, TopicPartition partition, int weight, Runnable done) {
    String dagId() {
      return event.dagId();
    }
  }

  /** It has the failure of the attempt before, if there was one. */
  record Turn(Item item, Subscription.@Nullable Failure last, long since) {}

  /** A DAG's events, from one that has failed onwards. */
  private static final class Blocked {
    final Deque<Item> items = new ArrayDeque<>();
    Subscription.@Nullable Failure last;
    long retryAt;
  }

  private static final int MAX_WEIGHT = 10_000;

  private final Deque<Item> fresh = new ArrayDeque<>();
  private final Map<String, Blocked> blocked = new HashMap<>();
  private final Map<TopicPartition, Integer> weights = new HashMap<>();

  /**
   * After a retry, other events go first for as long as it took, so that slow failures starve none.
   */
  private long freshFirstUntil;

  Backlog(long now) {
    freshFirstUntil = now;
  }

  void add(Item item) {
    fresh.add(item);
    weights.merge(item.partition(), item.weight(), Integer::sum);
  }

  boolean isFull() {
    return weights.values().stream().mapToInt(weight -> weight).sum() >= MAX_WEIGHT;
  }

  boolean hasFresh() {
    return !fresh.isEmpty();
  }

  Optional<Duration> untilRetry(long now) {
    return soonest().map(dag -> Duration.ofNanos(dag.retryAt - now));
  }

  /** A turn ends with {@link #finish}, {@link #retry} or the loss of its partition. */
  Optional<Turn> next(long now) {
    Optional<Turn> retry =
        soonest()
            .filter(dag -> now - dag.retryAt >= 0)
            .map(dag -> new Turn(dag.items.getFirst(), dag.last, now));
    if (retry.isPresent() && now - freshFirstUntil >= 0) {
      return retry;
    }
    for (Item item = fresh.poll(); item != null; item = fresh.poll()) {
      Blocked dag = blocked.get(item.dagId());
      if (dag == null) {
        return Optional.of(new Turn(item, null, now));
      }
      dag.items.add(item);
    }
    return retry;
  }

  void finish(Turn turn, long now) {
    weights.merge(turn.item().partition(), -turn.item().weight(), Integer::sum);
    Blocked dag = blocked.remove(turn.item().dagId());
    if (dag != null) {
      dag.items.removeFirst();
      dag.items.descendingIterator().forEachRemaining(fresh::addFirst);
    }
    ended(turn, now);
  }

  void retry(Turn turn, Subscription.Failure failure, long now) {
    Blocked dag = blocked.computeIfAbsent(turn.item().dagId(), key -> new Blocked());
    if (dag.items.isEmpty()) {
      dag.items.add(turn.item());
    }
    dag.last = failure;
    dag.retryAt = now + requireNonNull(failure.retryIn()).toNanos();
    ended(turn, now);
  }

  void drop(Collection<TopicPartition> partitions) {
    fresh.removeIf(item -> partitions.contains(item.partition()));
    blocked.values().removeIf(dag -> partitions.contains(dag.items.getFirst().partition()));
    weights.keySet().removeAll(partitions);
  }

  private void ended(Turn turn, long now) {
    if (turn.last() != null) {
      freshFirstUntil = now + (now - turn.since());
    }
  }

  private Optional<Blocked> soonest() {
    return blocked.values().stream().min(Comparator.comparingLong(dag -> dag.retryAt));
  }
}
