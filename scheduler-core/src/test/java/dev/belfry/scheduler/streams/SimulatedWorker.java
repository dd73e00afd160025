package dev.belfry.scheduler.streams;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.client.Topic;
import dev.belfry.client.dispatch.Credits;
import dev.belfry.protocol.AttemptId;
import dev.belfry.protocol.AttemptOutcome;
import dev.belfry.protocol.AttemptResult;
import dev.belfry.protocol.Demand;
import dev.belfry.protocol.Grant;
import dev.belfry.protocol.GrantKind;
import dev.belfry.protocol.Heartbeat;
import dev.belfry.protocol.WorkerId;
import dev.belfry.protocol.WorkerRole;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A task worker around the real {@link Credits}. Its clock has nothing to do with anyone else's.
 */
final class SimulatedWorker {
  final WorkerId id;
  final int slots;
  final List<String> queues;
  private final SimulatedCluster cluster;
  private final Credits credits;
  private final long clockOffset;
  private final Map<AttemptId, Credits.Slot> running = new HashMap<>();

  /** All that its process does passes through here, so that holding it freezes the worker. */
  private final Timeline.Channel process;

  private boolean isDead;
  private boolean isFrozen;
  private boolean isDraining;

  SimulatedWorker(SimulatedCluster cluster, String name, int slots, List<String> queues) {
    this.cluster = cluster;
    this.id = new WorkerId(name, "1");
    this.slots = slots;
    this.queues = queues;
    this.credits = new Credits(id, slots);
    this.clockOffset = cluster.random.nextLong();
    this.process = cluster.timeline.new Channel();
    beat(false);
    cluster.timeline.every(250, () -> act(0, () -> {}));
    cluster.timeline.every(7500, () -> act(0, () -> beat(false)));
  }

  boolean isDead() {
    return isDead;
  }

  boolean isFrozen() {
    return isFrozen;
  }

  boolean hasRoom() {
    return !isDead && !isFrozen && !isDraining && running.size() < slots;
  }

  void kill() {
    isDead = true;
  }

  void freeze(Duration length) {
    if (!isFrozen) {
      setFrozen(true);
      cluster.timeline.after(length.toMillis(), () -> setFrozen(false));
    }
  }

  /** It takes no more, waits two seconds for grants, and leaves once its attempts have ended. */
  void shutDown() {
    act(
        0,
        () -> {
          isDraining = true;
          credits.drain();
          beat(false);
          cluster.timeline.after(2000, () -> act(0, this::leaveWhenIdle));
        });
  }

  void deliver(Demand demand) {
    act(cluster.lag(), () -> credits.hear(demand, clock()));
  }

  void deliver(Grant grant) {
    if (grant.getKind() == GrantKind.START) {
      act(cluster.lag(), () -> start(grant));
    }
  }

  private void setFrozen(boolean frozen) {
    isFrozen = frozen;
    process.hold(frozen);
  }

  private void leaveWhenIdle() {
    credits.close();
    if (running.isEmpty()) {
      beat(true);
      isDead = true;
    } else {
      cluster.timeline.after(100, () -> act(0, this::leaveWhenIdle));
    }
  }

  private void start(Grant grant) {
    AttemptId attempt = grant.getAttempt();
    Optional<Credits.Slot> slot = credits.take(partitionOf(attempt), grant, clock());
    if (slot.isEmpty()) {
      cluster.report(partitionOf(attempt), result(attempt, AttemptOutcome.NOT_STARTED));
      return;
    }
    running.put(attempt, slot.get());
    assertThat(running).as("the attempts of %s", id).hasSizeLessThanOrEqualTo(slots);
    cluster.started.add(attempt);
    cluster.timeline.after(
        cluster.takesMillis.applyAsLong(attempt), () -> act(0, () -> finish(attempt)));
  }

  private void finish(AttemptId attempt) {
    AttemptResult result = result(attempt, AttemptOutcome.SUCCESS);
    credits.release(running.remove(attempt), clock()).ifPresent(result::setCredit);
    cluster.report(partitionOf(attempt), result);
  }

  private AttemptResult result(AttemptId attempt, AttemptOutcome outcome) {
    return AttemptResult.newBuilder()
        .setAttempt(attempt)
        .setWorker(id)
        .setOutcome(outcome)
        .setEndedAt(cluster.now())
        .build();
  }

  private void beat(boolean leaving) {
    for (int number = 0; number < cluster.partitions(); number++) {
      int partition = number;
      List<AttemptId> listed =
          running.keySet().stream().filter(attempt -> partitionOf(attempt) == partition).toList();
      Long unanswered = leaving ? credits.unanswered().get(partition) : null;
      cluster.report(
          partition,
          new Heartbeat(
              id,
              WorkerRole.TASKS,
              queues,
              slots,
              running.size(),
              listed,
              leaving,
              isDraining,
              0L,
              unanswered));
    }
  }

  private void act(long lag, Runnable action) {
    process.send(
        lag,
        () -> {
          if (!isDead) {
            action.run();
            credits
                .give(clock())
                .forEach(credit -> cluster.report(credit.partition(), credit.credit()));
          }
        });
  }

  private int partitionOf(AttemptId attempt) {
    return Topic.partitionOf(attempt.getDagId(), cluster.partitions());
  }

  private long clock() {
    return clockOffset + Duration.ofMillis(cluster.timeline.now()).toNanos();
  }
}
