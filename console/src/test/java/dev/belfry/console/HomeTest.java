package dev.belfry.console;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.client.CommandClient;
import dev.belfry.client.Wrappers;
import dev.belfry.commands.CommandKind;
import dev.belfry.console.query.FolderReport;
import dev.belfry.protocol.Awaited;
import dev.belfry.protocol.Publication;
import dev.belfry.protocol.RunStatus;
import dev.belfry.protocol.Wait;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.jsoup.nodes.Document;
import org.jsoup.nodes.Element;
import org.junit.jupiter.api.Test;

class HomeTest extends SimulatedSite {
  private static final String NOON = "2026-03-02T12:00:00Z";
  private static final String QUIET = "dags: [{dag_id: d, tasks: {a: {~T}}}]";

  private List<String> counted() throws IOException {
    Document home = open("/");
    for (Element link : home.select(".tile, .counts a")) {
      assertThat(open(link.attr("href")).select("tbody tr"))
          .as(link.text())
          .hasSize(Math.min(50, Integer.parseInt(link.text().replaceAll("\\D", ""))));
    }
    return home.select(".tile:not(.none)").eachText();
  }

  @Test
  void itCountsRunsGroupsThemByDagAndDropsWhatIsDealtWith() throws Exception {
    start(
        NOON,
        """
        dags:
          - {dag_id: noisy, schedule: {every: 20m}, tasks: {a: {~T}}}
          - {dag_id: quiet, tasks: {a: {~T}}}
          - {dag_id: slow, sla: 1m, deadline: 2m, tasks: {a: {~T, sla: 1m}}}
          - {dag_id: gappy, schedule: '@hourly', tasks: {a: {~T}}}
        tasks: [{dag_id: slow, takes: 10m}, {dag_id: gappy, takes: 1s}, {attempt: 1, outcome: failed}]
        steps:
          - {at: 2026-03-02 00:01, trigger: {dag_id: quiet, run_id: r}}
          - {at: 2026-03-02 00:01, trigger: {dag_id: slow, run_id: r}}
          - {at: 2026-03-02 00:30, pause: gappy}
          - {at: 2026-03-02 04:30, resume: gappy}
        """);
    startWorkers();
    assertThat(counted()).containsExactly("37Failed", "1Late", "1Skipped");
    assertThat(open("/").select("#work tbody tr").eachAttr("data-key"))
        .containsExactly("noisy", "quiet", "slow", "gappy");
    tell("noisy", CommandClient.command(CommandKind.DELETE, "noisy"));
    press(open("/do/clear?dag=quiet&run=r"), "Confirm");
    press(open("/do/mark-failed?dag=slow&run=r"), "Confirm");
    press(
        press(
            open("/do/backfill?dag=gappy"),
            "Preview",
            "from",
            "2026-03-02 01:00",
            "to",
            "2026-03-02 02:00"),
        "Confirm");
    pass(Duration.ofMinutes(1));
    assertThat(counted()).containsExactly("1Skipped");
    assertThat(text(open("/"), "#work")).contains("skipped 3 slots", "1 still without a run");
    press(
        press(
            open("/do/backfill?dag=gappy"),
            "Preview",
            "from",
            "2026-03-02 03:00",
            "to",
            "2026-03-02 03:00"),
        "Confirm");
    pass(Duration.ofMinutes(1));
    startWorkers();
    assertThat(text(open("/"), "h1")).isEqualTo("Nothing needs attention");
  }

  @Test
  void aCancelledRunWhoseTeardownFailedNeedsAttention() throws Exception {
    start(
        NOON,
        """
        dags: [{dag_id: d, tasks: {up: {~T}, work: {~T, upstream: up}, down: {~T, upstream: work, teardown_of: up}}}]
        tasks: [{task_id: work, takes: 5h}, {task_id: down, outcome: failed}]
        steps: [{at: 2026-03-02 01:00, trigger: {dag_id: d, run_id: r}}, {at: 2026-03-02 02:00, cancel: {dag_id: d, run_id: r}}]
        """);
    assertThat(text(open("/"), "#work")).contains("its teardown down failed");
  }

  @Test
  void everyMissingRoleNeedsAttention() throws Exception {
    start(NOON, QUIET);
    startWorkers();
    model.schedulers = 0;
    assertThat(text(open("/"), "h1, [role=alert]"))
        .contains("Needs attention", "No scheduler is running");
    model.schedulers = null;
    assertThat(text(open("/dags/d"), "[role=alert]")).contains("Kafka does not answer");
    model.schedulers = 1;
    var wait =
        new Wait(
            "a",
            "no worker has ever served the queue gpu",
            null,
            false,
            new Awaited(null, null, null, null, "gpu", 0L));
    model.take(
        List.of(
            Wrappers.status(
                "d",
                "run/r",
                RunStatus.newBuilder()
                    .setRunId("r")
                    .setLogicalDate(model.now)
                    .setWaits(List.of(wait))
                    .build())));
    assertThat(text(open("/"), "h1, [role=alert]"))
        .isEqualTo("Needs attention No task worker serves the queue gpu, which holds up 1 run.");
    assertThat(text(open("/workers"), "#queues [data-key=gpu]")).isEqualTo("gpu 1 ✕ none 0 0");
    pass(Duration.ofMinutes(1));
    assertThat(text(open("/"), "[role=alert]"))
        .contains("No task worker is running", "No callback worker is running");
    assertThat(text(open("/workers"), "[data-key=TASKS]"))
        .contains("silent")
        .doesNotContain("3 of 4");
  }

  @Test
  void eachBrokenFileCountsOnceWithItsOwnReasonUntilItIsMended() throws Exception {
    start(NOON, QUIET);
    publish("d", "{dag_id: d, tasks: 7}", null);
    publish("fresh", "{dag_id: fresh, tasks: 7}", null);
    assertThat(text(open("/dags"), "[data-key=d]")).contains("last edit rejected", "UTC");
    assertThat(counted()).containsExactly("2Rejected");
    model.folder =
        new FolderReport(
            List.of(
                new FolderReport.BrokenFile("d", "d.yaml:1:1: days.csv is missing"),
                new FolderReport.BrokenFile(null, "x.yaml:1:1: no YAML"),
                new FolderReport.BrokenFile(null, "y.yaml:1:1: no YAML")),
            Set.of("d"),
            Set.of("d", "fresh"),
            model.now);
    assertThat(counted()).containsExactly("3Rejected");
    assertThat(text(open("/"), "#rejected")).contains("days.csv", "x.yaml", "y.yaml");
    model.folder = new FolderReport(List.of(), Set.of("d"), Set.of(), model.now.plusSeconds(1));
    publish("d", "{dag_id: d, tasks: {a: {shell: work}}}", null);
    assertThat(counted()).isEmpty();
  }

  @Test
  void aDocumentOfAnotherSourceCountsUntilTheDagChangesHands() throws Exception {
    start(NOON, QUIET);
    publish("d", "{dag_id: d, tasks: {a: {noop: true}}}", "one");
    publish("d", "{dag_id: d, tasks: {b: {noop: true}}}", "two");
    assertThat(text(open("/"), "#rejected")).contains("belongs to the source one");
    assertThat(text(open("/dags"), "[data-key=d]")).doesNotContain("rejected");
    tell("d", new Publication("{dag_id: d, tasks: {b: {noop: true}}}", null, null, "two", true));
    assertThat(counted()).isEmpty();
  }

  @Test
  void aDagWhoseFileHasGoneCountsUntilItIsDeleted() throws Exception {
    start(NOON, QUIET);
    publish("d", "{dag_id: d, tasks: {a: {noop: true}}}", "folder");
    assertThat(counted()).isEmpty();
    model.folder = new FolderReport(List.of(), Set.of(), Set.of(), model.now);
    assertThat(text(open("/"), "#rejected")).contains("no file in the folder defines it");
    press(follow(open("/dags/d"), "Delete…"), "Confirm");
    assertThat(counted()).isEmpty();
  }
}
