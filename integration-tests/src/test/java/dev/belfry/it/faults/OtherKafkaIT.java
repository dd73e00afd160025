package dev.belfry.it.faults;

import static dev.belfry.harness.Program.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.events.DagRunStateChanged;
import dev.belfry.events.RunState;
import dev.belfry.events.RunType;
import dev.belfry.events.SlaMissed;
import dev.belfry.harness.Brokers;
import dev.belfry.harness.HostedPolicy;
import dev.belfry.harness.Installation;
import dev.belfry.harness.Program;
import dev.belfry.harness.Webhook;
import dev.belfry.it.faults.Fleet.Harm;
import dev.belfry.it.faults.Fleet.Kind;
import dev.belfry.schemas.Json;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.apache.kafka.clients.admin.Admin;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/** A short deck of faults and then a user's first steps, on the Kafka that people already have. */
class OtherKafkaIT {
  private static final Map<Kind, Integer> ONE_OF_EACH =
      Map.of(
          Kind.BROKER, 1,
          Kind.REGISTRY, 1,
          Kind.SCHEDULER, 1,
          Kind.TASK_WORKER, 1,
          Kind.CALLBACK_WORKER, 1);

  @TempDir(cleanup = CleanupMode.ON_SUCCESS)
  Path folder;

  @Test
  void onTheOldestRelease() throws IOException {
    run(Brokers.Release.OLDEST, Map.of());
  }

  @Test
  void underAHostedServicesPolicy() throws IOException {
    run(Brokers.Release.SHIPPED, HostedPolicy.BROKER_SETTINGS);
  }

  private void run(Brokers.Release release, Map<String, String> policy) throws IOException {
    try (var belfry = new Installation(folder);
        var webhook = new Webhook()) {
      Map<String, String> settings = new HashMap<>(policy);
      settings.put("auto.create.topics.enable", "true");
      // Kafka's own default, which the settings that services hand out tend to repeat.
      belfry.environment.put("BELFRY_REQUEST_TIMEOUT_MS", "30000");
      var fleet = new Fleet(belfry, new Brokers(belfry, release, 1, settings), ONE_OF_EACH);
      var trial = new Trial(belfry, fleet, webhook);

      trial.startLoad();
      var random = new Random(1);
      for (Kind kind : List.of(Kind.SCHEDULER, Kind.TASK_WORKER, Kind.CALLBACK_WORKER)) {
        fleet.harm(kind, kind == Kind.SCHEDULER ? Harm.KILL_AND_WIPE : Harm.KILL, random);
      }
      trial.awaitEveryPromiseKept();

      doTheMainJob(belfry);
      fleet.assertAllAlive();
    }
  }

  private static void doTheMainJob(Installation belfry) {
    belfry.run(
        "publish",
        belfry.write(
            "report.yaml",
            """
            dag_id: report
            schedule: {every: 2s}
            sla: 1ms
            on_sla_miss_callback: {shell: echo late >> missed}
            on_success_callback: {shell: "echo {{ run_id }} >> succeeded"}
            tasks: {a: {shell: echo hello}, b: {shell: "true", upstream: a}}
            """));
    Program doctor = belfry.start("doctor");
    Program topics = belfry.start("topics", "--json");
    belfry.run("trigger", "report", "--run-id", "by-hand", "--wait");

    assertThat(belfry.run("logs", "report", "by-hand")).contains("hello");
    eventually(() -> assertThat(belfry.lines("succeeded")).contains("by-hand"));
    belfry.awaitLines("missed", 1);
    assertThat(belfry.events("report", SlaMissed.class)).isNotEmpty();
    eventually(
        () ->
            assertThat(belfry.events("report", DagRunStateChanged.class))
                .anyMatch(
                    run ->
                        run.getRunType() == RunType.SCHEDULED
                            && run.getState() == RunState.SUCCESS));
    assertThat(doctor.succeeded()).containsPattern("ok +topics").contains("1 running");
    try (Admin admin = belfry.cluster().admin()) {
      assertThat(belfry.cluster().await(admin.listTopics().names()))
          .filteredOn(name -> name.startsWith("belfry."))
          .hasSameElementsAs(
              topics
                  .succeeded()
                  .lines()
                  .map(line -> (String) Json.readObject(line).get("name"))
                  .toList());
    }
  }
}
