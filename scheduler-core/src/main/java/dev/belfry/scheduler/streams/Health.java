package dev.belfry.scheduler.streams;

import dev.belfry.client.Obstacle;
import dev.belfry.client.Threads;
import dev.belfry.model.text.Durations;
import dev.belfry.schemas.BelfryException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Whether a scheduler that Streams calls running gets anything done. It also watches the clock,
 * which idle partitions do not.
 */
final class Health implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Health.class);
  private static final Duration EVERY = Duration.ofMillis(500);
  private static final int MAX_FAILURES_A_MINUTE = 10;

  /** A thread that has not failed again for this long has got past the cause. */
  private static final Duration RECOVERED = Duration.ofSeconds(30);

  private static final Duration STALLED = Duration.ofMinutes(1);

  private final SteadyTime clock;
  private final CompletableFuture<Void> closing = new CompletableFuture<>();
  private final Deque<Long> failures = new ArrayDeque<>();
  private @Nullable Instant failingSince;
  private @Nullable String keepsFailing;
  private long wakes;
  private long lastProgress;

  Health(SteadyTime clock) {
    this.clock = clock;
    this.lastProgress = clock.milliseconds();
  }

  void start(Runnable onClockJump) {
    var unused = Threads.start("health", () -> watch(onClockJump));
  }

  /** Notes that a thread has failed. Returns false if another try is pointless. */
  synchronized boolean survives(Throwable failure) {
    long now = clock.milliseconds();
    if (failingSince == null) {
      failingSince = clock.read().wall();
    } else {
      keepsFailing = "the scheduler's threads keep failing: " + BelfryException.describe(failure);
      Meters.failingSince(failingSince);
    }
    failures.add(now);
    failures.removeIf(time -> now - time > Duration.ofMinutes(1).toMillis());
    return failures.size() <= MAX_FAILURES_A_MINUTE;
  }

  private void watch(Runnable onClockJump) {
    long jumped = clock.read().jumpedMillis();

    try (var obstacle = new Obstacle()) {
      while (!Threads.awaitEnd(closing, EVERY)) {
        long jump = clock.read().jumpedMillis() - jumped;
        if (jump != 0) {
          jumped += jump;

          LOG.warn(
              "The clock has jumped {} by {}. SLAs, timeouts and leases keep their lengths{}",
              jump < 0 ? "back" : "forward",
              Durations.format(Duration.ofSeconds(Math.round(Math.abs(jump) / 1000.0))),
              jump < 0 ? ", and `belfry why DAG` names any slots that were used up" : "");
          onClockJump.run();
        }
        trouble().ifPresentOrElse(obstacle::raise, obstacle::close);
      }
    }
  }

  /** Empty if it is well. */
  synchronized Optional<String> trouble() {
    if (failingSince != null && clock.milliseconds() - failures.getLast() > RECOVERED.toMillis()) {
      failingSince = null;
      keepsFailing = null;
      Meters.failingSince(null);
    }
    if (Meters.overdueSeconds() < 1 || Meters.wakes() != wakes) {
      wakes = Meters.wakes();
      lastProgress = clock.milliseconds();
    }
    return keepsFailing != null || clock.milliseconds() - lastProgress < STALLED.toMillis()
        ? Optional.ofNullable(keepsFailing)
        : Optional.of(
            "slots or timers are due, and the scheduler has fired none for over a minute");
  }

  @Override
  public void close() {
    closing.complete(null);
  }
}
