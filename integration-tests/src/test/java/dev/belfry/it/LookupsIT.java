package dev.belfry.it;

import static dev.belfry.harness.Program.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.client.Cluster;
import dev.belfry.client.Topic;
import dev.belfry.client.history.EventHistory;
import dev.belfry.client.history.EventQuery;
import dev.belfry.client.history.Latest;
import dev.belfry.client.history.RunSpan;
import dev.belfry.commands.CommandKind;
import dev.belfry.events.Cause;
import dev.belfry.events.DagRunStateChanged;
import dev.belfry.events.RunState;
import dev.belfry.events.RunType;
import dev.belfry.harness.Installation;
import dev.belfry.harness.Program;
import dev.belfry.protocol.AttemptId;
import dev.belfry.protocol.LogChunk;
import dev.belfry.schemas.ClientConfig;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import org.apache.avro.specific.SpecificRecord;
import org.apache.kafka.clients.consumer.ConsumerInterceptor;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Looking things up in a long history, which is written straight to its topics to save time. */
class LookupsIT {
  private static final int RUNS = 15_000;
  private static final List<String> BUSY = List.of("d", "e", "f");

  @TempDir static Path folder;
  private static Installation belfry;
  private static Cluster counted;
  private static Producer<String, byte[]> producer;
  private static Instant start;
  private static Instant now;

  /** Counts the records that consumers are given. */
  public static final class Counter implements ConsumerInterceptor<String, byte[]> {
    static final AtomicInteger RECORDS = new AtomicInteger();

    @Override
    public ConsumerRecords<String, byte[]> onConsume(ConsumerRecords<String, byte[]> records) {
      RECORDS.addAndGet(records.count());
      return records;
    }

    @Override
    public void onCommit(Map<TopicPartition, OffsetAndMetadata> offsets) {}

    @Override
    public void configure(Map<String, ?> settings) {}

    @Override
    public void close() {}
  }

  @BeforeAll
  static void writeHistory() throws Exception {
    start = Instant.now().minus(Duration.ofDays(2)).truncatedTo(ChronoUnit.SECONDS);
    now = start;
    belfry = new Installation(folder);
    belfry.launchWithout("task-worker", "callback-worker", "console");
    Path settings =
        belfry.write(
            "counted.properties",
            Files.readString(folder.resolve("belfry-data/client.properties"))
                + "\nconsumer.interceptor.classes="
                + Counter.class.getName());
    counted = new Cluster(ClientConfig.load(settings, Map.of()));
    producer = belfry.cluster().producer(Map.of("transactional.id", "lookups", "linger.ms", 20));
    producer.initTransactions();
    producer.beginTransaction();
    for (String runId : List.of("old", "cleared", "scheduled__remade")) {
      run("d", runId, RunState.FAILED);
      log(runId, "first\n");
    }
    run("quiet", "only", RunState.SUCCESS);
    for (int number = 0; number < RUNS; number++) {
      now = now.plusSeconds(number % 2 * 5L);
      run(
          BUSY.get(number % 3),
          "r" + number,
          number % 997 == 0 ? RunState.FAILED : RunState.SUCCESS);
    }
    producer.commitTransaction();
    producer.beginTransaction();
    run("d", "aborted", RunState.FAILED);
    producer.flush();
    producer.abortTransaction();
    producer.beginTransaction();
    change("d", "cleared", RunState.FAILED, RunState.QUEUED);
    change("d", "cleared", RunState.QUEUED, RunState.SUCCESS);
    log("cleared", "second\n");
    run("d", "scheduled__remade", RunState.SUCCESS);
    log("scheduled__remade", "second\n");
    run("d", "newest", RunState.SUCCESS);
    log("newest", "only\n");
    producer.commitTransaction();
    producer.close();
    eventually(
        () -> assertThat(history("d")).last().matches(run -> run.getRunId().equals("newest")));
  }

  @AfterAll
  static void stop() {
    belfry.close();
  }

  @ParameterizedTest
  @CsvSource({
    ",,1",
    ",,50",
    ",,4000",
    ",,2147483647",
    ",FAILED,5",
    ",FAILED,50",
    ",QUEUED,50",
    "d,,1",
    "d,,700",
    "d,FAILED,50",
    "e,SUCCESS,50",
    "quiet,,50",
    "unknown,,50"
  })
  void theLastRunsAreThoseThatTheWholeHistoryGives(String dagId, RunState state, int limit) {
    // The scheduler may still be adding to the history of the DAG that another test floods.
    Predicate<DagRunStateChanged> test =
        run -> !run.getDagId().equals("flood") && (state == null || run.getState() == state);
    Map<String, DagRunStateChanged> runs = new LinkedHashMap<>();
    for (DagRunStateChanged run : history(dagId)) {
      runs.remove(run.getDagId() + "/" + run.getRunId());
      runs.put(run.getDagId() + "/" + run.getRunId(), run);
    }
    List<DagRunStateChanged> all = runs.values().stream().filter(test).toList();
    assertThat(Latest.runs(belfry.cluster(), dagId, test, limit))
        .isEqualTo(all.subList(Math.max(0, all.size() - limit), all.size()));
  }

  @Test
  void recentRunsAreFoundInAFewRecords() {
    Counter.RECORDS.set(0);
    assertThat(Latest.runs(counted, null, any -> true, 50)).hasSize(50);
    assertThat(Counter.RECORDS.getAndSet(0)).isBetween(50, 8000);
    assertThat(Latest.runs(counted, "d", any -> true, 50)).hasSize(50);
    assertThat(Counter.RECORDS.getAndSet(0)).isBetween(50, 1000);
    assertThat(RunSpan.find(counted, "d", null).orElseThrow().last().getRunId())
        .isEqualTo("newest");
    assertThat(Counter.RECORDS.get()).isBetween(2, 1000);
  }

  @Test
  void logsHasAllOfARunThatIsOldOrWasClearedOrMadeAgain() {
    assertThat(belfry.run("logs", "d", "--task", "a")).contains("only").doesNotContain("first");
    assertThat(belfry.run("logs", "d", "old")).contains("first");
    assertThat(belfry.run("logs", "d", "cleared")).contains("first", "second");
    assertThat(belfry.run("logs", "d", "scheduled__remade")).contains("first", "second");
    assertThat(errorOf("logs", "d", "absent")).contains("d has no run absent");
    assertThat(errorOf("logs", "unknown", "absent")).contains("there is no DAG unknown");
  }

  @Test
  void whyCountsMostOfAFloodAndItsJsonListsAll() {
    belfry.publish("flood", "max_active_runs: 1\ntasks: {a: {shell: 'true'}}");
    belfry.send(CommandKind.TRIGGER, "flood", "r", 100);
    eventually(() -> assertThat(belfry.run("why", "flood", "--json").lines()).hasSize(100));
    assertThat(belfry.run("why", "flood"))
        .contains("no worker", "and 96 more runs", "96 like r", "`belfry why flood RUN`")
        .hasLineCount(12);
    assertThat(belfry.run("why", "flood", "r99")).contains("flood r99", "max_active_runs");
  }

  private static String errorOf(Object... words) {
    Program command = belfry.start(words);
    assertThat(command.status()).isNotZero();
    return command.err();
  }

  private static List<DagRunStateChanged> history(String dagId) {
    List<DagRunStateChanged> events = new ArrayList<>();
    var query = new EventQuery(Set.of(Topic.DAG_RUN_EVENTS), dagId, null, null);
    try (var history = new EventHistory(belfry.cluster(), query)) {
      history.read(event -> events.add((DagRunStateChanged) event.record()), () -> {});
    }
    return events;
  }

  private static void run(String dagId, String runId, RunState outcome) {
    change(dagId, runId, null, RunState.QUEUED);
    change(dagId, runId, RunState.QUEUED, outcome);
  }

  private static void change(String dagId, String runId, RunState previous, RunState state) {
    write(
        dagId,
        DagRunStateChanged.newBuilder()
            .setEventId(dagId + runId + state + now)
            .setDagId(dagId)
            .setSequence(0)
            .setOccurredAt(now)
            .setRunId(runId)
            .setRunType(runId.startsWith("scheduled") ? RunType.SCHEDULED : RunType.MANUAL)
            .setLogicalDate(start)
            .setDataIntervalStart(start)
            .setDataIntervalEnd(start)
            .setState(state)
            .setPreviousState(previous)
            .setCause(Cause.NORMAL)
            .setDagVersion(1)
            .setCallbacks(List.of())
            .build());
  }

  private static void log(String runId, String text) {
    var attempt = new AttemptId("d", runId, "a", 1);
    write("d", LogChunk.newBuilder().setAttempt(attempt).setIndex(0).setText(text).build());
  }

  private static void write(String dagId, SpecificRecord value) {
    Cluster cluster = belfry.cluster();
    var unused =
        producer.send(
            new ProducerRecord<>(
                cluster.name(Topic.of(value)),
                null,
                now.toEpochMilli(),
                dagId,
                cluster.encode(value)));
  }
}
