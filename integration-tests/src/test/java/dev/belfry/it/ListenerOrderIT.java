package dev.belfry.it;

import static dev.belfry.harness.Program.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.client.Topic;
import dev.belfry.commands.CommandKind;
import dev.belfry.events.RunState;
import dev.belfry.harness.Installation;
import dev.belfry.harness.Program;
import dev.belfry.harness.Webhook;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ListenerOrderIT {
  @TempDir Path folder;

  @Test
  void aPagerHearsLateBeforeResolvedThoughItsEndpointFailsAndTheWorkerFreezes() throws IOException {
    try (var belfry = new Installation(folder);
        var pager = new Webhook()) {
      belfry.launchWithout("callback-worker", "console");
      belfry.environment.putAll(
          Map.of(
              "BELFRY_LISTENER_PAGER_EVENTS",
              "SlaMissed,DagRunStateChanged:success",
              "BELFRY_LISTENER_PAGER_ACTION",
              "{http: {url: '%s/{{ dag_id }}', json: {said: '{{ run_id }} {{ reason }}'}}, retries: 99, retry_delay: 2s, retry_backoff: 1}"
                  .formatted(pager.url())));
      Program worker = belfry.role("callback-worker");
      Set<String> hasFailed = ConcurrentHashMap.newKeySet();
      var isDown = new AtomicBoolean(true);
      pager.answer =
          path -> hasFailed.add(path) || (path.equals("/down") && isDown.get()) ? 503 : 200;
      for (String dag : List.of("down", "once")) {
        belfry.publish(dag, "sla: 1s\nmax_active_runs: 1\ntasks: {a: {shell: sleep 1.3}}");
        belfry.send(CommandKind.TRIGGER, dag, "r", 2);
      }
      List<String> inOrder = List.of("r0 sla_miss", "r0 success", "r1 sla_miss", "r1 success");

      eventually(() -> assertThat(heard(pager, "/once")).hasSize(4));
      assertThat(heard(pager, "/once")).isEqualTo(inOrder);
      worker.signal("STOP");
      isDown.set(false);
      belfry.role("callback-worker");

      eventually(() -> assertThat(heard(pager, "/down")).hasSize(4));
      worker.signal("CONT");
      belfry.trigger("down", "last");
      eventually(() -> assertThat(heard(pager, "/down")).hasSize(6));
      assertThat(heard(pager, "/down"))
          .startsWith(inOrder.toArray())
          .endsWith("last sla_miss", "last success");
    }
  }

  @Test
  void aQuietTopicThatRetentionHasEmptiedHoldsNothingBack() {
    try (var belfry = new Installation(folder)) {
      belfry.launchWithout("callback-worker", "console");
      belfry.environment.putAll(
          Map.of(
              "BELFRY_LISTENER_PAGER_EVENTS", "SlaMissed,DagRunStateChanged:success",
              "BELFRY_LISTENER_PAGER_ACTION", "{shell: 'echo {{ reason }} >> heard'}"));
      belfry.role("callback-worker").terminate();
      belfry.publish("d", "sla: 1ms\ntasks: {a: {shell: sleep 0.2}}");
      belfry.trigger("d", "r");
      belfry.awaitRun("d", "r", RunState.SUCCESS);
      try (Admin admin = belfry.cluster().admin();
          var reader = belfry.cluster().reader()) {
        TopicPartition misses = belfry.cluster().partitions(reader, Topic.SLA_EVENTS, "d").get(0);
        belfry
            .cluster()
            .await(admin.deleteRecords(Map.of(misses, RecordsToDelete.beforeOffset(-1))).all());
      }

      belfry.role("callback-worker");
      eventually(() -> assertThat(belfry.lines("heard")).containsExactly("success"));
    }
  }

  private static List<Object> heard(Webhook pager, String path) {
    return pager.at(path).stream()
        .filter(call -> call.status() == 200)
        .map(call -> call.body().get("said"))
        .toList();
  }
}
