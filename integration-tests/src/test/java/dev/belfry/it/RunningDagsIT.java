package dev.belfry.it;

import static dev.belfry.harness.Program.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.belfry.client.Cluster;
import dev.belfry.client.Topic;
import dev.belfry.events.CallbackFinished;
import dev.belfry.events.CallbackOutcome;
import dev.belfry.events.Cause;
import dev.belfry.events.DagChange;
import dev.belfry.events.DagChanged;
import dev.belfry.events.RunState;
import dev.belfry.events.TaskState;
import dev.belfry.events.TaskStateChanged;
import dev.belfry.harness.Http;
import dev.belfry.harness.Installation;
import dev.belfry.harness.Program;
import dev.belfry.schemas.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a user does on the first day, against one {@code up}. */
class RunningDagsIT {
  @TempDir static Path folder;
  private static Installation belfry;
  private static Program up;

  @BeforeAll
  static void start() {
    belfry = new Installation(folder);
    belfry.environment.put("BELFRY_SECRET_TOKEN", "hunter2-hunter2");
    belfry.write("dags/first.yaml", "{dag_id: first, tasks: {a: {shell: 'echo one'}}}");
    up = belfry.up("--dags", "dags");
  }

  @AfterAll
  static void stopsCleanlyOnATerminationSignal() {
    try (Installation closing = belfry) {
      assertThat(up.terminate()).isZero();
      assertThat(up.err()).doesNotContain("\tat ", "ERROR");
      assertThat(folder.resolve("belfry-data/kafka/broker/.kafka_cleanshutdown")).exists();
    }
  }

  @Test
  void aChainPassesOutputsAsTextAndKeepsItsSecretOutOfKafka() throws IOException {
    belfry.run(
        "publish",
        belfry.write(
            "chain.yaml",
            """
        dag_id: chaîne
        params: {who: nobody}
        tasks:
          a: {shell: 'echo "greeting=hello {{ params.who }}" >> $BELFRY_OUTPUT; echo {{ secrets.TOKEN }}'}
          b: {shell: "echo '{{ outputs.a.greeting }}' in ${PWD##*/}", upstream: a}
        """));
    assertThat(
            belfry.run("trigger", "chaîne", "--run-id", "r", "--param", "who=$(Zoë)'s", "--wait"))
        .contains("r ended as success");
    eventually(
        () ->
            assertThat(belfry.run("logs", "chaîne", "r"))
                .isEqualTo(
                    "==> a, attempt 1 <==\n***\n==> b, attempt 1 <==\nhello $(Zoë)'s in dags\n"));
    assertThat(
            belfry
                .run("events", "--dag", "chaîne", "--json")
                .lines()
                .map(line -> Json.readObject(line).get("sequence")))
        .containsExactly(1, 2, 3, 4, 5, 6, 7, 8, 9, 10);
    assertThat(belfry.run("runs", "chaîne")).containsPattern("r +success");
    assertThat(Program.works(folder, "grep", "-rq", "hunter2", "belfry-data/kafka")).isFalse();
  }

  @Test
  void aMistypedNameInALookUpIsNamed() {
    belfry.publish("typed", "tasks: {load: {noop: true}}");
    belfry.run("trigger", "typed", "--wait");

    Map.of(
            "logs typed --task lod", "did you mean 'load'?",
            "logs tyepd", "there is no DAG tyepd",
            "events --dag tyepd", "No DAG tyepd is published")
        .forEach(
            (words, message) -> {
              Program command = belfry.start((Object[]) words.split(" "));
              command.status();
              assertThat(command.err()).contains(message);
            });
  }

  @Test
  void anSlaCallbackFiresOnceWhileTheRunGoesOn() {
    belfry.publish(
        "late",
        """
        sla: 500ms
        on_sla_miss_callback: {shell: "echo {{ reason }} {{ dagrun_state }} {{ run_id }} {{ event.waiting_on[0] }} >> alerts"}
        tasks: {slow: {shell: "until [ -f alerts ]; do sleep 0.1; done; sleep 1"}}
        """);
    belfry.run("trigger", "late", "--run-id", "r", "--wait");
    assertThat(belfry.lines("dags/alerts")).containsExactly("sla_miss running r slow");
    assertThat(belfry.events("late", CallbackFinished.class))
        .extracting(CallbackFinished::getOutcome)
        .containsExactly(CallbackOutcome.SUCCESS);
    up.printed("run missed its SLA").printed("on_sla_miss_callback succeeded");
  }

  @Test
  void everyCallbackGetsTheSameContext() {
    String note =
        "{shell: 'echo {{ reason }} {{ task_id }} {{ params.p }} {{ ds | length }} >> reasons'}";
    belfry.publish(
        "hooks",
        """
        params: {p: x}
        schedule: {every: 1s}
        start_paused: true
        max_lateness: 1ms
        end_date: %s
        on_failure_callback: &note %s
        on_skipped_intervals_callback: *note
        tasks:
          good: {noop: true, on_execute_callback: *note, on_success_callback: *note}
          bad: {shell: "sleep 9", execution_timeout: 200ms, retries: 1, retry_delay: 0, on_retry_callback: *note, on_failure_callback: [{shell: exit 1, retries: 0}, *note]}
        """
            .formatted(Instant.now().plusSeconds(3), note));
    assertThat(belfry.start("trigger", "hooks", "--wait").status()).isOne();
    eventually(() -> assertThat(belfry.run("next", "hooks", "--json")).isEmpty());
    belfry.run("resume", "hooks");
    eventually(
        () ->
            assertThat(belfry.lines("dags/reasons"))
                .containsExactlyInAnyOrder(
                    "execute good x 10",
                    "success good x 10",
                    "retry bad x 10",
                    "failure bad x 10",
                    "failure  x 10",
                    "skipped_intervals  x 10"));
  }

  @Test
  void aChangedFileIsPublishedAndABrokenOneChangesNothing() {
    belfry.write("dags/first.yaml", "{dag_id: first, tasks: {a: {shel: 'echo two'}}}");
    eventually(() -> assertThat(up.err()).contains("first.yaml:1:29: unknown key 'shel'"));
    Http console = Http.console(belfry, "console.token");
    eventually(
        () -> assertThat(console.get("/api/v1/dags/first").body()).contains("unknown key 'shel'"));
    belfry.write("dags/first.yaml", "{dag_id: first, tasks: [");
    eventually(
        () -> assertThat(console.get("/api/v1/dags/first").body()).contains("not valid YAML"));
    assertThat(up.err()).contains("version 1 stays in force");
    belfry.write("dags/first.yaml", "{dag_id: first, tasks: {a: {shell: 'echo one'}}}");
    eventually(
        () ->
            assertThat(console.get("/api/v1/dags/first").body())
                .contains("\"rejected_errors\":[]"));

    belfry.write("dags/first.yaml", "{dag_id: first, tasks: {a: {shell: 'echo three'}}}");
    eventually(
        () ->
            assertThat(belfry.events("first", DagChanged.class))
                .filteredOn(change -> change.getChange() == DagChange.PUBLISHED)
                .extracting(DagChanged::getDagVersion)
                .containsExactly(1, 2));
    assertThat(belfry.run("publish", "dags")).isEqualTo("first is unchanged at version 2\n");
  }

  @Test
  void garbageOnAnyInputIsRejectedVisiblyAndStopsNothing() {
    Cluster cluster = belfry.cluster();
    try (Producer<String, byte[]> producer = cluster.producer()) {
      for (Topic topic :
          List.of(
              Topic.DAGS,
              Topic.COMMANDS,
              Topic.PROBES,
              Topic.INBOX,
              Topic.REPORTS,
              Topic.DISPATCH,
              Topic.CALLBACK_RETRIES)) {
        for (byte[] value :
            List.of(
                "a: [".getBytes(UTF_8),
                new byte[] {0, 0, 0, 0, 1, -2, -1, -1},
                new byte[] {0, 9, 9, 9, 9},
                new byte[2_000_000])) {
          cluster.await(producer.send(new ProducerRecord<>(cluster.name(topic), "junk", value)));
        }
      }
      for (String key : Arrays.asList(null, "junk", "raw")) {
        cluster.await(
            producer.send(
                new ProducerRecord<>(
                    cluster.name(Topic.DAGS),
                    key,
                    "{dag_id: raw, tasks: {a: {noop: true}}}".getBytes(UTF_8))));
      }
    }
    belfry.run("trigger", "raw", "--wait");
    assertThat(belfry.events("raw", DagChanged.class).get(0).getErrors())
        .singleElement()
        .asString()
        .contains("found no key");
    assertThat(belfry.events("junk", DagChanged.class))
        .extracting(change -> change.getErrors().get(0))
        .satisfiesExactly(
            error -> assertThat(error).contains("not valid YAML"),
            error -> assertThat(error).contains("not UTF-8"),
            error -> assertThat(error).contains("control character"),
            error -> assertThat(error).contains("900 KB"),
            error -> assertThat(error).contains("to be the dag_id 'raw'"));
  }

  @Test
  void itsFolderIsPrivateAndTakesNoSecondUp() throws IOException {
    for (String name : List.of("", "client.properties", "kcat.conf", "up.properties")) {
      assertThat(
              PosixFilePermissions.toString(
                  Files.getPosixFilePermissions(folder.resolve("belfry-data").resolve(name))))
          .endsWith("------");
    }
    Program second = belfry.start("up", "--port", 0);
    assertThat(second.status()).isOne();
    assertThat(second.err()).contains("in use by another `belfry up`").hasLineCount(1);
  }

  @Test
  void waitsAndPoolsWorkBetweenPartitionsAndWhySaysWhatWouldReleaseThem() {
    String other =
        IntStream.range(0, 99)
            .mapToObj(number -> "down" + number)
            .filter(id -> Topic.partitionOf(id, 4) != Topic.partitionOf("upper", 4))
            .findFirst()
            .orElseThrow();
    String exclusive =
        "shell: 'mkdir held; sleep 0.3; rmdir held; echo {{ task_id }} >> order', pool: db";
    belfry.publish("upper", "tasks: {x: {" + exclusive + "}}");
    belfry.publish(
        other, "tasks: {y: {" + exclusive + "}, z: {shell: 'echo z >> order', wait_for: upper}}");
    belfry.trigger("upper", "r");
    belfry.trigger(other, "r");
    eventually(
        () ->
            assertThat(belfry.run("why", other))
                .contains(
                    "y: nobody has set the pool db",
                    "to release it: belfry pool db 1",
                    "z: upper r has not ended"));
    belfry.run("pool", "db", 1);
    belfry.awaitRun(other, "r", RunState.SUCCESS);
    assertThat(belfry.lines("dags/order")).startsWith("x").containsExactlyInAnyOrder("x", "y", "z");
    eventually(
        () ->
            assertThat(belfry.run("pool", "--json"))
                .isEqualTo(
                    "{\"name\":\"db\",\"slots\":1,\"used\":0,\"waiting\":0,\"holders\":[]}\n"));
  }

  @Test
  void cancellingEndsAProcessTreeBeforeTheTeardownAndClearingAndMarkingRepairTheRun() {
    belfry.publish(
        "tree",
        """
        tasks:
          up: {noop: true}
          job: {upstream: up, shell: "[ {{ attempt }} = 1 ]; (trap '' HUP; timeout 300 bash -c 'echo $$ >> pids; exec sleep 300' & echo $! >> pids); echo $$ >> pids; sleep 300"}
          down: {upstream: job, teardown_of: up, shell: "echo {{ attempt }} >> teardowns"}
        """);
    belfry.trigger("tree", "r");
    belfry.awaitLines("dags/pids", 3);
    assertThat(belfry.run("cancel", "tree", "r", "--dry-run"))
        .isEqualTo("dry run: would cancel r with 1 unfinished task\n  job\n");
    belfry.run("cancel", "tree", "r");
    belfry.awaitRun("tree", "r", RunState.CANCELLED);
    belfry.awaitProcessesGone("dags/pids");
    belfry.run("clear", "tree", "r");
    belfry.awaitRun("tree", "r", RunState.FAILED);
    belfry.run("mark", "tree", "r", "success", "--task", "job");
    belfry.awaitRun("tree", "r", RunState.SUCCESS);
    assertThat(belfry.lines("dags/teardowns")).containsExactly("1", "2");
  }

  @Test
  void aBackfillCanBePreviewedFollowedAndCancelled() {
    belfry.publish(
        "past",
        "schedule: '@daily'\nstart_paused: true\ntasks: {a: {shell: '[ {{ ds }} != 2020-02-01 ] || sleep 300'}}");
    assertThat(
            belfry.run(
                "backfill", "past", "--from", "2020-01-01", "--to", "2020-01-02", "--dry-run"))
        .contains("with 2 to run", "run 2020-01-02T00:00:00Z");
    assertThat(belfry.events("past")).hasSize(1);
    Program followed =
        belfry.start("backfill", "past", "--from", "2020-01-01", "--to", "2020-01-20", "--wait");
    followed.succeeded();
    assertThat(followed.err()).contains("20 of 20 slots done, 0 failed");
    belfry.run(
        "backfill", "past", "--from", "2020-02-01", "--to", "2020-12-31", "--max-active-runs", 1);
    assertThat(belfry.run("backfill", "past", "--cancel"))
        .startsWith("cancelled 1 backfill and 1 run");
  }

  @Test
  void aTaskWaitsForAWorkerOfItsQueueAndDiesWithIt() {
    belfry.publish(
        "gpu",
        "tasks: {a: {queue: gpu, retries: 2, retry_delay: 0, shell: 'echo $$ >> gpu-pids; [ {{ attempt }} != 1 ] || sleep 300; sleep 2'}}");
    belfry.trigger("gpu", "r");
    eventually(
        () -> assertThat(belfry.run("why", "gpu", "r")).contains("belfry task-worker --queue gpu"));
    Program worker = belfry.role("task-worker", "--queue", "gpu");
    belfry.awaitLines("gpu-pids", 1);
    worker.close();
    belfry.awaitProcessesGone("gpu-pids");
    worker = belfry.role("task-worker", "--queue", "gpu");
    belfry.awaitLines("gpu-pids", 2);
    assertThat(worker.terminate()).isZero();
    belfry.awaitRun("gpu", "r", RunState.SUCCESS);
    assertThat(belfry.events("gpu", TaskStateChanged.class))
        .filteredOn(task -> task.getPreviousState() == TaskState.RUNNING)
        .extracting(TaskStateChanged::getState, TaskStateChanged::getCause)
        .containsExactly(
            tuple(TaskState.UP_FOR_RETRY, Cause.LOST), tuple(TaskState.SUCCESS, Cause.NORMAL));
  }
}
