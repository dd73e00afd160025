package dev.belfry.it;

import static dev.belfry.harness.Program.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.awaitility.Awaitility.await;

import dev.belfry.client.CommandClient;
import dev.belfry.client.Threads;
import dev.belfry.client.Topic;
import dev.belfry.client.TopicReader;
import dev.belfry.commands.Command;
import dev.belfry.commands.CommandKind;
import dev.belfry.events.CallbackFinished;
import dev.belfry.events.Cause;
import dev.belfry.events.DagChanged;
import dev.belfry.events.DagRunStateChanged;
import dev.belfry.events.IntervalsSkipped;
import dev.belfry.events.RunState;
import dev.belfry.events.SkipCause;
import dev.belfry.events.SlaKind;
import dev.belfry.events.SlaMissed;
import dev.belfry.events.TaskStateChanged;
import dev.belfry.harness.Installation;
import dev.belfry.harness.Program;
import dev.belfry.schemas.Event;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.kafka.clients.admin.Admin;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RecoveryIT {
  private static final int KILLS = Integer.getInteger("kills", 4);

  @TempDir Path folder;
  private Installation belfry;

  @BeforeEach
  void prepare() {
    belfry = new Installation(folder);
  }

  @AfterEach
  void stop() {
    belfry.close();
  }

  @Test
  void afterRepeatedKillsUnderLoadEverySlotAndEveryEventIsAccountedFor() {
    List<String> dags = IntStream.range(0, 6).mapToObj(number -> "d" + number).toList();
    Program up = belfry.up("--quiet");
    dags.forEach(
        dag ->
            belfry.publish(
                dag,
                """
        schedule: {every: 1s}
        catchup: %s
        max_active_runs: 3
        default_args: {retries: 99, retry_delay: 0}
        on_success_callback: {noop: true}
        tasks:
          a: {shell: "echo {{ dag_id }} {{ run_id }} {{ attempt }} >> started"}
          b: {noop: true, upstream: a}
        """
                    .formatted(dag.equals("d0"))));
    var random = new Random(7);
    for (int kill = 0; kill < KILLS; kill++) {
      belfry.awaitLines("started", belfry.lines("started").size() + 10 + random.nextInt(15));
      up.close();
      up = belfry.up("--quiet");
    }
    Instant back = Instant.now();
    eventually(
        () ->
            assertThat(
                    belfry.events(null, DagRunStateChanged.class).stream()
                        .filter(run -> run.getLogicalDate().isAfter(back))
                        .map(DagRunStateChanged::getDagId))
                .containsAll(dags));
    dags.forEach(dag -> belfry.send(CommandKind.PAUSE, dag, null, 1));
    eventually(() -> dags.forEach(this::assertWhole));
    assertThat(belfry.lines("started")).doesNotHaveDuplicates();
    assertThat(belfry.events(null, IntervalsSkipped.class))
        .anyMatch(skip -> skip.getCause() == SkipCause.SCHEDULER_DOWN)
        .noneMatch(skip -> skip.getDagId().equals("d0"));
  }

  @Test
  void commandsThatShareAClientAreAllStoredWhileNoSchedulerAnswersAndEachGetsItsOwnAnswer() {
    belfry.launchWithout("scheduler", "task-worker", "callback-worker", "console");
    List<String> dags = IntStream.range(0, 20).mapToObj(number -> "absent" + number).toList();
    Map<String, String> messages = new ConcurrentHashMap<>();
    try (var client = new CommandClient(belfry.cluster(), Program.TIMEOUT)) {
      List<CompletableFuture<Void>> callers =
          dags.stream()
              .map(dag -> CommandClient.command(CommandKind.TRIGGER, dag))
              .map(
                  command ->
                      Threads.start(
                          "caller",
                          () ->
                              messages.put(command.getDagId(), client.send(command).getMessage())))
              .toList();
      eventually(
          () ->
              assertThat(TopicReader.table(belfry.cluster(), Topic.COMMANDS, Command.class, null))
                  .containsOnlyKeys(dags));
      assertThat(messages).isEmpty();
      belfry.role("scheduler");
      callers.forEach(CompletableFuture::join);
    }
    dags.forEach(dag -> assertThat(messages.get(dag)).containsPattern(dag + "\\b"));
  }

  private void assertWhole(String dag) {
    List<Event> events = belfry.events(dag);
    assertThat(events.stream().map(Event::sequence).toList())
        .isEqualTo(LongStream.rangeClosed(1, events.size()).boxed().toList());
    List<Long> slots = new ArrayList<>();
    List<String> unsettled = new ArrayList<>();
    for (Event event : events) {
      if (event.record() instanceof DagRunStateChanged run && run.getState() == RunState.QUEUED) {
        slots.add(run.getLogicalDate().getEpochSecond());
        unsettled.add(run.getRunId());
      } else if (event.record() instanceof IntervalsSkipped skip) {
        LongStream.range(0, skip.getSkippedCount())
            .forEach(index -> slots.add(skip.getFirstSkipped().getEpochSecond() + index));
      } else if (event.record() instanceof CallbackFinished callback) {
        assertThat(unsettled.remove(callback.getRunId())).as("one callback for each run").isTrue();
      }
    }
    assertThat(slots)
        .isEqualTo(
            LongStream.range(0, slots.size()).map(index -> slots.get(0) + index).boxed().toList());
    assertThat(unsettled).as("runs that have not succeeded and called back").isEmpty();
  }

  @Test
  void workThatEndsInTimeWhileTheSchedulerIsAwayRaisesNoAlert() throws Exception {
    belfry.environment.put("BELFRY_WORKER_TIMEOUT", "6s");
    belfry.launchWithout("scheduler", "console");
    Program scheduler = belfry.role("scheduler");
    for (String dag : List.of("quick", "slow")) {
      belfry.publish(
          dag,
          "sla: 6s\ntasks: {a: {sla: 6s, shell: 'echo >> started; until [ -f go-{{ dag_id }} ]; do sleep 0.1; done; echo >> ended'}}");
    }
    belfry.send(CommandKind.TRIGGER, "quick", "r", 10);
    belfry.trigger("slow", "r");
    belfry.awaitLines("started", 11);
    scheduler.close();
    belfry.write("go-quick", "");
    belfry.awaitLines("ended", 10);
    Threads.pause(Duration.ofSeconds(7));
    belfry.write("go-slow", "");
    belfry.awaitLines("ended", 11);
    // Its local state goes too, and comes back from Kafka.
    belfry.environment.put("XDG_STATE_HOME", folder.resolve("elsewhere").toString());
    belfry.role("scheduler");
    eventually(
        () ->
            assertThat(belfry.events(null, DagRunStateChanged.class))
                .filteredOn(run -> run.getState() == RunState.SUCCESS)
                .hasSize(11));
    assertThat(belfry.events(null, SlaMissed.class))
        .extracting(SlaMissed::getDagId, SlaMissed::getKind)
        .containsExactly(tuple("slow", SlaKind.TASK), tuple("slow", SlaKind.RUN));
  }

  @Test
  void whenKafkaHasForgottenEveryGroupsOffsetsNothingIsRepeatedOrLost() {
    belfry.launchWithout("scheduler", "callback-worker", "console");
    List<Program> roles = List.of(belfry.role("scheduler"), belfry.role("callback-worker"));
    belfry.publish(
        "d",
        "on_success_callback: {shell: 'echo {{ run_id }} >> called'}\ntasks: {a: {noop: true}}");
    belfry.publish(
        "d",
        "on_success_callback: {shell: 'echo {{ run_id }} >> called'}\ntasks: {b: {noop: true}}");
    belfry.trigger("d", "before");
    belfry.awaitLines("called", 1);
    assertThat(roles.get(1).terminate()).isZero();
    belfry.trigger("d", "between");
    belfry.awaitRun("d", "between", RunState.SUCCESS);
    assertThat(roles.get(0).terminate()).isZero();
    try (Admin admin = belfry.cluster().admin()) {
      await()
          .ignoreExceptions()
          .atMost(Program.TIMEOUT)
          .untilAsserted(() -> admin.deleteConsumerGroups(List.of("belfry.scheduler")).all().get());
      belfry.cluster().await(admin.deleteConsumerGroups(List.of("belfry.callbacks.default")).all());
    }
    belfry.role("scheduler");
    belfry.role("callback-worker");
    belfry.trigger("d", "after");
    belfry.awaitLines("called", 3);
    assertThat(belfry.lines("called")).containsExactlyInAnyOrder("before", "between", "after");
    assertThat(belfry.events("d", DagChanged.class)).hasSize(2);
  }

  @Test
  void aFrozenWorkersAttemptStopsBeforeItIsRunElsewhere() {
    belfry.environment.put("BELFRY_WORKER_TIMEOUT", "6s");
    belfry.launchWithout("task-worker", "console");
    Program frozen = belfry.role("task-worker");
    belfry.publish(
        "d",
        "tasks: {a: {retries: 1, retry_delay: 0, shell: 'echo $$ >> pids; if [ {{ attempt }} = 1 ]; then sleep 300; else ! kill -0 $(head -1 pids); fi'}}");
    belfry.trigger("d", "r");
    belfry.awaitLines("pids", 1);
    belfry.role("task-worker");
    frozen.signal("STOP");
    belfry.awaitRun("d", "r", RunState.SUCCESS);
    assertThat(belfry.events("d", TaskStateChanged.class))
        .anyMatch(
            task -> task.getCause() == Cause.LOST && task.getError().contains("silent for 6s"));
  }
}
