package dev.belfry.scheduler.streams;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.client.CommandClient;
import dev.belfry.client.Wrappers;
import dev.belfry.commands.Command;
import dev.belfry.commands.CommandKind;
import dev.belfry.commands.CommandResult;
import dev.belfry.events.Cause;
import dev.belfry.events.DagChanged;
import dev.belfry.events.DagRunStateChanged;
import dev.belfry.events.RunState;
import dev.belfry.events.SlaMissed;
import dev.belfry.events.TaskStateChanged;
import dev.belfry.model.Plugins;
import dev.belfry.protocol.AttemptId;
import dev.belfry.protocol.AttemptOutcome;
import dev.belfry.protocol.AttemptResult;
import dev.belfry.protocol.Credit;
import dev.belfry.protocol.Demand;
import dev.belfry.protocol.Grant;
import dev.belfry.protocol.Heartbeat;
import dev.belfry.protocol.Marker;
import dev.belfry.protocol.PoolAnswer;
import dev.belfry.protocol.PoolRequest;
import dev.belfry.protocol.Publication;
import dev.belfry.protocol.RankCount;
import dev.belfry.protocol.Status;
import dev.belfry.protocol.Ticket;
import dev.belfry.protocol.WorkerId;
import dev.belfry.protocol.WorkerRole;
import dev.belfry.scheduler.engine.EngineSettings;
import dev.belfry.scheduler.simulation.MemoryRows;
import dev.belfry.schemas.BelfryException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.apache.avro.specific.SpecificRecord;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * A partition on rows in memory and a clock that the test moves. Its markers come back only when
 * the test lets them.
 */
class PartitionTest {
  private static final Instant START = Instant.parse("2026-03-02T00:00:00Z");
  private static final WorkerId WORKER = new WorkerId("w", "first");

  private final PartitionRows memory = new RowsByBytes();
  private final List<SpecificRecord> written = new ArrayList<>();
  private final Deque<SpecificRecord> markers = new ArrayDeque<>();

  private long monotonic;
  private long wallAhead = START.toEpochMilli();
  private final SteadyTime time =
      new SteadyTime(
          () -> monotonic + wallAhead, () -> monotonic, () -> OptionalLong.of(monotonic));
  private ThisThread thread;
  private Partition partition;
  private Instant tickAt = Instant.MAX;
  private long offset;
  private Predicate<SpecificRecord> isTooLarge = any -> false;

  @BeforeEach
  void start() {
    build();
    partition.start();
  }

  @AfterEach
  void close() {
    partition.close();
  }

  @Test
  void buildingOneDoesNothing() {
    startTask("sla: 1m");
    written.clear();
    markers.clear();
    tickAt = Instant.MAX;

    build();

    assertThat(written).isEmpty();
    assertThat(markers).isEmpty();
    assertThat(tickAt).isEqualTo(Instant.MAX);
  }

  @Test
  void aTimerFiresOnlyOnceItsMarkerHasComeBack() {
    startTask("sla: 1m");
    pass(Duration.ofSeconds(59));

    passWithoutMarkers(Duration.ofSeconds(20));
    assertThat(all(SlaMissed.class)).isEmpty();

    returnMarkers();
    assertThat(all(SlaMissed.class)).hasSize(1);
  }

  @Test
  void aResultThatWaitedThroughAStallComesBeforeTheTimer() {
    AttemptId attempt = startTask("sla: 1m");
    Instant ended = now().plusSeconds(30);

    monotonic += Duration.ofMinutes(2).toMillis();
    partition.tick();
    pass(Duration.ofSeconds(4));
    succeed(attempt, ended);
    pass(Duration.ofMinutes(1));

    assertThat(all(DagRunStateChanged.class))
        .last()
        .extracting(DagRunStateChanged::getState)
        .isEqualTo(RunState.SUCCESS);
    assertThat(all(SlaMissed.class)).isEmpty();
  }

  @Test
  void aNewOwnerOfThePartitionFindsItsTimersInTheRows() {
    startTask("sla: 1m");
    pass(Duration.ofSeconds(10));

    start();
    pass(Duration.ofSeconds(49));
    assertThat(all(SlaMissed.class)).isEmpty();
    pass(Duration.ofSeconds(2));
    assertThat(all(SlaMissed.class)).hasSize(1);
  }

  @ParameterizedTest
  @ValueSource(strings = {"d", "é", "𠮷野家"})
  void aNewOwnerOfThePartitionGoesOnWithTheSlotsOfADagInAnyScript(String id) {
    pass(Duration.ofSeconds(1));
    send(
        id,
        Publication.newBuilder()
            .setDocument("{dag_id: " + id + ", schedule: '* * * * *', tasks: {t: {noop: true}}}")
            .build());
    pass(Duration.ofSeconds(10));

    start();
    pass(Duration.ofMinutes(1));

    assertThat(all(DagRunStateChanged.class)).isNotEmpty();
  }

  @Test
  void aJumpOfTheClockDoesNotShortenAnSla() {
    startTask("sla: 1m");

    wallAhead += Duration.ofHours(2).toMillis();
    partition.tick();
    pass(Duration.ofSeconds(59));
    assertThat(all(SlaMissed.class)).isEmpty();
    pass(Duration.ofSeconds(2));
    assertThat(all(SlaMissed.class)).hasSize(1);
  }

  @Test
  void aRecordIsAppliedOnceUnlessItsTopicWasMadeAnew() {
    Supplier<Optional<SpecificRecord>> rejected =
        () ->
            Optional.of(
                Wrappers.envelope("d", START, Publication.newBuilder().setFault("no").build()));

    partition.receive("inbox", 7, START, rejected);
    partition.receive("inbox", 7, START, rejected);
    assertThat(all(DagChanged.class)).hasSize(1);

    partition.receive("inbox", 0, START.plusSeconds(1), rejected);
    assertThat(all(DagChanged.class)).hasSize(2);
  }

  @Test
  void aMessageForAnotherPartitionOrAnotherKindOfOwnerIsIgnored() {
    var ticket = new Ticket("d", "r", "t", 1L);
    send("elsewhere", Publication.newBuilder().setFault("no").build());
    send("no id", Publication.newBuilder().setFault("no").build());
    send("d", new PoolRequest(ticket, START, 0));
    send("pool/db", new PoolAnswer(ticket, true, 1));

    assertThat(written).isEmpty();
  }

  @Test
  void aWorkerIsToldOfAReadyTaskAsSoonAsItServesItsQueue() {
    publishAndTrigger("max_active_runs: 1");
    assertThat(all(Demand.class)).isEmpty();

    beat(WORKER);

    assertThat(all(Demand.class)).extracting(Demand::getTasks).containsExactly(1);
  }

  @Test
  void aNewOwnerOfThePartitionTellsTheWorkersAgainAndSpendsNoOlderCredit() {
    beat(WORKER);
    publishAndTrigger("max_active_runs: 1");
    Credit old = credit();

    start();
    report(old, now());
    assertThat(all(Grant.class)).isEmpty();

    report(credit(), now());
    assertThat(all(Grant.class)).hasSize(1);
  }

  @Test
  void aCreditThatWaitedThroughAStallGoesBack() {
    beat(WORKER);
    publishAndTrigger("max_active_runs: 1");
    Credit old = credit();

    monotonic += Duration.ofSeconds(10).toMillis();
    report(old, now());

    assertThat(all(Grant.class)).isEmpty();
    assertThat(all(Demand.class)).last().extracting(Demand::getAnswers).isEqualTo(old.getNumber());
  }

  @Test
  void whatWaitsOnAQueueIsPublishedUntilItHasGoneEvenAcrossARestart() {
    publishAndTrigger("priority: 3");
    pass(Duration.ofSeconds(2));
    assertThat(lastLine()).containsExactly(new RankCount(6L, 1));

    Command cancel = CommandClient.command(CommandKind.CANCEL, "d");
    cancel.setRunId("m");
    send("d", cancel);
    start();
    pass(Duration.ofSeconds(2));

    assertThat(lastLine()).isEmpty();
  }

  private List<RankCount> lastLine() {
    return all(Status.class).stream()
        .map(Status::getQueue)
        .filter(Objects::nonNull)
        .reduce((older, newer) -> newer)
        .orElseThrow()
        .getLine();
  }

  /** One slot, in answer to the last demand. */
  private Credit credit() {
    Demand demand = all(Demand.class).get(all(Demand.class).size() - 1);
    return new Credit(WORKER, offset, demand.getTerm(), "default", 1, 0, Long.MIN_VALUE);
  }

  @Test
  void aWorkerThatRestartsHasLostItsAttemptsAtOnce() {
    startTask("max_active_runs: 1");

    beat(new WorkerId(WORKER.getName(), "second"));

    assertThat(all(TaskStateChanged.class))
        .last()
        .extracting(TaskStateChanged::getCause)
        .isEqualTo(Cause.LOST);
  }

  @Test
  void aStepWhoseOutputCannotBeWrittenLeavesOnlyItsRefusal() {
    isTooLarge = DagRunStateChanged.class::isInstance;

    publishAndTrigger("max_active_runs: 1");

    assertThat(all(CommandResult.class))
        .extracting(CommandResult::getMessage)
        .containsExactly("it is too large");
    assertThat(memory.get("d\0id/m")).isNull();
  }

  private void build() {
    if (partition != null) {
      partition.close();
    }
    var settings =
        new EngineSettings(
            Duration.ofHours(1), Duration.ofDays(30), null, true, true, Plugins.NONE);
    thread = new ThisThread(new Pace(time::milliseconds), new StallDetector(time::milliseconds));
    partition = new Partition(0, memory, MemoryRows.CODEC, settings, time, thread, new Recorder());
  }

  private AttemptId startTask(String keys) {
    pass(Duration.ofSeconds(1));
    beat(WORKER);
    publishAndTrigger(keys);
    report(credit(), now());
    return all(Grant.class).get(0).getAttempt();
  }

  private void publishAndTrigger(String keys) {
    send(
        "d",
        Publication.newBuilder()
            .setDocument("{dag_id: d, " + keys + ", tasks: {t: {shell: work}}}")
            .build());
    Command trigger = CommandClient.command(CommandKind.TRIGGER, "d");
    trigger.setRunId("m");
    send("d", trigger);
  }

  private void succeed(AttemptId attempt, Instant end) {
    report(
        AttemptResult.newBuilder()
            .setAttempt(attempt)
            .setWorker(WORKER)
            .setOutcome(AttemptOutcome.SUCCESS)
            .setEndedAt(end)
            .build(),
        end);
  }

  private void beat(WorkerId worker) {
    report(
        Heartbeat.newBuilder()
            .setWorker(worker)
            .setRole(WorkerRole.TASKS)
            .setQueues(List.of("default"))
            .build(),
        now());
  }

  private void send(String owner, SpecificRecord body) {
    partition.receive(
        "inbox", offset++, now(), () -> Optional.of(Wrappers.envelope(owner, now(), body)));
  }

  private void report(SpecificRecord body, Instant writtenAt) {
    partition.receive("reports", offset++, writtenAt, () -> Optional.of(Wrappers.report(body)));
  }

  private void returnMarkers() {
    while (!markers.isEmpty()) {
      SpecificRecord sent = markers.remove();
      if (sent instanceof Marker probe) {
        send("", probe);
      } else {
        report(Wrappers.bodyOf(sent), now());
      }
    }
  }

  private void pass(Duration length) {
    for (long left = length.toMillis(); left > 0; left -= 250) {
      passWithoutMarkers(Duration.ofMillis(250));
      returnMarkers();
    }
  }

  private void passWithoutMarkers(Duration length) {
    for (long left = length.toMillis(); left > 0; left -= 250) {
      monotonic += 250;
      thread.stalls().noteAlive();
      if (!tickAt.isAfter(now())) {
        partition.tick();
      }
    }
  }

  private Instant now() {
    return time.read().wall();
  }

  private <T> List<T> all(Class<T> type) {
    return written.stream().filter(type::isInstance).map(type::cast).toList();
  }

  private final class Recorder implements Outlet {
    @Override
    public boolean owns(String owner) {
      return !owner.equals("elsewhere");
    }

    @Override
    public Runnable prepare(String owner, List<SpecificRecord> outputs) {
      if (outputs.stream().anyMatch(isTooLarge)) {
        throw new BelfryException("it is too large");
      }
      return () -> written.addAll(outputs);
    }

    @Override
    public void sendMarker(SpecificRecord marker) {
      markers.add(marker);
    }

    @Override
    public void tickBy(Instant time) {
      tickAt = time;
    }

    @Override
    public void requestCommit() {}
  }
}
