package dev.belfry.scheduler.engine;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.client.CommandClient;
import dev.belfry.commands.Command;
import dev.belfry.commands.CommandKind;
import dev.belfry.events.Callback;
import dev.belfry.events.DagChange;
import dev.belfry.events.DagChanged;
import dev.belfry.events.DagRunStateChanged;
import dev.belfry.events.RunState;
import dev.belfry.events.RunType;
import dev.belfry.events.TaskState;
import dev.belfry.events.TaskStateChanged;
import dev.belfry.model.Plugins;
import dev.belfry.protocol.AttemptId;
import dev.belfry.protocol.Delivery;
import dev.belfry.protocol.DeliveryOutcome;
import dev.belfry.protocol.DeliveryReport;
import dev.belfry.protocol.Grant;
import dev.belfry.protocol.GrantKind;
import dev.belfry.protocol.PoolAnswer;
import dev.belfry.protocol.PoolRelease;
import dev.belfry.protocol.PoolRequest;
import dev.belfry.protocol.PoolStatus;
import dev.belfry.protocol.RunSucceeded;
import dev.belfry.protocol.Status;
import dev.belfry.protocol.Ticket;
import dev.belfry.protocol.Wait;
import dev.belfry.scheduler.engine.state.Moment;
import dev.belfry.scheduler.engine.state.Owner;
import dev.belfry.scheduler.engine.state.ReadyChanges;
import dev.belfry.scheduler.simulation.MemoryRows;
import dev.belfry.schemas.Event;
import dev.belfry.state.VersionRow;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.LongStream;
import java.util.zip.DeflaterOutputStream;
import org.apache.avro.specific.SpecificRecord;
import org.junit.jupiter.api.Test;

class LastResortTest {
  private static final String DAG =
      "schedule: '@hourly', catchup: true, tasks: {a: {shell: work, pool: db}, b: {shell: more, upstream: a}}";

  private final Driven dag = new Driven(DAG);

  private AttemptId runInPool() {
    dag.pass(Duration.ZERO);
    dag.send(new PoolAnswer(dag.mail(PoolRequest.class).get(0).getTicket(), true, 1));
    return dag.start();
  }

  /** As a newer release would have stored it. Returns what this one did. */
  private byte[] storeUnknownKind() throws IOException {
    var deflated = new ByteArrayOutputStream();
    try (var out = new DeflaterOutputStream(deflated)) {
      out.write(
          "{\"version\": 99, \"dag\": {\"tasks\": [{\"job\": {\"action\": {\"kind\": \"teleport\"}}}]}}"
              .getBytes(UTF_8));
    }
    dag.restart();
    return dag.store(
        "version/1",
        MemoryRows.CODEC.encode(new VersionRow(ByteBuffer.wrap(deflated.toByteArray()))));
  }

  @Test
  void aDagThatNeedsANewerReleaseWaitsVisiblyAndLosesNothing() throws IOException {
    AttemptId attempt = runInPool();
    byte[] readable = storeUnknownKind();
    dag.succeed(attempt);
    dag.pass(Duration.ofMinutes(150));

    assertThat(dag.dagWaits())
        .singleElement()
        .extracting(Wait::getReason)
        .asString()
        .contains("set it aside", "needs feature level 99");
    assertThat(dag.all(DagChanged.class))
        .extracting(DagChanged::getChange)
        .containsExactly(DagChange.PUBLISHED, DagChange.PAUSED);
    assertThat(dag.mail(PoolRelease.class)).hasSize(1);
    assertThat(dag.answer(dag.command(CommandKind.TRIGGER))).startsWith("refused: d is set aside");

    dag.store("version/1", readable);
    dag.pass(Duration.ofMinutes(1));

    assertThat(dag.last(DagChanged.class).getChange()).isEqualTo(DagChange.RESUMED);
    assertThat(dag.all(TaskStateChanged.class))
        .filteredOn(task -> task.getState() == TaskState.SUCCESS)
        .singleElement()
        .extracting(TaskStateChanged::getEndDate)
        .isEqualTo(Instant.parse("2026-03-02T00:00:00Z"));
    assertThat(dag.all(DagRunStateChanged.class))
        .extracting(DagRunStateChanged::getLogicalDate)
        .contains(Instant.parse("2026-03-02T02:00:00Z"));
    assertSequenceHasNoGap();
  }

  @Test
  void publishingItAgainCancelsItsRunsAndAccountsForTheSlotsThatWaited() throws IOException {
    AttemptId attempt = runInPool();
    storeUnknownKind();
    dag.pass(Duration.ofMinutes(90));
    assertThat(dag.answer(Driven.publication("tasks: {}").build())).startsWith("refused");
    assertThat(dag.last(DagRunStateChanged.class).getState()).isEqualTo(RunState.RUNNING);

    assertThat(dag.answer(Driven.publication(DAG).build()))
        .isEqualTo("applied: published d as version 2");
    assertThat(dag.last(Grant.class).getKind()).isEqualTo(GrantKind.STOP);
    assertThat(dag.mail(PoolRelease.class)).isEmpty();
    dag.succeed(attempt);
    dag.pass(Duration.ofSeconds(1));

    assertThat(dag.mail(PoolRelease.class)).hasSize(1);
    assertThat(dag.all(DagRunStateChanged.class))
        .extracting(run -> run.getLogicalDate().toString().substring(11, 13) + " " + run.getState())
        .containsExactly("00 QUEUED", "00 RUNNING", "00 CANCELLED", "01 QUEUED", "01 RUNNING");
    assertThat(dag.dagWaits()).isEmpty();
    assertSequenceHasNoGap();
  }

  @Test
  void whatWasHeldActsOnTheNewVersionAndInPieces() {
    String rest = "schedule: {after: a}, max_active_runs: 1, tasks: {real: {shell: work}}";
    dag.publish(rest);
    Command trigger = dag.command(CommandKind.TRIGGER);
    String first = dag.answer(trigger);
    dag.store("version/2", new byte[] {(byte) 0xff});
    dag.restart();
    for (int count = 0; count < 1000; count++) {
      dag.send(new RunSucceeded("a", dag.now, dag.now, dag.now, List.of("a")));
    }
    dag.send(
        new DeliveryReport(
            "d",
            new Delivery(
                "x",
                "garbage",
                Callback.newBuilder()
                    .setName("n")
                    .setIndex(0)
                    .setAction("")
                    .setContext("{}")
                    .setQueue("q")
                    .setRetries(0)
                    .setRetryDelayMs(0)
                    .setRetryBackoff(1)
                    .setMaxRetryDelayMs(0)
                    .setTimeoutMs(1)
                    .build(),
                1,
                List.of()),
            DeliveryOutcome.SUCCESS,
            null,
            0L,
            false));
    assertThat(dag.answer(trigger)).isEqualTo(first);

    assertThat(dag.publish(rest)).hasSizeLessThan(50);
    dag.pass(Duration.ofSeconds(1));

    assertThat(dag.all(DagRunStateChanged.class))
        .filteredOn(
            run -> run.getRunType() == RunType.TRIGGERED && run.getState() == RunState.QUEUED)
        .hasSize(1000)
        .allMatch(run -> run.getDagVersion() == 3);
    assertThat(dag.keys()).noneMatch(key -> key.startsWith("held/"));
  }

  @Test
  void publishingItJustAfterAnUpgradeCancelsNothing() throws IOException {
    AttemptId attempt = runInPool();
    byte[] readable = storeUnknownKind();
    dag.succeed(attempt);
    dag.store("version/1", readable);

    assertThat(dag.answer(Driven.publication(DAG).build())).startsWith("unchanged");
    assertThat(dag.lastQueued().getTaskId()).isEqualTo("b");
  }

  @Test
  void itCanBeDeletedAtOnce() throws IOException {
    runInPool();
    storeUnknownKind();

    assertThat(dag.answer(dag.command(CommandKind.DELETE))).startsWith("applied: deleted d");
    dag.pass(Duration.ofMinutes(6));
    assertThat(dag.mail(PoolRelease.class)).hasSize(1);
  }

  @Test
  void whicheverRowIsDamagedNoStepThrowsAndAPublicationMendsIt() {
    runInPool();
    for (String key : dag.keys()) {
      var damaged = new LastResortTest();
      AttemptId attempt = damaged.runInPool();
      Driven own = damaged.dag;
      own.store(key, new byte[] {(byte) 0xff});
      own.restart();
      own.succeed(attempt);
      own.pass(Duration.ofMinutes(70));

      assertThat(own.answer(Driven.publication("tasks: {c: {shell: new}}").build()))
          .as(key)
          .startsWith("applied");
      assertThat(own.answer(own.command(CommandKind.TRIGGER))).as(key).startsWith("applied");
      own.pass(Duration.ofMinutes(10));
      assertThat(own.dagWaits()).as(key).isEmpty();
      assertThat(own.queued()).as(key).anyMatch(queued -> queued.getTaskId().equals("c"));
      assertThat(
              own.all(SpecificRecord.class).stream()
                  .flatMap(output -> Event.from(output).stream())
                  .map(Event::sequence))
          .as(key)
          .isSorted()
          .doesNotHaveDuplicates();
    }
  }

  @Test
  void aDamagedPoolIsCountedAnew() {
    var rows = new MemoryRows();
    Engine engine = MemoryRows.newEngine(Plugins.NONE, Duration.ofMinutes(5));
    Function<SpecificRecord, Outcome> send =
        body -> {
          Outcome outcome =
              engine.apply(
                  rows,
                  Owner.of("pool/db"),
                  Message.of(Owner.of("pool/db"), body, dag.now).orElseThrow(),
                  new Moment(dag.now, Instant.EPOCH, 0));
          rows.apply(outcome);
          return outcome;
        };
    rows.apply(send.apply(new PoolRequest(new Ticket("d", "r", "a", 1L), dag.now, 0)));
    rows.apply(
        new Outcome(
            Map.of("pool/db\0", new byte[] {(byte) 0xff}),
            List.of(),
            null,
            false,
            ReadyChanges.NONE,
            null));
    Command resize = CommandClient.command(CommandKind.SET_POOL, "");
    resize.setSlots(2);

    assertThat(send.apply(resize).outputs())
        .last()
        .extracting(status -> ((Status) status).getPool())
        .isEqualTo(new PoolStatus(2, 1, 0, List.of(new Ticket("d", "r", "a", 1L)), List.of()));
  }

  private void assertSequenceHasNoGap() {
    List<Long> sequence =
        dag.outputs.stream()
            .flatMap(output -> Event.from(output).stream())
            .map(Event::sequence)
            .toList();
    assertThat(sequence)
        .containsExactlyElementsOf(LongStream.rangeClosed(1, sequence.size()).boxed().toList());
  }
}
