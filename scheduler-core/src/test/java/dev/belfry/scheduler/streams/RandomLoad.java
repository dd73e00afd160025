package dev.belfry.scheduler.streams;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.client.Topic;
import dev.belfry.commands.CommandKind;
import dev.belfry.events.DagRunStateChanged;
import dev.belfry.events.RunState;
import dev.belfry.protocol.AttemptId;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;

/** A minute of runs of random shapes and priorities on two queues, with or without faults. */
final class RandomLoad {
  private static final List<String> QUEUES = List.of("default", "gpu");
  private static final int DAGS = 10;
  private static final int SAMPLE_MILLIS = 10;

  final Set<String> killed = new HashSet<>();
  private final SimulatedCluster cluster;
  private final Random random;
  private final int slots;

  /** For each queue and worker, since when a task has waited there while the worker had room. */
  private final Map<List<String>, Long> idleSince = new HashMap<>();

  private int startedBefore;
  private long longestIdle;
  private int triggered;

  RandomLoad(SimulatedCluster cluster, int workers, int slots) {
    this.cluster = cluster;
    this.random = cluster.random;
    this.slots = slots;
    IntStream.range(0, workers).forEach(number -> addWorker(number > 0 && random.nextBoolean()));
    cluster.takesMillis =
        attempt -> random.nextInt(10) == 0 ? random.nextInt(5000) : random.nextInt(200);
    for (int number = 0; number < DAGS; number++) {
      boolean isChain = random.nextBoolean();
      String queue = QUEUES.get(random.nextInt(QUEUES.size()));
      cluster.publish(
          "d" + number,
          "default_args: {retries: 9, retry_delay: 0},",
          1 + random.nextInt(isChain ? 6 : 3 * workers * slots),
          queue,
          task ->
              ", priority: "
                  + random.nextInt(3)
                  + (isChain && task > 0 ? ", upstream: " + queue + "-" + (task - 1) : ""));
    }
    cluster.timeline.pass(Duration.ofSeconds(1));
  }

  /**
   * Every run must succeed. Returns the longest time in which nothing started, though a task and a
   * slot were ready.
   */
  Duration play(boolean withFaults) {
    cluster.timeline.every(SAMPLE_MILLIS, this::sample);
    for (int turn = 0; turn < 30; turn++) {
      cluster.command(CommandKind.TRIGGER, "d" + random.nextInt(DAGS), "r" + triggered++);
      cluster.timeline.pass(Duration.ofMillis(random.nextInt(random.nextBoolean() ? 100 : 4000)));
      if (withFaults && random.nextBoolean()) {
        fault();
      }
    }
    cluster.maxLagMillis = 10;
    for (int left = 60; left > 0 && succeeded() < triggered; left--) {
      cluster.timeline.pass(Duration.ofSeconds(5));
    }
    assertThat(succeeded()).isEqualTo(triggered);
    return Duration.ofMillis(longestIdle);
  }

  private void addWorker(boolean onlyDefault) {
    if (onlyDefault) {
      cluster.addWorker(slots, "default");
    } else {
      cluster.addWorker(slots, "default", "gpu");
    }
  }

  private void fault() {
    List<SimulatedWorker> alive =
        cluster.workers.stream().filter(worker -> !worker.isDead()).toList();
    SimulatedWorker worker = alive.get(random.nextInt(alive.size()));
    switch (random.nextInt(6)) {
      case 0 -> {
        worker.kill();
        killed.add(worker.id.getName());
        addWorker(false);
      }
      case 1 -> {
        worker.shutDown();
        addWorker(false);
      }
      case 2 -> worker.freeze(Duration.ofMillis(random.nextInt(15_000)));
      case 3 -> cluster.maxLagMillis = 1 + random.nextInt(300);
      default ->
          cluster.interrupt(
              Topic.partitionOf("d" + random.nextInt(DAGS), cluster.partitions()),
              Duration.ofMillis(random.nextInt(10_000)),
              random.nextBoolean());
    }
  }

  /**
   * A start on a queue ends the wait there, since a stream of new tasks always has some in flight.
   */
  private void sample() {
    List<AttemptId> fresh = cluster.started.subList(startedBefore, cluster.started.size());
    startedBefore = cluster.started.size();
    long now = cluster.timeline.now();
    for (String queue : QUEUES) {
      boolean waits =
          cluster.queued.getOrDefault(queue, 0) > 0
              && !cluster.isAnyDown()
              && fresh.stream().noneMatch(attempt -> attempt.getTaskId().startsWith(queue));
      for (SimulatedWorker worker : cluster.workers) {
        List<String> key = List.of(queue, worker.id.getName());
        if (waits && worker.hasRoom() && worker.queues.contains(queue)) {
          longestIdle = Math.max(longestIdle, now - idleSince.computeIfAbsent(key, any -> now));
        } else if (!idleSince.isEmpty()) {
          idleSince.remove(key);
        }
      }
    }
  }

  private long succeeded() {
    return cluster.all(DagRunStateChanged.class).stream()
        .filter(run -> run.getState() == RunState.SUCCESS)
        .count();
  }
}
