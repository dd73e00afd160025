package dev.belfry.tasks;

import dev.belfry.client.Topic;
import dev.belfry.client.dispatch.Credits;
import dev.belfry.model.text.Durations;
import dev.belfry.protocol.AttemptId;
import dev.belfry.protocol.AttemptOutcome;
import dev.belfry.protocol.AttemptResult;
import dev.belfry.protocol.Demand;
import dev.belfry.protocol.Dispatch;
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
import io.micrometer.core.instrument.Metrics;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The attempts that this worker is running. It sends what {@link Credits} decides, under one lock,
 * so that a partition reads credits in the order of their numbers.
 */
final class HeldAttempts {
  private static final Logger LOG = LoggerFactory.getLogger(HeldAttempts.class);
  private static final Duration LAST_GRANTS = Duration.ofSeconds(2);

  record Running(AttemptId attempt, Execution execution, Lease lease) {}

  private final WorkerId worker;
  private final Credits credits;
  private final ResultBatch results;
  private final ReportSender reporter;
  private final Function<AttemptId, AttemptLog> logs;
  private final WorkRunner runner;
  private final Executor threads;
  private final WorkerClock clock;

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
    this.credits = new Credits(worker, capacity);
    this.results = new ResultBatch(capacity, clock);
    this.reporter = reporter;
    this.logs = logs;
    this.runner = runner;
    this.threads = threads;
    this.clock = clock;
  }

  synchronized List<Running> running() {
    return List.copyOf(running.values());
  }

  /** Slots are given out after all of these, so that the best of several demands gets them. */
  synchronized void obey(List<Dispatch> messages) {
    for (Dispatch message : messages) {
      Demand demand = message.getDemand();
      Grant grant = message.getGrant();
      if (demand != null && demand.getWorker().equals(worker)) {
        credits.hear(demand, clock.nanoTime());
      } else if (grant != null && grant.getWorker().equals(worker)) {
        obey(grant);
      }
    }
    giveCredits();
    notifyAll();
  }

  synchronized void giveCredits() {
    for (Credits.Addressed credit : credits.give(clock.nanoTime())) {
      var unused =
          reporter
              .sendOnce(credit.partition(), worker.getName(), credit.credit())
              // This lock may be held by a send that waits for the producer's own thread.
              .exceptionallyAsync(failure -> cancel(credit), threads);
    }
  }

  private synchronized @Nullable Void cancel(Credits.Addressed credit) {
    credits.cancel(credit);
    return null;
  }

  private void obey(Grant grant) {
    AttemptId attempt = grant.getAttempt();
    Running held = running.get(attempt);
    if (grant.getKind() == GrantKind.STOP && held != null) {
      held.execution().stop(AttemptOutcome.FAILED, "stopped by the scheduler");
    } else if (grant.getKind() == GrantKind.START && held == null) {
      int partition = Topic.partitionOf(attempt.getDagId(), reporter.partitions());
      credits
          .take(partition, grant, clock.nanoTime())
          .ifPresentOrElse(
              slot -> startIfInTime(grant, slot),
              () -> reporter.tell(attempt.getDagId(), notStarted(attempt)));
    }
  }

  private void startIfInTime(Grant grant, Credits.Slot slot) {
    var lease = new Lease(Duration.ofMillis(grant.getLeaseMs()), slot.creditedAt(), clock);
    if (lease.isHalfGone()) {
      send(slot, notStarted(grant.getAttempt()));
    } else {
      Metrics.timer("belfry.queue.wait", "queue", slot.queue())
          .record(grant.getWaitedMs(), TimeUnit.MILLISECONDS);
      start(grant, slot, lease);
    }
  }

  private void start(Grant grant, Credits.Slot slot, Lease lease) {
    AttemptId attempt = grant.getAttempt();
    AttemptLog log = logs.apply(attempt);
    var execution =
        new Execution(
            grant.getTimeoutMs() == null ? null : Duration.ofMillis(grant.getTimeoutMs()),
            lease.length(),
            lease.pause(),
            log,
            clock);
    execution.renew(lease.heardAt());
    running.put(attempt, new Running(attempt, execution, lease));
    threads.execute(
        () -> {
          AttemptResult result = null;
          try {
            result = run(grant, execution, lease, log);
          } finally {
            // Without a result, the attempt is lost once heartbeats have stopped listing it.
            finish(attempt, slot, result);
          }
        });
  }

  private AttemptResult run(Grant grant, Execution execution, Lease lease, AttemptLog log) {
    AttemptId attempt = grant.getAttempt();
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
    return result.report(attempt, worker, end, took);
  }

  private synchronized void finish(
      AttemptId attempt, Credits.Slot slot, @Nullable AttemptResult result) {
    running.remove(attempt);
    if (result == null) {
      credits.free();
      giveCredits();
    } else {
      results.add(slot, result);
      sendResultsWhenDue();
    }
    notifyAll();
  }

  /**
   * The thread of a batch's first attempt waits for the others, unless one of those sends the
   * batch.
   */
  private void sendResultsWhenDue() {
    boolean isFirst = results.size() == 1;
    long batch = results.batch();
    while (results.batch() == batch) {
      boolean isBusy = !running.isEmpty() && credits.hasBacklog(clock.nanoTime());
      Duration wait = isBusy ? results.patience() : Duration.ZERO;
      if (wait.isZero()) {
        results.takeAll(this::send);
        giveCredits();
      } else if (isFirst) {
        waitUntil(() -> results.batch() != batch, wait);
      } else {
        return;
      }
    }
  }

  private void send(Credits.Slot slot, AttemptResult result) {
    credits.release(slot, clock.nanoTime()).ifPresent(result::setCredit);
    reporter.tell(result.getAttempt().getDagId(), result);
  }

  synchronized void takeNoMore() {
    credits.drain();
  }

  /** For each partition that has yet to answer a credit, the number of the first. */
  synchronized Map<Integer, Long> unanswered() {
    return credits.unanswered();
  }

  /** Lets attempts finish for a while, then stops them as lost, so that their retries apply. */
  synchronized void drain(Duration timeout) {
    takeNoMore();
    waitUntil(() -> credits.unanswered().isEmpty(), LAST_GRANTS);
    credits.close();
    if (!running.isEmpty()) {
      LOG.info(
          "Draining: taking no new work, and giving {} up to {} to end",
          Spelling.count(running.size(), "attempt"),
          Durations.format(timeout));
    }
    if (!waitUntil(running::isEmpty, timeout)) {
      String reason = "stopped, because its worker " + worker.getName() + " was shut down";
      running.values().forEach(held -> held.execution().stop(AttemptOutcome.LOST, reason));
      waitUntil(running::isEmpty, Execution.DEFAULT_PAUSE.plusSeconds(3));
    }
  }

  private AttemptResult notStarted(AttemptId attempt) {
    return ActionResult.of(AttemptOutcome.NOT_STARTED, null)
        .report(attempt, worker, clock.now(), Duration.ZERO);
  }

  private boolean waitUntil(BooleanSupplier condition, Duration timeout) {
    return clock.waitUntil(this, condition, timeout);
  }
}
