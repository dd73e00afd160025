package dev.belfry.it.upgrade;

import static dev.belfry.harness.Program.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.events.CallbackFinished;
import dev.belfry.events.CallbackOutcome;
import dev.belfry.events.IntervalsSkipped;
import dev.belfry.events.RunState;
import dev.belfry.events.TaskState;
import dev.belfry.events.TaskStateChanged;
import dev.belfry.harness.Http;
import dev.belfry.harness.Installation;
import dev.belfry.harness.Program;
import dev.belfry.schemas.Json;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.Map;

/**
 * Leaves a release in mid-work. Each document says what its part is, and what is unfinished stays
 * so until there is a file {@code upgraded}. A run named {@code before} ends under the release.
 *
 * <p>Commands go through the release's own console. A client of this checkout would register its
 * newer schemas, and the folder would no longer be what the release wrote.
 */
final class Workload {
  /** Every document in this folder is published. */
  static final Path DOCUMENTS =
      Installation.PROJECT.resolve("integration-tests/src/test/resources/upgrade");

  /** A double would change it. */
  static final String AMOUNT = "12345678901234567890.25";

  private final Installation belfry;
  private final Http console;

  Workload(Installation belfry) {
    this.belfry = belfry;
    this.console = Http.console(belfry, "console.token");
  }

  void begin() {
    Program spareWorker = belfry.start("task-worker", "--queue", "spare");
    startFirstVersion();
    runOutdated();
    belfry.run("publish", DOCUMENTS);
    assertThat(spareWorker.printed("is ready").terminate()).isZero();

    finishSomeRuns();
    holdPipeline();
    fillPool();
    holdBackfill();
    leaveQueued();
    pause();
    // Last, because their delay is running.
    leaveRetries();
  }

  /** The scheduler counts a version's runs in a row only once another has replaced it. */
  private void startFirstVersion() {
    belfry.run(
        "publish",
        belfry.write(
            "edited.yaml",
            """
            dag_id: edited
            tasks:
              first: {shell: "until [ -f upgraded ]; do sleep 0.1; done", retries: 1, retry_delay: 0}
            """));
    trigger("edited", "across");
    awaitTask("edited", "across", "first", TaskState.RUNNING);
  }

  /** The first release took an output for a number. Jinja would repeat its text instead. */
  private void runOutdated() {
    belfry.run(
        "publish",
        belfry.write(
            "outdated.yaml",
            """
            dag_id: outdated
            tasks:
              count: {shell: 'echo n=10 >> "$BELFRY_OUTPUT"'}
              double: {upstream: count, shell: "echo {{ outputs.count.n * 2 }}", retries: 3}
            """));
    trigger("outdated", "before");
    belfry.awaitRun("outdated", "before", RunState.SUCCESS);
  }

  private void finishSomeRuns() {
    trigger("late", "before");
    trigger("undelivered", "before");
    belfry.awaitRun("late", "before", RunState.SUCCESS);
    awaitCallback("undelivered", CallbackOutcome.DEAD);
  }

  private void holdPipeline() {
    Map<String, Object> params = Map.of("amount", Json.read(AMOUNT));
    post("/dags/pipeline/trigger", Map.of("run_id", "before", "params", params));
    belfry.awaitRun("pipeline", "before", RunState.SUCCESS);
    post("/dags/pipeline/trigger", Map.of("run_id", "across", "params", params));
    awaitTask("pipeline", "across", "hold", TaskState.RUNNING);
  }

  private void fillPool() {
    send("PUT", "/pools/db", Map.of("slots", 1));
    trigger("pooled", "holder");
    awaitTask("pooled", "holder", "work", TaskState.RUNNING);
    trigger("pooled", "waiter");
    eventually(() -> assertThat(get("/pools")).contains("\"used\":1", "\"waiting\":1"));
  }

  private void holdBackfill() {
    eventually(() -> assertThat(belfry.events("backfilled", IntervalsSkipped.class)).isNotEmpty());
    post(
        "/dags/backfilled/backfill",
        Map.of("from", "2020-01-01", "to", "2020-01-04", "max_active_runs", 1));
    awaitTask("backfilled", "backfill__2020-01-02T00:00:00Z", "work", TaskState.RUNNING);
    post("/dags/waiting/trigger", Map.of("run_id", "across", "logical_date", "2020-01-04"));
    belfry.awaitRun("waiting", "across", RunState.RUNNING);
  }

  private void leaveQueued() {
    trigger("queued", "across");
    awaitTask("queued", "across", "work", TaskState.QUEUED);
  }

  private void pause() {
    eventually(() -> assertThat(belfry.events("paused", TaskStateChanged.class)).isNotEmpty());
    post("/dags/paused/pause", Map.of());
  }

  private void leaveRetries() {
    trigger("retrying", "across");
    awaitTask("retrying", "across", "flaky", TaskState.UP_FOR_RETRY);
    awaitCallback("retrying", CallbackOutcome.RETRYING);
  }

  private void trigger(String dagId, String runId) {
    post("/dags/" + dagId + "/trigger", Map.of("run_id", runId));
  }

  private String get(String path) {
    return console.get("/api/v1" + path).body();
  }

  private void post(String path, Map<String, Object> body) {
    send("POST", path, body);
  }

  private void send(String method, String path, Map<String, Object> body) {
    HttpResponse<String> answer = console.send(method, "/api/v1" + path, Json.write(body));
    assertThat(answer.statusCode()).as("%s gave %s", path, answer.body()).isEqualTo(200);
  }

  private void awaitTask(String dagId, String runId, String taskId, TaskState state) {
    eventually(
        () ->
            assertThat(belfry.events(dagId, TaskStateChanged.class))
                .filteredOn(
                    task -> task.getRunId().equals(runId) && task.getTaskId().equals(taskId))
                .extracting(TaskStateChanged::getState)
                .endsWith(state));
  }

  private void awaitCallback(String dagId, CallbackOutcome outcome) {
    eventually(
        () ->
            assertThat(belfry.events(dagId, CallbackFinished.class))
                .extracting(CallbackFinished::getOutcome)
                .endsWith(outcome));
  }
}
