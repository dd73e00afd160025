package dev.belfry.scheduler.dispatch;

import static java.util.Objects.requireNonNull;

import dev.belfry.protocol.WorkerId;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToIntFunction;

/**
 * Chooses which workers of one queue are told of its ready tasks. It asks just enough of them, and
 * three times as many after each that has no room or does not answer. One that has been told keeps
 * the demand until it has a free slot. So one task wakes few workers, and a task that has to wait
 * is known to all.
 */
final class QueueWorkers {
  /** A worker that is slower may be frozen or dead, so others are asked too. */
  private static final Duration ANSWER_TIMEOUT = Duration.ofMillis(250);

  /** A worker that has missed three heartbeats is asked last. */
  private static final Duration PRESUMED_DEAD = Duration.ofSeconds(45);

  private static final int EXTRA_PER_MISS = 2;

  /** Sends a demand that the worker must answer. */
  interface Asker {
    void ask(WorkerId worker, int tasks);
  }

  private static final class Member {
    final KnownWorker worker;

    /** The tasks that it was last told of, and their best rank. */
    int told;

    long toldRank;

    /** The slots that its answer is expected to bring. It is 0 if no answer is awaited. */
    int expected;

    Instant askedAt = Instant.MIN;

    Member(KnownWorker worker) {
      this.worker = worker;
    }
  }

  private final Map<String, Member> members = new LinkedHashMap<>();
  private int misses;

  void add(KnownWorker worker) {
    members.put(worker.id.getName(), new Member(worker));
  }

  void remove(String name) {
    members.remove(name);
  }

  boolean isEmpty() {
    return members.isEmpty();
  }

  void forgetAll() {
    members.replaceAll((name, member) -> new Member(member.worker));
  }

  /** It is asked anew when it is next needed, unless its answer is awaited just now. */
  void forget(String name) {
    Member member = member(name);
    member.told = member.expected > 0 ? member.told : 0;
  }

  void hasNoRoom(String name) {
    Member member = member(name);
    misses += member.expected > 0 ? 1 : 0;
    member.expected = 0;
  }

  /** Its credit has been spent. Returns how many of the tasks that are left it is to be told of. */
  int answered(String name, int tasks, long rank) {
    Member member = member(name);
    member.expected = 0;
    member.told = Math.max(0, tasks - expected());
    member.toldRank = rank;
    misses = tasks == 0 ? 0 : misses;
    return member.told;
  }

  /** For a queue that has ready tasks. Returns when to call it again if nothing changes. */
  Instant tell(int tasks, long rank, Instant now, Asker asker) {
    List<Member> untold = new ArrayList<>();
    for (Member member : members.values()) {
      if (member.expected > 0 && !member.askedAt.plus(ANSWER_TIMEOUT).isAfter(now)) {
        member.worker.room = 0;
        hasNoRoom(member.worker.id.getName());
      }
      if (member.told == 0) {
        untold.add(member);
      } else if (rank > member.toldRank) {
        member.toldRank = rank;
        asker.ask(member.worker.id, member.told);
      }
    }
    int asked = untold.isEmpty() ? 0 : askSome(untold, tasks - expected(), rank, now, asker);
    misses = 0;
    return asked == untold.size() ? Instant.MAX : firstTimeout();
  }

  /** The tasks are spread over all that seem to have room. Returns how many it has asked. */
  private int askSome(List<Member> untold, int uncovered, long rank, Instant now, Asker asker) {
    int extra = misses * EXTRA_PER_MISS;
    if (uncovered <= 0 && extra == 0) {
      return 0;
    }
    Instant stale =
        Collections.max(members.values(), Comparator.comparing(member -> member.worker.seenAt))
            .worker
            .seenAt
            .minus(PRESUMED_DEAD);
    ToIntFunction<Member> room =
        member -> member.worker.seenAt.isBefore(stale) ? -1 : member.worker.room;
    untold.sort(Comparator.comparingInt(room).reversed().thenComparing(member -> member.askedAt));
    int withRoom = (int) untold.stream().filter(member -> room.applyAsInt(member) > 0).count();
    int left = uncovered;
    int asked = 0;
    for (Member member : untold) {
      if (left <= 0 && extra-- <= 0) {
        break;
      }
      int sharers = Math.max(1, withRoom - asked++);
      member.told = Math.max(1, (left + sharers - 1) / sharers);
      member.toldRank = rank;
      member.expected = Math.max(1, Math.min(member.told, room.applyAsInt(member)));
      member.askedAt = now;
      left -= member.expected;
      asker.ask(member.worker.id, member.told);
    }
    return asked;
  }

  private int expected() {
    return members.values().stream().mapToInt(member -> member.expected).sum();
  }

  private Instant firstTimeout() {
    return members.values().stream()
        .filter(member -> member.expected > 0)
        .map(member -> member.askedAt.plus(ANSWER_TIMEOUT))
        .min(Comparator.naturalOrder())
        .orElse(Instant.MAX);
  }

  private Member member(String name) {
    return requireNonNull(members.get(name));
  }
}
