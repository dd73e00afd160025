package dev.belfry.scheduler.streams;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.client.Topic;
import dev.belfry.commands.CommandKind;
import dev.belfry.events.TaskState;
import dev.belfry.events.TaskStateChanged;
import dev.belfry.protocol.AttemptId;
import dev.belfry.protocol.Credit;
import dev.belfry.protocol.Demand;
import dev.belfry.protocol.Grant;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What demand, credit and grant promise, on twelve partitions and a virtual clock. */
class DispatchTest {
  private static final boolean APART = false;
  private static final boolean CHAINED = true;

  private SimulatedCluster cluster = new SimulatedCluster(1, 12);

  @AfterEach
  void close() {
    cluster.close();
  }

  @Test
  void oneReadyTaskWakesOneOfTwoHundredWorkers() {
    addWorkers(200, 4);
    run("one", "", 1, APART);
    pass(3);

    assertThat(cluster.started).hasSize(1);
    assertThat(cluster.all(Demand.class).stream().map(Demand::getWorker).distinct()).hasSize(1);
  }

  @Test
  void aFewTasksAreSpreadOverTheWorkers() {
    addWorkers(5, 32);
    run("ten", "", 10, APART);
    pass(3);

    assertThat(
            cluster.all(Grant.class).stream()
                .collect(Collectors.groupingBy(Grant::getWorker))
                .values())
        .hasSize(5)
        .allMatch(grants -> grants.size() == 2);
  }

  @Test
  void aTaskSoonFindsTheOneWorkerInTwoHundredThatHasRoom() {
    addWorkers(200, 1);
    cluster.takesMillis = attempt -> 60_000;
    run("filler", "", 199, APART);
    pass(1);
    assertThat(cluster.started).hasSize(199);

    run(inAnotherPartitionThan("filler"), "", 1, APART);
    cluster.timeline.pass(Duration.ofMillis(250));

    assertThat(cluster.started).hasSize(200);
  }

  @Test
  void aChainNeedsOneCreditOfItsOwnAndTheRestRideOnResults() {
    addWorkers(3, 4);
    cluster.takesMillis = attempt -> 5;
    run("chain", "", 50, CHAINED);
    pass(3);

    assertThat(cluster.started).hasSize(50);
    assertThat(cluster.reported).filteredOn(Credit.class::isInstance).hasSize(1);
  }

  @Test
  void aBusyQueueNeedsNoCreditOfItsOwnOnceItIsFull() {
    addWorkers(2, 4);
    run("bulk", "", 200, APART);
    pass(1);
    cluster.reported.clear();
    pass(20);

    assertThat(cluster.started).hasSizeGreaterThan(160);
    assertThat(cluster.reported).noneMatch(Credit.class::isInstance);
  }

  @Test
  void anUrgentChainOvertakesAFloodInAnotherPartitionAndKeepsItsSlot() {
    addWorkers(1, 1);
    run("bulk", "", 100, APART);
    cluster.timeline.pass(Duration.ofMillis(2500));
    String urgent = inAnotherPartitionThan("bulk");
    run(urgent, "priority: 1,", 3, CHAINED);
    pass(5);

    assertThat(startedDags()).startsWith("bulk", "bulk", "bulk", urgent, urgent, urgent, "bulk");
  }

  @Test
  void dagsTakeTurnsWhereverTheirPartitionsAre() {
    addWorkers(2, 2);
    // With more DAGs than partitions, some share one and others have one alone.
    IntStream.range(0, 16).forEach(number -> run("d" + number, "", 100, APART));
    pass(120);

    assertThat(
            startedDags().stream()
                .collect(Collectors.groupingBy(dag -> dag, Collectors.counting()))
                .values())
        .hasSize(16)
        .allSatisfy(count -> assertThat(count).isBetween(27L, 33L));
  }

  @Test
  void oneTaskDoesNotWaitBehindAFloodOrBehindWhatWasCancelled() {
    addWorkers(1, 4);
    run("flood", "", 2000, APART);
    pass(2);
    run("first", "", 1, APART);
    cluster.timeline.pass(Duration.ofMillis(1100));
    assertThat(startedDags()).contains("first");

    cluster.command(CommandKind.CANCEL, "flood", "r");
    cluster.timeline.pass(Duration.ofMillis(50));
    int before = cluster.started.size();
    run("second", "priority: -1,", 1, APART);
    pass(2);

    assertThat(startedDags().subList(before, cluster.started.size())).containsExactly("second");
  }

  @Test
  void aSlotThatASilentPartitionHoldsGoesToAnother() {
    addWorkers(1, 1);
    run("stuck", "", 2, APART);
    cluster.timeline.pass(Duration.ofMillis(500));
    cluster.interrupt(Topic.partitionOf("stuck", 12), Duration.ofSeconds(30), true);
    pass(1);
    String other = inAnotherPartitionThan("stuck");
    run(other, "", 1, APART);

    pass(2);
    assertThat(startedDags()).containsExactly("stuck", other);
    pass(30);
    assertThat(cluster.started).hasSize(3).allMatch(attempt -> attempt.getAttempt() == 1);
  }

  @ParameterizedTest(name = "{0} workers of {1} slots")
  @CsvSource({"1, 4, 6", "4, 1, 6", "7, 8, 4", "200, 1, 1"})
  void noTaskWaitsWhileAWorkerHasRoom(int workers, int slots, int seeds) {
    for (int seed = 0; seed < seeds; seed++) {
      var load = new RandomLoad(restart(seed), workers, slots);

      // The search among 200 takes six round trips of up to 20 ms.
      assertThat(load.play(false)).as("seed %d", seed).isLessThanOrEqualTo(Duration.ofMillis(200));
      assertThat(cluster.started).allMatch(attempt -> attempt.getAttempt() == 1);
    }
  }

  @ParameterizedTest(name = "{0} workers of {1} slots")
  @CsvSource({"1, 4, 12", "4, 1, 12", "7, 8, 8", "60, 2, 1"})
  void workersDieFreezeAndLagAndOnlyWhatADeadOneWasGrantedIsLost(
      int workers, int slots, int seeds) {
    for (int seed = 0; seed < seeds; seed++) {
      var load = new RandomLoad(restart(seed), workers, slots);

      assertThat(load.play(true)).as("seed %d", seed).isLessThanOrEqualTo(Duration.ofSeconds(4));
      assertThat(cluster.started).as("seed %d", seed).doesNotHaveDuplicates();
      Map<String, Long> lost =
          cluster.all(TaskStateChanged.class).stream()
              .filter(task -> task.getState() == TaskState.UP_FOR_RETRY && task.getError() != null)
              .collect(Collectors.groupingBy(TaskStateChanged::getWorker, Collectors.counting()));
      assertThat(lost.keySet()).as("seed %d", seed).isSubsetOf(load.killed);
    }
  }

  private SimulatedCluster restart(long seed) {
    cluster.close();
    cluster = new SimulatedCluster(seed, 12);
    return cluster;
  }

  private void addWorkers(int count, int slots) {
    IntStream.range(0, count).forEach(any -> cluster.addWorker(slots, "default"));
    pass(1);
  }

  private void run(String dagId, String keys, int tasks, boolean isChain) {
    cluster.publish(
        dagId,
        keys,
        tasks,
        "default",
        task -> isChain && task > 0 ? ", upstream: default-" + (task - 1) : "");
    cluster.command(CommandKind.TRIGGER, dagId, "r");
  }

  private void pass(int seconds) {
    cluster.timeline.pass(Duration.ofSeconds(seconds));
  }

  private List<String> startedDags() {
    return cluster.started.stream().map(AttemptId::getDagId).toList();
  }

  private static String inAnotherPartitionThan(String dagId) {
    return IntStream.range(0, 100)
        .mapToObj(number -> "other" + number)
        .filter(other -> Topic.partitionOf(other, 12) != Topic.partitionOf(dagId, 12))
        .findFirst()
        .orElseThrow();
  }
}
