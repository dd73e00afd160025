package dev.belfry.it.upgrade;

import static dev.belfry.harness.Program.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.belfry.commands.CommandKind;
import dev.belfry.events.CallbackFinished;
import dev.belfry.events.CallbackOutcome;
import dev.belfry.events.Cause;
import dev.belfry.events.DagChange;
import dev.belfry.events.DagChanged;
import dev.belfry.events.DagRunStateChanged;
import dev.belfry.events.IntervalsSkipped;
import dev.belfry.events.RunState;
import dev.belfry.events.SkipCause;
import dev.belfry.events.TaskState;
import dev.belfry.events.TaskStateChanged;
import dev.belfry.harness.Http;
import dev.belfry.harness.Installation;
import dev.belfry.harness.Program;
import dev.belfry.it.Tools;
import dev.belfry.schemas.Event;
import dev.belfry.schemas.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.AfterParameterizedClassInvocation;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.FieldSource;

/** Kills each release in mid-work, and starts the current code on what it left. */
@ParameterizedClass
@FieldSource("dev.belfry.it.upgrade.Release#ALL")
class UpgradeIT {
  @TempDir static Path folders;
  private static Path released;
  private static Printout before;
  private static Instant killedAt;
  private static Installation belfry;

  @Parameter Release release;

  @BeforeParameterizedClassInvocation
  static void upgrade(Release release) throws Exception {
    Path folder = Files.createDirectory(folders.resolve(release.commit()));
    belfry = new Installation(folder);
    released = release.distribution(folder);

    // Closing it is kill -9.
    try (var old = new Installation(folder, released)) {
      Path plugin = released.resolve("examples/plugin/src/main");
      old.buildPlugin("example.jar", plugin.resolve("java"), plugin.resolve("resources"));
      old.up("--quiet");
      new Workload(old).begin();
      before = Printout.of(old);
      assertThat(RowKinds.storedIn(old.cluster()))
          .as("the kinds of row that the workload leaves")
          .containsExactlyInAnyOrderElementsOf(RowKinds.knownTo(released));
    }
    killedAt = Instant.now();

    belfry.write("upgraded", "");
    belfry.up("--quiet", "--queue", "default,spare");
    belfry.trigger("late", "after");
  }

  @AfterParameterizedClassInvocation
  static void stop() {
    belfry.close();
  }

  @Test
  void everyEventAndLogIsKeptAndNewOnesFollowWithoutAGap() {
    awaitUnfinishedRuns();
    Printout after = Printout.of(belfry);

    assertThat(before.events()).isNotEmpty();
    before.events().forEach((dagId, events) -> assertContinues(events, after.events().get(dagId)));
    assertThat(before.logs()).isNotEmpty();
    before
        .logs()
        .forEach(
            (run, log) -> {
              String now = after.logs().get(run);
              if (run.runId().equals("before")) {
                assertThat(now).as("%s", run).isEqualTo(log);
              } else {
                // A run that went on may have further attempts, each under its heading.
                assertThat(now + "==> ").as("%s", run).startsWith(log + "==> ");
              }
            });
  }

  @Test
  void theSameDocumentsAreUnchanged() {
    assertThat(belfry.run("publish", Workload.DOCUMENTS).lines())
        .hasSize(before.events().size() - 1)
        .allMatch(line -> line.contains("is unchanged"));
    assertThat(sinceKill(null, DagChanged.class))
        .noneMatch(event -> event.getChange() == DagChange.PUBLISHED);
  }

  @Test
  void aDagWhoseTemplateIsNoLongerAcceptedKeepsItsHistoryAndSaysWhatToChange() {
    belfry.trigger("outdated", "after");
    belfry.awaitRun("outdated", "after", RunState.FAILED);

    assertThat(sinceKill("outdated", TaskStateChanged.class))
        .last()
        .satisfies(task -> assertThat(task.getError()).contains("outputs.count.n * 2", "| int"));
    belfry.start("why", "outdated").printed("line 4: shell: in {{ outputs.count.n * 2 }}");
    eventually(
        () ->
            assertThat(Http.console(belfry, "console.token").get("/dags/outdated").body())
                .contains("no longer be accepted", "| int", "double"));
    assertThat(api("/dags/outdated/runs/before/tasks/double/log")).contains("20");
  }

  @Test
  void aRunOfAReplacedVersionEndsOnThatVersion() {
    belfry.awaitRun("edited", "across", RunState.SUCCESS);
    assertThat(sinceKill("edited", TaskStateChanged.class))
        .extracting(TaskStateChanged::getTaskId)
        .containsOnly("first");
  }

  @Test
  void aRunningTaskIsLostAndRetriedAndTheNextReadsTheStoredOutputsAndParams() {
    belfry.awaitRun("pipeline", "across", RunState.SUCCESS);
    assertThat(sinceKill("pipeline", TaskStateChanged.class))
        .filteredOn(task -> task.getEndDate() != null)
        .extracting(
            TaskStateChanged::getTaskId, TaskStateChanged::getState, TaskStateChanged::getCause)
        .containsExactly(
            tuple("hold", TaskState.UP_FOR_RETRY, Cause.LOST),
            tuple("hold", TaskState.SUCCESS, Cause.NORMAL),
            tuple("load", TaskState.SUCCESS, Cause.NORMAL));
    assertThat(belfry.lines("loaded"))
        .containsExactly(
            "März before.csv 1.50 " + Workload.AMOUNT, "März across.csv 1.50 " + Workload.AMOUNT);
  }

  @Test
  void aQueuedTaskRunsOnce() {
    belfry.awaitRun("queued", "across", RunState.SUCCESS);
    assertThat(sinceKill("queued", TaskStateChanged.class))
        .extracting(TaskStateChanged::getState, TaskStateChanged::getAttempt)
        .containsExactly(tuple(TaskState.RUNNING, 1), tuple(TaskState.SUCCESS, 1));
  }

  @Test
  void aTaskThatWasUpForRetryIsRetriedWhenThatIsDue() {
    belfry.awaitRun("retrying", "across", RunState.SUCCESS);
    List<TaskStateChanged> events = belfry.events("retrying", TaskStateChanged.class);
    TaskStateChanged success = events.get(events.size() - 1);
    assertThat(events)
        .filteredOn(task -> task.getState() == TaskState.UP_FOR_RETRY)
        .hasSize(success.getAttempt() - 1)
        .allSatisfy(
            failure -> assertThat(failure.getRetryAt()).isBeforeOrEqualTo(success.getStartDate()));
    assertThat(success.getStartDate()).isAfter(killedAt);
  }

  @Test
  void aPoolsHolderAndWaiterTakeTurnsAndLeaveItFree() {
    belfry.awaitRun("pooled", "holder", RunState.SUCCESS);
    belfry.awaitRun("pooled", "waiter", RunState.SUCCESS);
    assertThat(sinceKill("pooled", TaskStateChanged.class))
        .extracting(TaskStateChanged::getState)
        .containsExactly(
            TaskState.UP_FOR_RETRY,
            TaskState.QUEUED,
            TaskState.RUNNING,
            TaskState.SUCCESS,
            TaskState.QUEUED,
            TaskState.RUNNING,
            TaskState.SUCCESS);
    eventually(
        () -> assertThat(api("/pools")).contains("\"slots\":1", "\"used\":0", "\"waiting\":0"));
  }

  @Test
  void aBackfillOfSkippedSlotsEndsAndReleasesTheTaskThatWaitsForIt() {
    belfry.awaitRun("waiting", "across", RunState.SUCCESS);
    List<DagRunStateChanged> successes = runs("backfilled", RunState.SUCCESS);
    assertThat(successes)
        .extracting(run -> run.getLogicalDate().toString().substring(0, 10))
        .containsExactly("2020-01-01", "2020-01-02", "2020-01-03", "2020-01-04");
    assertThat(runs("waiting", RunState.SUCCESS).get(0).getEndDate())
        .isAfterOrEqualTo(successes.get(3).getEndDate());
    assertThat(belfry.events("backfilled", IntervalsSkipped.class))
        .extracting(IntervalsSkipped::getSkippedCount)
        .containsExactly(4L);
  }

  @Test
  void aFollowerRemembersTheSuccessThatItHadSeen() {
    eventually(() -> assertThat(runs("follower", RunState.SUCCESS)).hasSize(1));
    assertThat(runs("follower", RunState.QUEUED))
        .extracting(DagRunStateChanged::getLogicalDate)
        .containsExactly(runs("queued", RunState.SUCCESS).get(0).getLogicalDate());
  }

  @Test
  void aPendingCallbackIsRetriedUnderTheSameKey() {
    eventually(
        () ->
            assertThat(sinceKill("retrying", CallbackFinished.class))
                .singleElement()
                .matches(retry -> retry.getOutcome() == CallbackOutcome.SUCCESS)
                .matches(retry -> retry.getAttempt() > 1));
    assertOneKeyRepeatedIn("retried-keys");
  }

  @Test
  void aDeadLetterIsKeptAndCanBeRetried() {
    eventually(() -> assertThat(api("/dead-letters")).contains("undelivered"));
    belfry.write("mended", "");
    belfry.run("dead-letters", "retry");
    eventually(
        () ->
            assertThat(belfry.events("undelivered", CallbackFinished.class))
                .extracting(CallbackFinished::getOutcome)
                .containsExactly(CallbackOutcome.DEAD, CallbackOutcome.SUCCESS));
    assertOneKeyRepeatedIn("dead-keys");
    eventually(() -> assertThat(api("/dead-letters")).doesNotContain("undelivered"));
  }

  @Test
  void aPausedDagStaysPausedAndOnceResumedAccountsForEverySlot() {
    assertThat(sinceKill("paused", DagRunStateChanged.class)).isEmpty();
    belfry.send(CommandKind.RESUME, "paused", null, 1);
    eventually(() -> assertThat(sinceKill("paused", DagRunStateChanged.class)).isNotEmpty());
    belfry.send(CommandKind.PAUSE, "paused", null, 1);

    assertThat(sinceKill("paused", IntervalsSkipped.class))
        .extracting(IntervalsSkipped::getCause)
        .startsWith(SkipCause.PAUSED);
    List<Long> seconds = new ArrayList<>();
    runs("paused", RunState.QUEUED)
        .forEach(run -> seconds.add(run.getLogicalDate().getEpochSecond()));
    for (IntervalsSkipped skip : belfry.events("paused", IntervalsSkipped.class)) {
      long first = skip.getFirstSkipped().getEpochSecond();
      LongStream.range(first, first + skip.getSkippedCount()).forEach(seconds::add);
    }
    assertThat(seconds)
        .containsExactlyInAnyOrderElementsOf(
            LongStream.range(seconds.get(0), seconds.get(0) + seconds.size()).boxed().toList());
  }

  @Test
  void theConsoleServesTheOldRunsBesideTheNew() {
    eventually(
        () ->
            assertThat(
                    (List<?>)
                        Json.readObject(api("/dags/pipeline/runs?state=success")).get("items"))
                .extracting("run_id")
                .containsExactlyInAnyOrder("before", "across"));
    assertThat(api("/dags/pipeline/runs/before/tasks/extract/log"))
        .contains("extracting für before");
    assertThat(
            Http.console(belfry, "console.token")
                .get("/dags/pipeline/runs/before/tasks/extract")
                .body())
        .contains("extracting für before", "März before.csv");
  }

  @Test
  void theReleasedPluginsTimetableActionAndListenerWork() {
    belfry.write("empty", "");
    belfry.run("backfill", "plugged", "--from", "2020-01-01", "--to", "2020-01-31", "--wait");
    assertThat(belfry.events("plugged", TaskStateChanged.class))
        .filteredOn(task -> task.getState() == TaskState.SUCCESS)
        .extracting(TaskStateChanged::getLogicalDate, TaskStateChanged::getOutputs)
        .containsExactly(
            tuple(
                Instant.parse("2020-01-24T12:00:00Z"),
                Map.of(
                    "sha256", "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855")));
    eventually(
        () ->
            assertThat(belfry.lines("journal.txt"))
                .contains(
                    "pipeline before succeeded",
                    "pipeline across succeeded",
                    "late after succeeded"));
  }

  @Test
  void theReleasedJavaConsumerReadsOldAndNewEventsOnItsOwnJarsAndOnTheCurrentOnes() {
    Path source = released.resolve("examples/consumers/SlaMisses.java");
    belfry
        .other(
            Installation.tool("javac"),
            "-cp",
            released + "/lib/*",
            "-proc:none",
            "-d",
            "consumer",
            source)
        .succeeded();
    for (Path distribution : List.of(released, Installation.DISTRIBUTION)) {
      assertPrintsBothMisses(
          Installation.tool("java"),
          "-cp",
          "consumer:" + distribution + "/lib/*",
          "SlaMisses",
          "belfry-data/client.properties");
    }
  }

  @Test
  void theReleasedPythonConsumerReadsOldAndNewEvents() {
    Tools.require(
        belfry.folder,
        "Python with confluent-kafka[avro]",
        "python3",
        "-c",
        "import confluent_kafka.schema_registry.avro");
    assertPrintsBothMisses(
        "python3", released.resolve("examples/consumers/sla_misses.py"), "belfry-data");
  }

  @Test
  void theReleasedDagsAreValidAndItsScenariosHold(@TempDir Path blocks) throws IOException {
    Examples examples = Examples.of(released, blocks);
    assertThat(
            belfry
                .run(Stream.concat(Stream.of("validate"), examples.dags().stream()).toArray())
                .lines())
        .hasSameSizeAs(examples.dags())
        .allMatch(line -> line.contains("is valid"));
    assertThat(examples.scenarios())
        .isNotEmpty()
        .allSatisfy(scenario -> assertThat(belfry.run("simulate", scenario)).isNotEmpty());
  }

  private static void awaitUnfinishedRuns() {
    List.of("pipeline", "edited", "queued", "retrying", "waiting")
        .forEach(dagId -> belfry.awaitRun(dagId, "across", RunState.SUCCESS));
  }

  private static void assertContinues(
      List<Map<String, Object>> old, List<Map<String, Object>> now) {
    assertThat(AddedFields.removeFrom(now.stream().limit(old.size()).toList(), old)).isEqualTo(old);
    assertThat(now)
        .extracting(event -> ((Number) event.get("sequence")).longValue())
        .isEqualTo(LongStream.rangeClosed(1, now.size()).boxed().toList());
  }

  private static <T> List<T> sinceKill(String dagId, Class<T> type) {
    return belfry.events(dagId).stream()
        .filter(event -> event.occurredAt().isAfter(killedAt))
        .map(Event::record)
        .filter(type::isInstance)
        .map(type::cast)
        .toList();
  }

  private static List<DagRunStateChanged> runs(String dagId, RunState state) {
    return belfry.events(dagId, DagRunStateChanged.class).stream()
        .filter(run -> run.getState() == state)
        .toList();
  }

  private static String api(String path) {
    return Http.console(belfry, "console.token").get("/api/v1" + path).body();
  }

  private static void assertOneKeyRepeatedIn(String file) {
    List<String> keys = belfry.lines(file);
    assertThat(keys).hasSizeGreaterThan(1).doesNotContain("").containsOnly(keys.get(0));
  }

  private static void assertPrintsBothMisses(Object... command) {
    try (Program consumer = belfry.other(command)) {
      consumer.printed("late before was due at").printed("late after was due at");
    }
  }
}
