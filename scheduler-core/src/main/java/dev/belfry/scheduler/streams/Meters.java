package dev.belfry.scheduler.streams;

import static java.util.Objects.requireNonNullElse;

import dev.belfry.events.CallbackFinished;
import dev.belfry.events.CallbackOutcome;
import dev.belfry.events.DagChange;
import dev.belfry.events.DagChanged;
import dev.belfry.events.DagRunStateChanged;
import dev.belfry.events.IntervalsSkipped;
import dev.belfry.events.OverrunKind;
import dev.belfry.events.OverrunWarning;
import dev.belfry.events.RunState;
import dev.belfry.events.SkipCause;
import dev.belfry.events.SlaKind;
import dev.belfry.events.SlaMissed;
import dev.belfry.events.TaskState;
import dev.belfry.events.TaskStateChanged;
import dev.belfry.model.text.Times;
import dev.belfry.schemas.AvroJson;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Metrics;
import io.micrometer.core.instrument.Timer;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.avro.specific.SpecificRecord;
import org.jspecify.annotations.Nullable;

/**
 * What this process's partitions have decided, and how late. A transaction that is repeated counts
 * twice.
 */
final class Meters {
  private static final Map<Enum<?>, Counter> COUNTERS = new HashMap<>();
  private static final Map<Object, Instant> NEXT_WAKES = new ConcurrentHashMap<>();
  private static final AtomicLong WAKES = new AtomicLong();
  private static final Timer SCHEDULE_LAG =
      Timer.builder("belfry.schedule.lag").register(Metrics.globalRegistry);

  private static volatile @Nullable Instant failingSince;

  static {
    // Each begins at zero, or Prometheus would miss its first rise.
    register("belfry.runs", "state", RunState.values());
    register("belfry.tasks", "state", TaskState.values());
    register("belfry.sla.misses", "kind", SlaKind.values());
    register("belfry.overruns", "kind", OverrunKind.values());
    register("belfry.skipped.slots", "cause", SkipCause.values());
    register("belfry.callbacks", "outcome", CallbackOutcome.values());
    register("belfry.dag.changes", "change", DagChange.values());
    Gauge.builder("belfry.scheduler.partitions", NEXT_WAKES::size).register(Metrics.globalRegistry);
    Gauge.builder("belfry.schedule.overdue.seconds", Meters::overdueSeconds)
        .register(Metrics.globalRegistry);
  }

  private Meters() {}

  private static void register(String name, String tag, Enum<?>[] symbols) {
    Arrays.stream(symbols)
        .filter(symbol -> !symbol.name().equals("UNKNOWN"))
        .forEach(symbol -> COUNTERS.put(symbol, Metrics.counter(name, tag, AvroJson.word(symbol))));
  }

  static void expectPartitions(int count) {
    Gauge.builder("belfry.partitions", () -> count).register(Metrics.globalRegistry);
  }

  static void count(SpecificRecord output) {
    if (output instanceof TaskStateChanged task) {
      add(task.getState(), 1);
    } else if (output instanceof DagRunStateChanged run) {
      add(run.getState(), 1);
    } else if (output instanceof SlaMissed miss) {
      add(miss.getKind(), 1);
    } else if (output instanceof OverrunWarning warning) {
      add(warning.getKind(), 1);
    } else if (output instanceof IntervalsSkipped skip) {
      add(skip.getCause(), skip.getSkippedCount());
    } else if (output instanceof CallbackFinished callback) {
      add(callback.getOutcome(), 1);
    } else if (output instanceof DagChanged change) {
      add(change.getChange(), 1);
    }
  }

  static void woke(Instant due, Instant now) {
    WAKES.incrementAndGet();
    SCHEDULE_LAG.record(Duration.between(due, now));
  }

  /** How often any DAG has been woken. */
  static long wakes() {
    return WAKES.get();
  }

  /** Null once the partition has left this process. */
  static void nextWake(Object partition, @Nullable Instant time) {
    NEXT_WAKES.compute(partition, (same, earlier) -> time);
  }

  private static void add(Enum<?> symbol, long count) {
    Counter counter = COUNTERS.get(symbol);
    if (counter != null) {
      counter.increment((double) count);
    }
  }

  /**
   * Null once the threads work again. What they decide until then is never committed, so all of it
   * is overdue.
   */
  static void failingSince(@Nullable Instant time) {
    failingSince = time;
  }

  static double overdueSeconds() {
    Instant now = Instant.now();
    return Duration.between(
                NEXT_WAKES.values().stream()
                    .reduce(
                        Times.earlier(now, requireNonNullElse(failingSince, now)), Times::earlier),
                now)
            .toMillis()
        / 1000.0;
  }
}
