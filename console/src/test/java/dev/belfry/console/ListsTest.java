package dev.belfry.console;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.client.CommandClient;
import dev.belfry.commands.CommandKind;
import dev.belfry.console.query.DagChoice;
import dev.belfry.console.query.Page;
import dev.belfry.console.query.RunQueries;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jsoup.Connection;
import org.jsoup.nodes.Document;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ListsTest extends SimulatedSite {
  private static final String NOON = "2026-03-02T12:00:00Z";
  private static final String BUSY =
      """
      dags:
        - {dag_id: sales_eu, schedule: {every: 10m}, tasks: {a: {~T}}}
        - {dag_id: sales_us, timezone: America/New_York, schedule: '@hourly', tasks: {a: {~T}}}
        - {dag_id: stock, schedule: '@hourly', tasks: {a: {~T}}}
      tasks: [{dag_id: stock, outcome: failed}]
      """;

  private static List<String> keys(Document page) {
    return page.select("tbody tr").eachAttr("data-key");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "/events",
        "/runs",
        "/events?dag=sales",
        "/events?dag=sales_eu",
        "/runs?dag=sales_eu"
      })
  void aListRepeatsNoRowWhileMoreArriveAndPreviousLeadsBack(String path) throws Exception {
    start("2026-03-02T12:05:00Z", BUSY);
    Document first = open(path);
    pass(Duration.ofHours(1));
    Document second = follow(first, "Next");
    assertThat(keys(second)).isNotEmpty().doesNotContainAnyElementsOf(keys(first));
    assertThat(keys(follow(second, "Previous"))).isEqualTo(keys(first));
  }

  @Test
  void previousFromAPageThatHasEmptiedLeavesNoRowOut() throws Exception {
    start(NOON, BUSY);
    Document first = open("/dags?limit=2");
    tell("stock", CommandClient.command(CommandKind.DELETE, "stock"));
    assertThat(keys(follow(follow(open("/dags?limit=1"), "Next"), "Previous")))
        .containsExactly("sales_eu");
    Document emptied = follow(first, "Next");
    assertThat(
            keys(
                open(
                    emptied
                        .expectFirst("[data-key=previous]")
                        .attr("href")
                        .replace("limit=2", "limit=1"))))
        .containsExactly("sales_us");
  }

  @Test
  void filtersTakePartOfAnIdAStateAndDatesInTheDagsZone() throws Exception {
    start("2026-03-02T12:05:00Z", BUSY);
    assertThat(text(open("/runs?dag=SALES"), ".pager p")).isEqualTo("86 runs");
    assertThat(text(open("/runs?dag=_us&to=2026-03-01"), "h1, .pager p"))
        .isEqualTo("Runs of sales_us 5 runs");
    assertThat(text(open("/runs?dag=%25"), ".empty")).startsWith("No run matches");
    assertThat(text(open("/events?state=failed"), ".pager p")).isEqualTo("26 events");
    assertThat(text(open("/events?state=failed&type=DagRunStateChanged&dag=s"), ".pager p"))
        .isEqualTo("13 events");
    assertThat(text(open("/events?state=failed&type=SlaMissed"), ".empty"))
        .startsWith("No event matches");
    Document wrong = open("/runs?dag=stock&from=yesteryear");
    assertThat(text(wrong, "[role=alert]")).contains("yesteryear");
    assertThat(wrong.select("input[name=dag]").val()).isEqualTo("stock");
  }

  @Test
  void everyListRefusesARangeThatEndsBeforeItBeginsAndTakesOneOfASingleDay() throws Exception {
    start(NOON, BUSY);
    String runs = "/runs?from=2026-03-02&to=";
    String events = "/events?since=2026-03-02&until=";
    for (String list : List.of(runs, events)) {
      Document refused = open(list + "2026-03-01");
      assertThat(refused.connection().response().statusCode()).isEqualTo(400);
      assertThat(text(refused, "[role=alert]")).contains("ends before it begins");
      assertThat(keys(open(list + "2026-03-02"))).isNotEmpty();
    }
    for (String list :
        List.of(runs, events, "/dags/stock" + runs, "/dags/stock/skipped?from=2026-03-02&to=")) {
      assertThat(api(Connection.Method.GET, list + "2026-03-01", ""))
          .containsEntry("message", "the range ends before it begins");
      assertThat(api(Connection.Method.GET, list + "2026-03-02", "")).containsKey("items");
    }
  }

  @Test
  void theGridReachesEveryRunOfOneLogicalDateAndStopsAtTheOldest() throws Exception {
    start(
        NOON,
        "dags: [{dag_id: d, tasks: {a: {~T}}}]\nsteps:\n"
            + IntStream.range(0, 60)
                .mapToObj(
                    "  - {at: 2026-03-02 01:00, trigger: {dag_id: d, run_id: r%d, logical_date: 2026-03-01}}\n"
                        ::formatted)
                .collect(joining()));
    Document newest = open("/dags/d");
    Document oldest = follow(newest, "Older");
    assertThat(
            Stream.of(newest, oldest)
                .flatMap(page -> page.select("thead th[data-key]").eachAttr("data-key").stream()))
        .hasSize(60)
        .doesNotHaveDuplicates();
    assertThat(text(oldest, ".button")).doesNotContain("Older");
  }

  @Test
  void theApiPagesByOffsetAndByCursorAndRefusesAForeignOne() throws Exception {
    start(NOON, BUSY);
    for (String list : List.of("/dags?limit=2", "/dags/stock/slots?limit=2", "/events?limit=2")) {
      Map<String, Object> first = api(Connection.Method.GET, list, "");
      assertThat(
              api(Connection.Method.GET, list + "&cursor=" + first.get("next_cursor"), "")
                  .get("items"))
          .isEqualTo(
              api(Connection.Method.GET, list + "&offset=" + first.get("next_offset"), "")
                  .get("items"));
    }
    for (Object cursor :
        List.of("x", "W10", api(Connection.Method.GET, "/dags?limit=1", "").get("next_cursor"))) {
      assertThat(api(Connection.Method.GET, "/events?cursor=" + cursor, "").get("message"))
          .asString()
          .contains("no cursor of this list");
    }
  }

  @Test
  void whyLeadsAlongAChainToTheTaskThatFailedInTheDagsZone() throws Exception {
    start(
        NOON,
        """
        dags:
          - {dag_id: raw, schedule: '@hourly', tasks: {fetch: {~T}, tidy: {~T, upstream: fetch}}}
          - {dag_id: mid, schedule: '@hourly', tasks: {a: {~T, wait_for: raw}, b: {~T, upstream: a}}}
          - {dag_id: top, schedule: '@hourly', tasks: {z: {~T, wait_for: {dag: mid, task: b}}}}
          - {dag_id: tokyo, timezone: Asia/Tokyo, tasks: {a: {~T, retries: 1, retry_delay: 5h}}}
        tasks: [{task_id: fetch, logical_date: 2026-03-02 11:00, outcome: failed}, {dag_id: tokyo, outcome: failed}]
        steps: [{at: 2026-03-02 11:00, trigger: {dag_id: tokyo, run_id: r}}]
        """);
    String slot =
        model
            .queries
            .runs()
            .search(
                new RunQueries.Filter(
                    DagChoice.exactly("top"), null, null, Instant.parse("2026-03-02T11:00:00Z")),
                Page.Request.first(1))
            .items()
            .get(0)
            .runId();
    Document run = open("/dags/top/runs/" + slot);
    assertThat(run.select("#why a").eachAttr("href"))
        .containsExactly(
            "/dags/top/runs/" + slot + "/tasks/z",
            "/dags/mid/runs/" + slot + "/tasks/b",
            "/dags/raw/runs/" + slot + "/tasks/fetch");
    assertThat(text(run, "#why .root")).contains("it is failed");
    assertThat(text(open("/dags/tokyo/runs/r"), "#why")).contains("due at 2026-03-03 01:00:01 JST");
  }

  @Test
  void whyNamesAPoolsHolderAndCountsTheTasksThatItLeavesOut() throws Exception {
    start(
        NOON,
        """
        dags:
          - {dag_id: hog, tasks: {h: {~T, pool: db}}}
          - {dag_id: wide, max_active_runs: 1, tasks: {%s}}
        tasks: [{takes: 1d}]
        steps:
          - {at: 2026-03-02, pool: {name: db, slots: 1}}
          - {at: 2026-03-02 01:00, trigger: {dag_id: hog, run_id: r}}
          - {at: 2026-03-02 02:00, trigger: {dag_id: wide, run_id: first}}
          - {at: 2026-03-02 03:00, trigger: {dag_id: wide, run_id: second}}
        """
            .formatted(
                IntStream.range(0, 70)
                    .mapToObj("t%d: {~T, pool: db}"::formatted)
                    .collect(joining(", "))));
    assertThat(text(open("/dags/wide/runs/first"), "#why"))
        .contains("Held by hog / r / h", "20 more tasks have not ended");
    assertThat(text(open("/dags/wide/runs/second"), "#why"))
        .contains("Root cause: first / t0", "Held by hog / r / h");
    assertThat(text(open("/workers"), "#pools")).contains("hog / r / h");
  }
}
