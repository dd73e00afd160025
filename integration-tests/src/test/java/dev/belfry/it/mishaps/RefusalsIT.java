package dev.belfry.it.mishaps;

import static dev.belfry.harness.Program.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.client.Topic;
import dev.belfry.events.CallbackFinished;
import dev.belfry.events.CallbackOutcome;
import dev.belfry.events.DagRunStateChanged;
import dev.belfry.events.RunState;
import dev.belfry.harness.Installation;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.common.config.ConfigResource;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Kafka is there, but will not take what a role writes. */
class RefusalsIT {
  @TempDir Path folder;
  @AutoClose private Installation belfry;

  @BeforeEach
  void prepare() {
    belfry = new Installation(folder);
  }

  private void limitRecords(Topic topic, int bytes) {
    try (Admin admin = belfry.cluster().admin()) {
      belfry
          .cluster()
          .await(
              admin
                  .incrementalAlterConfigs(
                      Map.of(
                          new ConfigResource(
                              ConfigResource.Type.TOPIC, belfry.cluster().name(topic)),
                          List.of(
                              new AlterConfigOp(
                                  new ConfigEntry("max.message.bytes", "" + bytes),
                                  AlterConfigOp.OpType.SET))))
                  .all());
    }
  }

  @Test
  void aSchedulerWhoseCommitsFailIsNotReadyAndItsMetricShowsIt() {
    belfry.launchWithout("scheduler", "callback-worker", "console");
    Monitored scheduler = Monitored.start(belfry, "scheduler");
    scheduler.awaitReady();
    limitRecords(Topic.DAG_RUN_EVENTS, 100);
    belfry.publish("d", "schedule: {every: 2s}\ncatchup: true\ntasks: {a: {noop: true}}");

    scheduler.awaitUnready("threads keep failing");
    assertThat(scheduler.monitor().get("/metrics").body())
        .containsPattern("belfry_schedule_overdue_seconds\\S* (?!0\\.0\n)");
    limitRecords(Topic.DAG_RUN_EVENTS, Topic.MAX_RECORD_BYTES);

    eventually(
        () ->
            assertThat(belfry.events("d", DagRunStateChanged.class))
                .anyMatch(run -> run.getState() == RunState.SUCCESS));
  }

  @Test
  void aCallbackWhoseReportIsTooLargeBecomesADeadLetterAndHoldsNoOffset() {
    belfry.launchWithout("console");
    limitRecords(Topic.REPORTS, 20_000);
    belfry.publish(
        "d",
        "params: {big: "
            + "x".repeat(30_000)
            + "}\non_success_callback: {shell: exit 3}\ntasks: {a: {noop: true}}");
    belfry.trigger("d", "r");

    eventually(
        () ->
            assertThat(belfry.events("d", CallbackFinished.class))
                .singleElement()
                .satisfies(
                    callback -> {
                      assertThat(callback.getOutcome()).isEqualTo(CallbackOutcome.DEAD);
                      assertThat(callback.getError())
                          .contains("exit 3", "too large to be tried again");
                    }));
  }
}
