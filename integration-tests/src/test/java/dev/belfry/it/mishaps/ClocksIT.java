package dev.belfry.it.mishaps;

import static dev.belfry.harness.Program.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.events.DagRunStateChanged;
import dev.belfry.events.RunState;
import dev.belfry.events.SlaMissed;
import dev.belfry.events.TaskStateChanged;
import dev.belfry.harness.Brokers;
import dev.belfry.harness.Installation;
import dev.belfry.harness.Program;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ClocksIT {
  @TempDir Path folder;
  @AutoClose private Installation belfry;
  private Mishaps mishaps;

  @BeforeEach
  void prepare() throws IOException {
    belfry = new Installation(folder);
    mishaps = new Mishaps(belfry, "nowhere");
  }

  @Test
  void aJumpInEitherDirectionLosesNoMissKillsNoTaskAndStallsNothing() throws IOException {
    belfry.environment.put("BELFRY_WORKER_TIMEOUT", "20s");
    Program up = mishaps.start(() -> belfry.up("--quiet"));
    belfry.publish(
        "d",
        "dagrun_timeout: 1m\nsla: 3s\non_sla_miss_callback: {shell: 'echo >> missed'}\ntasks: {a: {shell: 'echo >> began; sleep 6'}}");

    int runs = 0;
    for (Duration ahead :
        List.of(Duration.ofSeconds(-20), Duration.ofHours(2), Duration.ofMinutes(-10))) {
      String run = "r" + ++runs;
      belfry.trigger("d", run);
      belfry.awaitLines("began", runs);
      mishaps.setClockAhead(ahead);
      belfry.awaitRun("d", run, RunState.SUCCESS);
      belfry.awaitLines("missed", runs);
    }

    assertThat(belfry.events("d", SlaMissed.class)).hasSize(3);
    assertThat(belfry.events("d", TaskStateChanged.class))
        .filteredOn(task -> task.getEndDate() != null)
        .hasSize(3)
        .allSatisfy(
            task ->
                assertThat(Duration.between(task.getStartDate(), task.getEndDate()))
                    .isBetween(Duration.ofSeconds(6), Duration.ofSeconds(19)));
    assertThat(up.err()).contains("The clock has jumped back by 20s", "forward by 2h");
  }

  @Test
  void aClockThatIsCorrectedWhileBelfryIsStoppedWedgesNothingAndTheUsedSlotsCanBeRun()
      throws IOException {
    Program up = mishaps.start(() -> belfry.up("--quiet"));
    belfry.publish("d", "schedule: {every: 5s}\ntasks: {a: {shell: 'true'}}");
    mishaps.setClockAhead(Duration.ofHours(2));
    Instant wrong = Instant.now().plus(Duration.ofMinutes(119));
    eventually(
        () ->
            assertThat(belfry.events("d", DagRunStateChanged.class))
                .anyMatch(
                    run ->
                        run.getState() == RunState.SUCCESS && run.getLogicalDate().isAfter(wrong)));
    assertThat(up.terminate()).isZero();

    up = belfry.up("--quiet");
    belfry.trigger("d", "after");
    belfry.awaitRun("d", "after", RunState.SUCCESS);
    assertThat(up.err()).contains("The clock has gone back by at least");
    eventually(() -> assertThat(belfry.run("why", "d")).contains("the clock has gone back"));
    Instant asked = Instant.now();
    belfry.run(
        (Object[])
            belfry.run("why", "d").replaceAll("(?s).*belfry (backfill [^\n]*).*", "$1").split(" "));

    eventually(
        () ->
            assertThat(belfry.events("d", DagRunStateChanged.class))
                .anyMatch(
                    run ->
                        run.getState() == RunState.SUCCESS
                            && run.getLogicalDate().isAfter(asked)
                            && run.getLogicalDate().isBefore(Instant.now())));
  }

  @Test
  void aWorkerWithASlowClockSaysSoAndGivesTrueDurations() throws IOException {
    belfry.launchWithout("task-worker", "callback-worker", "console");
    mishaps.setClockAhead(Duration.ofMinutes(-10));
    Program worker = mishaps.start(() -> belfry.role("task-worker"));
    belfry.publish("d", "tasks: {a: {shell: sleep 2}}");
    belfry.trigger("d", "r");
    belfry.awaitRun("d", "r", RunState.SUCCESS);

    assertThat(belfry.events("d", TaskStateChanged.class))
        .last()
        .satisfies(
            task ->
                assertThat(Duration.between(task.getStartDate(), task.getEndDate()))
                    .isGreaterThanOrEqualTo(Duration.ofSeconds(2)));
    assertThat(worker.err()).contains("clock is 10m behind Kafka's");
  }

  @Test
  void aBrokerThatRefusesOldAndFutureTimestampsStopsNoScheduler() throws IOException {
    var brokers =
        new Brokers(
            belfry,
            1,
            Map.of(
                "log.message.timestamp.before.max.ms",
                "60000",
                "log.message.timestamp.after.max.ms",
                "60000"));
    belfry.connect(brokers.connection());
    brokers.startNode(0).printed("is ready");
    brokers.startRegistry().printed("is ready");
    mishaps.setClockAhead(Duration.ofDays(-2));
    mishaps.start(() -> belfry.role("scheduler"));
    belfry.role("task-worker");
    belfry.publish("d", "tasks: {a: {noop: true}}");
    belfry.trigger("d", "behind");
    mishaps.setClockAhead(Duration.ofDays(2));
    belfry.trigger("d", "ahead");

    belfry.awaitRun("d", "ahead", RunState.SUCCESS);
  }

  @Test
  void theTimeZoneRulesAreCurrentWhateverTheJdk() {
    belfry.write(
        "d.yaml",
        "{dag_id: d, schedule: '0 9 * * *', timezone: America/Vancouver, tasks: {a: {noop: true}}}");

    assertThat(belfry.run("next", "d.yaml", "--after", "2027-01-15", "-n", 1, "--json"))
        .contains("2027-01-15T16:00:00Z");
  }
}
