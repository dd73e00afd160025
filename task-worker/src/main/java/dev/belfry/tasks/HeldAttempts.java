package dev.belfry.tasks;

import dev.belfry.client.Threads;
import dev.belfry.model.text.Durations;
import dev.belfry.protocol.AttemptId;
import dev.belfry.protocol.AttemptOutcome;
import dev.belfry.protocol.Claim;
import dev.belfry.protocol.Grant;
import dev.belfry.protocol.GrantKind;
import dev.belfry.protocol.WorkerId;
import dev.belfry.text.Spelling;
import dev.belfry.worker.ActionResult;
import dev.belfry.worker.ActionRunner;
import dev.belfry.worker.Execution;
import dev.belfry.worker.Reporter;
import dev.belfry.worker.Work;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The attempts that this worker has claimed or is running. Each takes one slot. */
final class HeldAttempts {
  private static final Logger LOG = LoggerFactory.getLogger(HeldAttempts.class);
  private static final Duration LAST_GRANTS = Duration.ofSeconds(2);

  record Running(AttemptId attempt, Execution execution, Lease lease) {}

  private final WorkerId worker;
  private final int slots;
  private final Reporter reporter;
  private final LogShipper logs;
  private final ActionRunner runner;
  private final ExecutorService threads = Executors.newCachedThreadPool(Threads.named("attempt"));

  /** With the time of each claim. */
  private final Map<AttemptId, Long> claimed = new HashMap<>();

  private final Map<AttemptId, Running> running = new HashMap<>();

  HeldAttempts(
      WorkerId worker, int slots, Reporter reporter, LogShipper logs, ActionRunner runner) {
    this.worker = worker;
    this.slots = slots;
    this.reporter = reporter;
    this.logs = logs;
    this.runner = runner;
  }

  synchronized boolean awaitFreeSlot(Duration timeout) {
    return waitUntil(() -> claimed.size() + running.size() < slots, timeout);
  }

  synchronized List<Running> running() {
    return List.copyOf(running.values());
  }

  /**
   * Returns false if no slot comes free in time. The scheduler answers every claim. An offer that
   * was repeated is claimed once.
   */
  boolean claim(AttemptId attempt, Duration timeout) {
    synchronized (this) {
      if (!awaitFreeSlot(timeout)) {
        return false;
      }
      if (running.containsKey(attempt) || claimed.putIfAbsent(attempt, System.nanoTime()) != null) {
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
          claimedAt == null ? null : new Lease(Duration.ofMillis(grant.getLeaseMs()), claimedAt);
      if (lease == null || lease.isHalfGone()) {
        giveBack(attempt);
      } else {
        start(grant, lease);
      }
    }
  }

  private void start(Grant grant, Lease lease) {
    AttemptId attempt = grant.getAttempt();
    LogShipper.AttemptLog log = logs.open(attempt);
    var execution =
        new Execution(
            grant.getTimeoutMs() == null ? null : Duration.ofMillis(grant.getTimeoutMs()),
            lease.length(),
            lease.pause(),
            log);
    running.put(attempt, new Running(attempt, execution, lease));
    threads.execute(
        () -> {
          try {
            long start = System.nanoTime();
            ActionResult ran = runner.run(Work.of(grant), execution);
            Duration took = Duration.ofNanos(System.nanoTime() - start);
            Instant end = Instant.now();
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
        });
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
    report(
        attempt, ActionResult.of(AttemptOutcome.NOT_STARTED, null), Instant.now(), Duration.ZERO);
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
    return Threads.waitUntil(this, condition, timeout);
  }
}
