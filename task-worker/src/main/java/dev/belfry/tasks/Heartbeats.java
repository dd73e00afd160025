package dev.belfry.tasks;

import dev.belfry.client.Threads;
import dev.belfry.client.Topic;
import dev.belfry.protocol.AttemptOutcome;
import dev.belfry.protocol.Heartbeat;
import dev.belfry.worker.Reporter;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;

/**
 * Tells each partition that this worker lives and which attempts it runs, and stops those that it
 * could not vouch for in time.
 */
final class Heartbeats implements AutoCloseable {
  static final String CUT_OFF =
      "stopped, because its worker was frozen or could not reach Kafka for too long";

  private static final Duration TICK = Duration.ofMillis(250);

  private final Heartbeat self;
  private final Reporter reporter;
  private final HeldAttempts attempts;
  private final CompletableFuture<Void> closing = new CompletableFuture<>();
  private final CompletableFuture<Void> ended;
  private volatile boolean draining;

  Heartbeats(Heartbeat self, Reporter reporter, HeldAttempts attempts) {
    this.self = self;
    this.reporter = reporter;
    this.attempts = attempts;
    beat(false);
    this.ended = Threads.start("heartbeats", this::run);
  }

  CompletableFuture<Void> ended() {
    return ended;
  }

  void announceDrain() {
    draining = true;
    beat(false);
  }

  private void run() {
    long lastBeat = System.nanoTime();
    while (!Threads.awaitEnd(closing, TICK)) {
      List<HeldAttempts.Running> running = attempts.running();
      running.stream()
          .filter(held -> held.lease().hasRunOut())
          .forEach(held -> held.execution().stop(AttemptOutcome.LOST, CUT_OFF));
      Duration interval =
          running.stream()
              .map(held -> held.lease().beat())
              .min(Comparator.naturalOrder())
              .orElse(Lease.defaultBeat());
      if (System.nanoTime() - lastBeat >= interval.toNanos()) {
        lastBeat = System.nanoTime();
        beat(false);
      }
    }
  }

  private void beat(boolean leaving) {
    long sentAt = System.nanoTime();
    List<HeldAttempts.Running> running = attempts.running();
    Map<Integer, List<HeldAttempts.Running>> byPartition =
        running.stream()
            .collect(
                Collectors.groupingBy(
                    held -> Topic.partitionOf(held.attempt().getDagId(), reporter.partitions())));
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
              reporter.skewMillis());
      var unused =
          reporter
              .sendOnce(partition, self.getWorker().getName(), heartbeat)
              .thenRun(
                  () ->
                      listed.forEach(
                          held -> {
                            held.lease().heard(sentAt);
                            held.execution().renew();
                          }));
    }
  }

  @Override
  public void close() {
    closing.complete(null);
    Threads.awaitEnd(ended, Duration.ofSeconds(1));
    beat(true);
  }
}
