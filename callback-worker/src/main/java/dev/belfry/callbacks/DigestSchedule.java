package dev.belfry.callbacks;

import static java.util.Objects.requireNonNull;

import dev.belfry.protocol.Status;
import dev.belfry.schemas.BelfryException;
import dev.belfry.worker.ActionResult;
import dev.belfry.worker.Mailer;
import dev.belfry.worker.WorkerClock;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import org.apache.kafka.common.errors.RetriableException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Decides when the digest is due, and sends it once in each period. */
final class DigestSchedule {
  /** What all workers see alike. A period is named by its start, in milliseconds of the epoch. */
  interface Store {
    Optional<Long> lastPeriod();

    void setLastPeriod(long start);

    List<Status> statuses();
  }

  private static final Logger LOG = LoggerFactory.getLogger(Digest.class);
  private static final Duration RETRY = Duration.ofSeconds(30);

  private final String name;
  private final Digest.Options options;
  private final Store store;
  private final BiFunction<Mailer.Mail, List<String>, ActionResult> mailer;
  private final WorkerClock clock;
  private long due;

  /** Who has the digest of a period that could not be sent to all. */
  private Map<Long, List<String>> progress = Map.of();

  /**
   * @param name tells this installation's mails from another's
   * @param mailer is given the progress of earlier attempts at the same mail
   */
  DigestSchedule(
      String name,
      Digest.Options options,
      Store store,
      BiFunction<Mailer.Mail, List<String>, ActionResult> mailer,
      WorkerClock clock) {
    this.name = name;
    this.options = options;
    this.store = store;
    this.mailer = mailer;
    this.clock = clock;
  }

  void sendIfDue() {
    if (isDue(due)) {
      due = sendForThisPeriod();
    }
  }

  /** A time that is over a period away was set before the clock went back. */
  private boolean isDue(long time) {
    long left = time - clock.now().toEpochMilli();
    return left <= 0 || left > options.every().toMillis();
  }

  /**
   * Returns when to look again. The start of the last period that was dealt with is stored, for
   * whichever worker comes next.
   */
  private long sendForThisPeriod() {
    long period = options.every().toMillis();
    long start = clock.now().toEpochMilli() / period * period;
    try {
      Optional<Long> last = store.lastPeriod();
      if (last.isPresent() && last.get() < start) {
        List<LongRun> runs =
            LongRun.in(store.statuses(), clock.now()).stream()
                .filter(run -> run.status().getLongRunning())
                .toList();
        if (!runs.isEmpty()) {
          send(runs, start);
        }
      }
      store.setLastPeriod(start);
      return start + period;
    } catch (BelfryException | RetriableException e) {
      LOG.warn("Cannot send the digest just now: {}", BelfryException.describe(e));
      return clock.now().toEpochMilli() + Math.min(period, RETRY.toMillis());
    }
  }

  /** Throws if another try could reach someone more. */
  private void send(List<LongRun> runs, long period) {
    ActionResult result =
        mailer.apply(
            DigestMail.of(runs, options.to(), name + period),
            progress.getOrDefault(period, List.of()));
    progress = Map.of(period, result.retry().progress());
    if (result.retry().isFutile()) {
      LOG.warn("Of the digest, {}", result.error());
    } else if (result.isFailure()) {
      throw new BelfryException(requireNonNull(result.error()));
    }
  }
}
