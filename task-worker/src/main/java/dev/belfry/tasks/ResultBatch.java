package dev.belfry.tasks;

import dev.belfry.client.dispatch.Credits;
import dev.belfry.protocol.AttemptResult;
import dev.belfry.worker.WorkerClock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Gathers the results of a busy worker whose attempts end in quick succession. A write to Kafka and
 * the transaction that answers it cost as much as several short scripts, so they should share both.
 * A batch goes when it has half of the slots, so that the other half keeps the machine at work.
 */
final class ResultBatch {
  /** Attempts that end further apart than this are reported at once. */
  private static final long GAP = Duration.ofMillis(20).toNanos();

  private static final long MAX_AGE = Duration.ofMillis(50).toNanos();

  private record Ended(Credits.Slot slot, AttemptResult result) {}

  private final int capacity;
  private final WorkerClock clock;
  private final List<Ended> ended = new ArrayList<>();
  private long batch;
  private long firstAt;
  private @Nullable Long lastAt;
  private boolean isLone;

  ResultBatch(int capacity, WorkerClock clock) {
    this.capacity = capacity;
    this.clock = clock;
  }

  void add(Credits.Slot slot, AttemptResult result) {
    long now = clock.nanoTime();
    firstAt = ended.isEmpty() ? now : firstAt;
    isLone = lastAt == null || now - lastAt >= GAP;
    lastAt = now;
    ended.add(new Ended(slot, result));
  }

  int size() {
    return ended.size();
  }

  /** It changes when the results are taken. */
  long batch() {
    return batch;
  }

  /** How long to wait for more, if more attempts are running and others wait for their slots. */
  Duration patience() {
    if (lastAt == null || isLone || ended.size() >= capacity / 2) {
      return Duration.ZERO;
    }
    long now = clock.nanoTime();
    return Duration.ofNanos(Math.max(0, Math.min(firstAt - now + MAX_AGE, lastAt - now + GAP)));
  }

  void takeAll(BiConsumer<Credits.Slot, AttemptResult> send) {
    ended.forEach(one -> send.accept(one.slot(), one.result()));
    ended.clear();
    batch++;
  }
}
