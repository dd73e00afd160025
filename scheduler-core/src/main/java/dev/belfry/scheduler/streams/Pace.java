package dev.belfry.scheduler.streams;

import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;
import java.util.function.LongSupplier;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.jspecify.annotations.Nullable;

/**
 * The rhythm of one stream thread. Streams commits and punctuates only between polls of a fixed
 * length, which trades latency against idle CPU. Here a poll lasts until the next alarm, and a
 * thread commits as soon as it has nothing left to read.
 */
final class Pace {

  private static final long MAX_POLL_MILLIS = 500;

  /**
   * A commit costs as much as dozens of reports, so a transaction that has this many waits a moment
   * for more.
   */
  private static final int BUSY_REPORTS = 3;

  private static final long GATHER_MILLIS = 3;

  /** How long a transaction waits for a marker that is on its way. */
  private static final long MARKER_MILLIS = 15;

  /** How long a transaction may hold a record that someone is waiting for. */
  private static final long PROMPT_MILLIS = 60;

  /** How long one may last otherwise, while a backlog keeps the thread from ever waiting. */
  private static final long BACKLOG_MILLIS = 500;

  private final Map<Alarm, Long> alarms = new HashMap<>();
  private final LongSupplier clock;
  private @Nullable Runnable uncommitted;

  private long openedAt;
  private boolean isAwaited;
  private boolean isBehind;
  private boolean expectsMarker;
  private boolean hasWoken;
  private int reports;

  Pace(LongSupplier clock) {
    this.clock = clock;
  }

  /**
   * @param request asks Streams for a commit
   */
  void worked(Runnable request) {
    long now = clock.getAsLong();
    openedAt = uncommitted == null ? now : openedAt;
    uncommitted = request;
    if (now - openedAt >= (isAwaited ? PROMPT_MILLIS : BACKLOG_MILLIS)) {
      commit(request);
    }
  }

  void wroteAwaited() {
    isAwaited = true;
  }

  /** A partition has stopped waking its DAGs only to let reports in. */
  void hasMoreToWake() {
    isBehind = true;
  }

  /** The marker will bring more work in a moment, which can share this transaction. */
  void sentMarker() {
    expectsMarker = true;
  }

  void reported() {
    reports++;
  }

  /** A timer's work is in this transaction, so it waits for no more reports. */
  void woke() {
    hasWoken = true;
  }

  void expect(Alarm alarm, long delayMillis) {
    alarms.put(alarm, clock.getAsLong() + delayMillis);
  }

  void forget(Alarm alarm) {
    alarms.remove(alarm);
  }

  <K, V> ConsumerRecords<K, V> poll(
      Duration allowed, Function<Duration, ConsumerRecords<K, V>> poll) {
    long now = clock.getAsLong();
    long untilAlarm =
        alarms.values().stream().mapToLong(at -> at - now).min().orElse(MAX_POLL_MILLIS);
    boolean gathers = expectsMarker ? !isAwaited : reports >= BUSY_REPORTS && !hasWoken;
    long longest =
        uncommitted == null
            ? MAX_POLL_MILLIS
            : gathers
                ? Math.min(
                    expectsMarker ? MARKER_MILLIS : GATHER_MILLIS, openedAt + PROMPT_MILLIS - now)
                : 0;
    ConsumerRecords<K, V> records =
        poll.apply(
            Duration.ofMillis(allowed.isZero() ? 0 : Math.max(0, Math.min(untilAlarm, longest))));
    if (records.isEmpty() && uncommitted != null && !isBehind) {
      commit(uncommitted);
    }
    isBehind = false;
    expectsMarker = false;
    return records;
  }

  private void commit(Runnable request) {
    request.run();
    uncommitted = null;
    isAwaited = false;
    hasWoken = false;
    reports = 0;
  }
}
