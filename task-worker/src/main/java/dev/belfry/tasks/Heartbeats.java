package dev.belfry.tasks;

import dev.belfry.client.Topic;
import dev.belfry.protocol.AttemptOutcome;
import dev.belfry.protocol.Heartbeat;
import dev.belfry.worker.ReportSender;
import dev.belfry.worker.WorkerClock;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * Tells each partition that this worker lives and which attempts it runs, and stops those that it
 * could not vouch for in time.
 */
final class Heartbeats {
  static final String CUT_OFF =
      "stopped, because its worker was frozen or could not reach Kafka for too long";

  private final Heartbeat self;
  private final ReportSender reporter;
  private final HeldAttempts attempts;
  private final WorkerClock clock;
  private volatile long lastBeat;
  private volatile boolean announced;
  private volatile boolean draining;

  Heartbeats(Heartbeat self, ReportSender reporter, HeldAttempts attempts, WorkerClock clock) {
    this.self = self;
    this.reporter = reporter;
    this.attempts = attempts;
    this.clock = clock;
  }

  /** The first heartbeat. A worker that stops before this has nothing to take back. */
  void announceStart() {
    beat(false);
    lastBeat = clock.nanoTime();
    announced = true;
  }

  void announceDrain() {
    draining = true;
    if (announced) {
      beat(false);
    }
  }

  void announceLeaving() {
    if (announced) {
      beat(true);
    }
  }

  /**
   * Stops the attempts whose lease has run out, takes back slots from silent partitions, and sends
   * a heartbeat if one is due.
   */
  void tick() {
    List<HeldAttempts.Running> running = attempts.running();
    running.stream()
        .filter(held -> held.lease().hasRunOut())
        .forEach(held -> held.execution().stop(AttemptOutcome.LOST, CUT_OFF));
    Duration interval =
        running.stream()
            .map(held -> held.lease().beat())
            .min(Comparator.naturalOrder())
            .orElse(Lease.defaultBeat());
    attempts.giveCredits();
    if (clock.nanoTime() - lastBeat >= interval.toNanos()) {
      lastBeat = clock.nanoTime();
      beat(false);
    }
  }

  private void beat(boolean leaving) {
    long sentAt = clock.nanoTime();
    List<HeldAttempts.Running> running = attempts.running();
    Map<Integer, List<HeldAttempts.Running>> byPartition =
        running.stream()
            .collect(
                Collectors.groupingBy(
                    held -> Topic.partitionOf(held.attempt().getDagId(), reporter.partitions())));
    // An attempt that could not be stopped may be on such a credit, and must not be started again.
    Map<Integer, Long> unanswered = leaving && running.isEmpty() ? attempts.unanswered() : Map.of();
    for (int partition = 0; partition < reporter.partitions(); partition++) {
      List<HeldAttempts.Running> listed = byPartition.getOrDefault(partition, List.of());
      var heartbeat =
          new Heartbeat(
              self.getWorker(),
              self.getRole(),
              self.getQueues(),
              self.getSlots(),
              running.size(),
              listed.stream().map(HeldAttempts.Running::attempt).toList(),
              leaving,
              draining,
              reporter.skewMillis(),
              unanswered.get(partition));
      var unused =
          reporter
              .sendOnce(partition, self.getWorker().getName(), heartbeat)
              .thenRun(
                  () ->
                      listed.forEach(
                          held -> {
                            held.lease().heard(sentAt);
                            held.execution().renew(held.lease().heardAt());
                          }));
    }
  }
}
