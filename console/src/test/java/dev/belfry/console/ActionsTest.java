package dev.belfry.console;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.events.Callback;
import dev.belfry.events.DagRunStateChanged;
import dev.belfry.events.TaskState;
import dev.belfry.events.TaskStateChanged;
import dev.belfry.protocol.Delivery;
import dev.belfry.protocol.DeliveryOutcome;
import dev.belfry.protocol.DeliveryReport;
import dev.belfry.schemas.BelfryException;
import dev.belfry.schemas.Json;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jsoup.Connection;
import org.jsoup.nodes.Document;
import org.junit.jupiter.api.Test;

class ActionsTest extends SimulatedSite {
  private static final String NOON = "2026-03-02T12:00:00Z";
  private static final String ETL =
      """
      dags:
        - {dag_id: etl, timezone: Asia/Tokyo, schedule: '@daily', params: {word: usual, sql: "\\nselect 1\\nfrom t", tiny: 0.0000001}, tasks: {load: {~T}, pay: {~T, upstream: load}}}
      tasks: [{run_id: bad, task_id: load, attempt: 1, outcome: failed}, {takes: 1m}]
      steps:
        - {at: 2026-03-02 01:00, trigger: {dag_id: etl, run_id: bad}}
        - {at: 2026-03-02 02:00, trigger: {dag_id: etl, run_id: good}}
        - {at: 2026-03-02 02:00, pool: {name: db, slots: 1}}
      """;

  private List<DagRunStateChanged> created() {
    return engine.all(DagRunStateChanged.class).stream()
        .filter(
            run ->
                run.getPreviousState() == null
                    && !run.getOccurredAt().isBefore(Instant.parse(NOON)))
        .toList();
  }

  private List<String> started(String task) {
    return engine.all(TaskStateChanged.class).stream()
        .filter(event -> event.getTaskId().equals(task) && event.getState() == TaskState.RUNNING)
        .map(TaskStateChanged::getRunId)
        .toList();
  }

  private void die(String dagId, String id, String event) {
    var callback =
        new Callback("on_failure_callback", 0, "{}", "{}", "default", 0, 0L, 1.0, 0L, 1000L);
    tell(
        dagId,
        new DeliveryReport(
            dagId,
            new Delivery(id, event, callback, 1, List.of()),
            DeliveryOutcome.FAILED,
            "down",
            0L,
            true));
  }

  @Test
  void aFieldThatIsCorrectedAfterThePreviewGetsANewPreviewAndIsWhatRuns() throws Exception {
    start(NOON, ETL);
    Document preview = press(open("/do/trigger?dag=etl"), "Preview", "param.word", "wrong");
    assertThat(text(preview, "#preview"))
        .contains("Confirming would trigger etl now", "params.word = \"wrong\"");
    Document again = press(preview, "Confirm", "param.word", "right");
    assertThat(created()).isEmpty();
    assertThat(text(again, "#notice")).contains("nothing was done");
    assertThat(text(again, "#preview")).contains("params.word = \"right\"");
    assertThat(text(press(again, "Confirm"), "#notice")).startsWith("Done: triggered etl");
    assertThat(created())
        .singleElement()
        .satisfies(run -> assertThat(run.getParams()).contains("right"));
  }

  @Test
  void backReloadAndADoubleClickMakeOneRun() throws Exception {
    start(NOON, ETL);
    Document form = open("/do/trigger?dag=etl");
    Document preview = press(form, "Preview");
    String run = press(preview, "Confirm").location();
    pass(Duration.ofSeconds(1));
    assertThat(press(preview, "Confirm").location()).isEqualTo(run);
    for (Document reloaded :
        List.of(open(preview.location()), press(open(form.location()), "Preview"))) {
      assertThat(text(reloaded, "#preview")).contains("done already").doesNotContain("Confirm");
    }
    assertThat(created()).hasSize(1);
    press(press(follow(open(preview.location()), "Start anew"), "Preview"), "Confirm");
    assertThat(created()).hasSize(2);
  }

  @Test
  void aClearThatSomeoneElseHasDoneMeanwhileRunsNoPaymentAgain() throws Exception {
    start(NOON, ETL);
    Document first = open("/do/clear?dag=etl&run=bad");
    Document second = open("/do/clear?dag=etl&run=bad");
    press(first, "Confirm");
    pass(Duration.ofHours(1));
    assertThat(text(press(second, "Confirm"), "#notice, #standing"))
        .contains("nothing was done", "success");
    pass(Duration.ofHours(1));
    assertThat(started("pay")).containsExactly("good", "bad");
  }

  @Test
  void aConfirmationWithoutAPreviewOnlyPreviews() throws Exception {
    start(NOON, ETL);
    Document preview = open("/do/clear?dag=etl&run=good");
    preview.select("input[name^=plan]").remove();
    assertThat(text(press(preview, "Confirm"), "#preview")).contains("Nothing has changed yet");
    assertThat(model.queries.runs().get("etl", "good").repaired()).isFalse();
  }

  @Test
  void aButtonThatChangedNothingSaysSoOnce() throws Exception {
    start(NOON, ETL);
    Document list = open("/dags");
    assertThat(text(press(list, "Pause"), "#notice")).isEqualTo("Done: paused etl.");
    assertThat(text(press(list, "Pause"), "#notice"))
        .isEqualTo("Nothing changed: etl is already paused.");
    assertThat(open("/dags").select("#notice")).isEmpty();
  }

  @Test
  void theApiTellsADryRunFromTheCommandAndHoldsToItsPlan() throws Exception {
    start(NOON, ETL);
    Map<String, Object> dry =
        api(Connection.Method.POST, "/dags/etl/runs/bad/clear", "{\"dry_run\": true}");
    assertThat(dry)
        .containsEntry("dry_run", true)
        .containsEntry("message", "would clear 2 tasks of bad, to run on version 1");
    String confirm = Json.write(Map.of("plan", dry.get("plan")));
    assertThat(api(Connection.Method.POST, "/dags/etl/runs/bad/clear", confirm))
        .containsEntry("dry_run", false)
        .containsEntry("verdict", "applied");
    pass(Duration.ofHours(1));
    assertThat(api(Connection.Method.POST, "/dags/etl/runs/bad/clear", confirm))
        .containsEntry("verdict", "refused");
  }

  @Test
  void paramsKeepTheirLinesTheirEmptinessAndAnyLength() throws Exception {
    start(NOON, ETL);
    Document form = open("/do/trigger?dag=etl");
    assertThat(text(form, "[name=param.tiny]")).isEqualTo("0.0000001");
    press(press(form, "Preview", "param.word", ""), "Confirm");
    press(press(form, "Preview", "param.word", "one\r\ntwo" + " é".repeat(5000)), "Confirm");
    assertThat(created())
        .extracting(run -> Json.readObject(run.getParams()).get("word"))
        .containsExactly("", "one\ntwo" + " é".repeat(5000));
    assertThat(created())
        .allMatch(run -> Json.readObject(run.getParams()).get("sql").equals("\nselect 1\nfrom t"));
  }

  @Test
  void aBackfillIsPreviewedInItsZoneAndCancelledAlone() throws Exception {
    start(NOON, ETL);
    for (String month : List.of("2026-01", "2026-02")) {
      Document preview =
          press(
              open("/do/backfill?dag=etl"), "Preview", "from", month + "-01", "to", month + "-20");
      assertThat(text(preview, "#preview li")).startsWith("run " + month + "-01 00:00:00 JST");
      press(preview, "Confirm");
    }
    Document cancel = follow(open("/dags/etl"), "Cancel…");
    assertThat(text(cancel, "h1")).contains("from 2026-01-01");
    assertThat(text(press(cancel, "Confirm"), ".note.running"))
        .contains("2026-02-01")
        .doesNotContain("2026-01-01");
  }

  @Test
  void aWrongNumberOrASilentSchedulerLeavesTheFormAsItWasFilledIn() throws Exception {
    start(NOON, ETL);
    Document wrong =
        press(
            open("/do/backfill?dag=etl"),
            "Preview",
            "from",
            "2026-01-01",
            "to",
            "2026-01-02",
            "max_active_runs",
            "two");
    assertThat(text(wrong, "[role=alert]")).startsWith("Runs at once: ");
    outage = new BelfryException("no scheduler answered");
    Document silent = press(wrong, "Preview", "max_active_runs", "2");
    assertThat(text(silent, "[role=alert]")).isEqualTo("no scheduler answered");
    assertThat(silent.select("input[name=from]").val()).isEqualTo("2026-01-01");
    outage = null;
    Document pool = press(open("/workers"), "Resize", "slots", "-1");
    assertThat(text(pool, "[role=alert]")).startsWith("Slots: ");
    assertThat(text(press(press(pool, "Preview", "slots", "3"), "Confirm"), "#notice"))
        .isEqualTo("Done: the pool db has 3 slots.");
  }

  @Test
  void aRangeIsClearedFromTheListAndWhatSucceededIsLeftUnlessAsked() throws Exception {
    start(NOON, ETL);
    Document form = follow(open("/runs?dag=et&from=2026-03-02&to=2026-03-02"), "Clear runs…");
    assertThat(text(press(form, "Preview", "runs", "all of them"), "#preview"))
        .contains("4 tasks of 2 runs");
    assertThat(text(press(form, "Preview", "only", "pay"), "[role=alert]"))
        .contains("also in those that succeeded");
    press(press(form, "Preview"), "Confirm");
    pass(Duration.ofHours(1));
    assertThat(started("pay")).containsExactly("good", "bad");
  }

  @Test
  void deadLettersNameTheirTaskAndGoOneByOneOrAllAsPreviewed() throws Exception {
    start(NOON, ETL);
    publish("other", "{dag_id: other, tasks: {a: {noop: true}}}", null);
    for (String id : List.of("one", "two", "three")) {
      die("etl", id, "{\"run_id\": \"bad\", \"task_id\": \"load\"}");
    }
    die("other", "four", "{\"type\": \"IntervalsSkipped\"}");
    Document list = open("/dead-letters");
    assertThat(text(list, "[data-key=one] th")).isEqualTo("etl bad / load");
    assertThat(text(press(list.expectFirst("[data-key=one]"), "Retry"), "#notice"))
        .isEqualTo("Done: sent 1 dead letter of etl again: on_failure_callback of bad / load.");
    press(follow(list.expectFirst("[data-key=two]"), "Discard…"), "Confirm");
    Document all = follow(open("/dead-letters"), "Retry all…");
    die("other", "five", "{\"type\": \"IntervalsSkipped\"}");
    press(open("/dead-letters").expectFirst("[data-key=four]"), "Retry");
    assertThat(text(press(all, "Confirm"), "#notice"))
        .isEqualTo("Done: retried 1 dead letter; 1 had been dealt with since the preview.");
    assertThat(engine.all(Delivery.class))
        .extracting(Delivery::getCallbackId)
        .containsExactly("one", "four", "three");
    assertThat(text(press(follow(open("/dead-letters"), "Discard all…"), "Confirm"), "body"))
        .contains("discarded 1 dead letter", "No dead letters");
  }

  @Test
  void anIdKeepsItsCaseInAMessage() throws Exception {
    start(NOON, ETL);
    assertThat(text(open("/do/clear?dag=etl&run=none"), "#preview"))
        .contains("etl has no run none");
    assertThat(text(open("/do/cancel?dag=etl&run=good"), "#preview"))
        .contains("good has already ended");
  }
}
