package dev.belfry.client.dispatch;

import static java.util.Objects.requireNonNull;

import dev.belfry.protocol.Credit;
import dev.belfry.protocol.Demand;
import dev.belfry.protocol.Grant;
import dev.belfry.protocol.WorkerId;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Decides where a worker's free slots go. A slot is free, given to a partition as a credit, or
 * taken by an attempt. Times are nanoseconds on the worker's own clock. It is not thread-safe.
 */
public final class Credits {
  /**
   * A partition that is silent for this long may have lost its scheduler, so others get its slots.
   */
  private static final long SILENCE = Duration.ofSeconds(2).toNanos();

  /** After this, a credit or its answer is taken to be lost. */
  private static final long LIFETIME = Duration.ofMinutes(1).toNanos();

  /** A credit that is to be sent to this partition. */
  public record Addressed(int partition, Credit credit) {}

  /** A slot that a grant has taken, with the time from which its lease counts. */
  public record Slot(int partition, String queue, long rank, long creditedAt) {}

  private static final class Open {
    final KnownDemand demand;
    final long sentAt;
    int slots;

    Open(KnownDemand demand, long sentAt, int slots) {
      this.demand = demand;
      this.sentAt = sentAt;
      this.slots = slots;
    }
  }

  /** One partition. It answers credits in the order in which they were sent. */
  private static final class Source {
    final Map<String, KnownDemand> byQueue = new TreeMap<>();
    final NavigableMap<Long, Open> open = new TreeMap<>();
    long term;
    long heardAt;

    boolean isSilent(long now) {
      return !open.isEmpty()
          && now - heardAt >= SILENCE
          && now - open.firstEntry().getValue().sentAt >= SILENCE;
    }

    int credited() {
      return byQueue.values().stream().mapToInt(demand -> demand.credited).sum();
    }

    void close(Map<Long, Open> credits) {
      credits.values().forEach(credit -> credit.demand.credited -= credit.slots);
      credits.clear();
    }
  }

  private final WorkerId worker;
  private final int capacity;
  private final Map<Integer, Source> sources = new TreeMap<>();
  private int taken;
  private long numbered;
  private long turns;
  private double level;
  private boolean draining;
  private boolean closed;

  public Credits(WorkerId worker, int capacity) {
    this.worker = worker;
    this.capacity = capacity;
  }

  public void hear(Demand demand, long now) {
    Source source = sources.computeIfAbsent(demand.getPartition(), any -> new Source());
    source.term = demand.getTerm();
    source.heardAt = now;
    source
        .byQueue
        .computeIfAbsent(demand.getQueue(), queue -> new KnownDemand(demand.getPartition(), queue))
        .hear(demand);
    if (demand.getAnswers() != null) {
      source.close(source.open.headMap(demand.getAnswers(), true));
    }
  }

  /**
   * Takes a slot for the attempt. It is empty if the credit has lapsed, and the grant must be given
   * back.
   */
  public Optional<Slot> take(int partition, Grant grant, long now) {
    Source source = sources.get(partition);
    Open credit = source == null ? null : source.open.get(grant.getCredit());
    if (source == null || credit == null || credit.slots == 0) {
      return Optional.empty();
    }
    source.heardAt = now;
    credit.slots--;
    credit.demand.credited--;
    credit.demand.tasks = Math.max(0, credit.demand.tasks - 1);
    // While this partition was silent, another may have filled the slot.
    if (taken >= capacity || closed) {
      return Optional.empty();
    }
    taken++;
    return Optional.of(new Slot(partition, credit.demand.queue, grant.getRank(), credit.sentAt));
  }

  /**
   * Frees a slot, and returns the credit that the attempt's result should carry, if any. The result
   * may make another task ready, so the slot stays with its partition unless a task of at least the
   * same rank waits elsewhere. Call {@link #give} next.
   */
  public Optional<Credit> release(Slot slot, long now) {
    free();
    Source source = requireNonNull(sources.get(slot.partition()));
    KnownDemand own = requireNonNull(source.byQueue.get(slot.queue()));
    if (draining || freeSlots(now) <= 0 || source.isSilent(now)) {
      return Optional.empty();
    }
    KnownDemand best = best(now, null);
    if (best != null && !best.equals(own) && best.rank >= slot.rank()) {
      return Optional.empty();
    }
    level = own.takeTurn(++turns, level);
    // A task like the one that has ended would be worth the slot, and so would any that is known.
    return Optional.of(open(own, 1, own.equals(best) ? own.rank : slot.rank(), now).credit());
  }

  /** Frees a slot whose attempt has no result to carry a credit. */
  public void free() {
    taken--;
  }

  /** Gives the free slots to the best demands, and answers the partitions that get none. */
  public List<Addressed> give(long now) {
    sources.values().forEach(source -> dropLapsed(source, now));
    Map<KnownDemand, Integer> shares = new LinkedHashMap<>();
    for (int free = draining ? 0 : freeSlots(now); free > 0; free--) {
      KnownDemand best = best(now, null);
      if (best == null) {
        break;
      }
      level = best.takeTurn(++turns, level);
      shares.merge(best, 1, Integer::sum);
    }
    for (Source source : sources.values()) {
      for (KnownDemand demand : source.byQueue.values()) {
        // A credit that is under way answers as well.
        if (demand.awaitsAnswer && demand.credited == 0) {
          shares.putIfAbsent(demand, 0);
        }
        demand.awaitsAnswer = false;
      }
    }
    List<Addressed> credits = new ArrayList<>();
    shares.forEach((demand, slots) -> credits.add(open(demand, slots, demand.rank, now)));
    return credits;
  }

  /** Whether it knows of a task for which it has no slot. */
  public boolean hasBacklog(long now) {
    return !draining && best(now, null) != null;
  }

  /** The credit could not be sent. */
  public void cancel(Addressed unsent) {
    Source source = requireNonNull(sources.get(unsent.partition()));
    long number = unsent.credit().getNumber();
    source.close(source.open.subMap(number, true, number, true));
  }

  /** From now on it gives no slot. */
  public void drain() {
    draining = true;
  }

  /** From now on every grant must be given back. */
  public void close() {
    closed = true;
  }

  /** For each partition that has yet to answer a credit, the number of the first. */
  public Map<Integer, Long> unanswered() {
    Map<Integer, Long> first = new TreeMap<>();
    sources.forEach(
        (partition, source) -> {
          if (!source.open.isEmpty()) {
            first.put(partition, source.open.firstKey());
          }
        });
    return first;
  }

  private static void dropLapsed(Source source, long now) {
    while (!source.open.isEmpty() && now - source.open.firstEntry().getValue().sentAt >= LIFETIME) {
      source.close(source.open.headMap(source.open.firstKey(), true));
    }
  }

  private int freeSlots(long now) {
    int free = capacity - taken;
    for (Source source : sources.values()) {
      free -= source.isSilent(now) ? 0 : source.credited();
    }
    return free;
  }

  private @Nullable KnownDemand best(long now, @Nullable KnownDemand except) {
    KnownDemand best = null;
    for (Source source : sources.values()) {
      if (!source.isSilent(now)) {
        for (KnownDemand demand : source.byQueue.values()) {
          if (demand.isUnmet()
              && !demand.equals(except)
              && (best == null || demand.goesBefore(best, level))) {
            best = demand;
          }
        }
      }
    }
    return best;
  }

  /**
   * Makes the credit for slots that have been counted as the demand's. A credit of none gets no
   * answer.
   */
  private Addressed open(KnownDemand demand, int slots, long expectedRank, long now) {
    Source source = requireNonNull(sources.get(demand.partition));
    KnownDemand rival = best(now, demand);
    long minRank = rival == null ? Long.MIN_VALUE : Math.min(rival.rank, expectedRank);
    int spare = draining ? 0 : Math.max(0, freeSlots(now));
    var credit = new Credit(worker, ++numbered, source.term, demand.queue, slots, spare, minRank);
    if (slots > 0) {
      source.open.put(credit.getNumber(), new Open(demand, now, slots));
    }
    return new Addressed(demand.partition, credit);
  }
}
