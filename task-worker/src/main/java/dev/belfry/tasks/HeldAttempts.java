package dev.belfry.tasks;

import dev.belfry.model.text.Durations;
import dev.belfry.protocol.AttemptId;
import dev.belfry.protocol.AttemptOutcome;
import dev.belfry.protocol.Claim;
import dev.belfry.protocol.Grant;
import dev.belfry.protocol.GrantKind;
import dev.belfry.protocol.WorkerId;
import dev.belfry.text.Spelling;
import dev.belfry.worker.ActionResult;
import dev.belfry.worker.Execution;
import dev.belfry.worker.ReportSender;
import dev.belfry.worker.Work;
import dev.belfry.worker.WorkRunner;
import dev.belfry.worker.WorkerClock;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The attempts that this worker has claimed or is running. Each takes one unit of its capacity. */
final class HeldAttempts {
  private static final Logger LOG = LoggerFactory.getLogger(HeldAttempts.class);
  private static final Duration LAST_GRANTS = Duration.ofSeconds(2);

  record Running(AttemptId attempt, Execution execution, Lease lease) {}

  private final WorkerId worker;
  private final int capacity;
  private final ReportSender reporter;
  private final Function<AttemptId, AttemptLog> logs;
  private final WorkRunner runner;
  private final Executor threads;
  private final WorkerClock clock;

  /** With the time of each claim. */
  private final Map<AttemptId, Long> claimed = new HashMap<>();

  private final Map<AttemptId, Running> running = new HashMap<>();

  HeldAttempts(
      WorkerId worker,
      int capacity,
      ReportSender reporter,
      Function<AttemptId, AttemptLog> logs,
      WorkRunner runner,
      Executor threads,
      WorkerClock clock) {
    this.worker = worker;
    this.capacity = capacity;
    this.reporter = reporter;
    this.logs = logs;
    this.runner = runner;
    this.threads = threads;
    this.clock = clock;
  }

  synchronized boolean awaitCapacity(Duration timeout) {
    return waitUntil(() -> claimed.size() + running.size() < capacity, timeout);
  }

  synchronized List<Running> running() {
    return List.copyOf(running.values());
  }

  /**
   * Returns false if no capacity comes free in time. The scheduler answers every claim. An offer
   * that was repeated is claimed once.
   */
  boolean claim(AttemptId attempt, Duration timeout) {
    synchronized (this) {
      if (!awaitCapacity(timeout)) {
        return false;
      }
      if (running.containsKey(attempt) || claimed.putIfAbsent(attempt, clock.nanoTime()) != null) {
        return true;
      }
    }
    var unused =
        reporter
            .send(attempt.getDagId(), new Claim(attempt, worker))
            .exceptionally(
                failure -> {
                  takeClaim(attempt);
                  return null;
                });
    return true;
  }

  synchronized void obey(Grant grant) {
    AttemptId attempt = grant.getAttempt();
    if (grant.getKind() == GrantKind.STOP) {
      Optional.ofNullable(running.get(attempt))
          .ifPresent(
              held -> held.execution().stop(AttemptOutcome.FAILED, "stopped by the scheduler"));
      return;
    }
    Long claimedAt = takeClaim(attempt);
    if (grant.getKind() == GrantKind.START && !running.containsKey(attempt)) {
      Lease lease =
          claimedAt == null
              ? null
              : new Lease(Duration.ofMillis(grant.getLeaseMs()), claimedAt, clock);
      if (lease == null || lease.isHalfGone()) {
        giveBack(attempt);
      } else {
        start(grant, lease);
      }
    }
  }

  private void start(Grant grant, Lease lease) {
    AttemptId attempt = grant.getAttempt();
    AttemptLog log = logs.apply(attempt);
    var execution =
        new Execution(
            grant.getTimeoutMs() == null ? null : Duration.ofMillis(grant.getTimeoutMs()),
            lease.length(),
            lease.pause(),
            log,
            clock);
    running.put(attempt, new Running(attempt, execution, lease));
    threads.execute(() -> run(grant, execution, lease, log));
  }

  private void run(Grant grant, Execution execution, Lease lease, AttemptLog log) {
    AttemptId attempt = grant.getAttempt();
    try {
      long start = clock.nanoTime();
      ActionResult ran = runner.run(Work.of(grant), execution);
      Duration took = Duration.ofNanos(clock.nanoTime() - start);
      Instant end = clock.now();
      log.close(ran.error());
      ActionResult result =
          ran.isFailure() && ran.outcome() != AttemptOutcome.LOST && lease.hasRunOut()
              ? ran.as(AttemptOutcome.LOST, Heartbeats.CUT_OFF)
              : ran;
      if (result.outcome() == AttemptOutcome.LOST) {
        LOG.warn(
            "Attempt {} of {} in {} {} is lost: {}",
            attempt.getAttempt(),
            attempt.getTaskId(),
            attempt.getDagId(),
            attempt.getRunId(),
            result.error());
      }
      report(attempt, result, end, took);
    } finally {
      finished(attempt);
    }
  }

  /** Lets attempts finish for a while, then stops them as lost, so that their retries apply. */
  synchronized void drain(Duration timeout) {
    waitUntil(claimed::isEmpty, LAST_GRANTS);
    List.copyOf(claimed.keySet()).forEach(this::giveBack);
    claimed.clear();
    if (!running.isEmpty()) {
      LOG.info(
          "Draining: taking no new work, and giving {} up to {} to end",
          Spelling.count(running.size(), "attempt"),
          Durations.format(timeout));
    }
    if (!waitUntil(running::isEmpty, timeout)) {
      running
          .values()
          .forEach(
              held ->
                  held.execution()
                      .stop(
                          AttemptOutcome.LOST,
                          "stopped, because its worker " + worker.getName() + " was shut down"));
      waitUntil(running::isEmpty, Execution.DEFAULT_PAUSE.plusSeconds(3));
    }
  }

  private void giveBack(AttemptId attempt) {
    report(attempt, ActionResult.of(AttemptOutcome.NOT_STARTED, null), clock.now(), Duration.ZERO);
  }

  private void report(AttemptId attempt, ActionResult result, Instant end, Duration took) {
    reporter.tell(attempt.getDagId(), result.report(attempt, worker, end, took));
  }

  private synchronized @Nullable Long takeClaim(AttemptId attempt) {
    notifyAll();
    return claimed.remove(attempt);
  }

  private synchronized void finished(AttemptId attempt) {
    running.remove(attempt);
    notifyAll();
  }

  private boolean waitUntil(BooleanSupplier condition, Duration timeout) {
    return clock.waitUntil(this, condition, timeout);
  }
}
