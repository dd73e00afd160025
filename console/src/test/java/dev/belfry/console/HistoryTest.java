package dev.belfry.console;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.client.CommandClient;
import dev.belfry.commands.CommandKind;
import dev.belfry.events.DagRunStateChanged;
import dev.belfry.protocol.DagDefinition;
import dev.belfry.protocol.InForce;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jsoup.nodes.Document;
import org.junit.jupiter.api.Test;

class HistoryTest extends SimulatedSite {
  private static final String NOON = "2026-03-02T12:00:00Z";

  @Test
  void theGridDrawsEachRunWithItsOwnTasks() throws Exception {
    start(
        NOON,
        """
        dags: [{dag_id: d, tasks: {a: {~T}, old: {~T}}}]
        tasks: [{task_id: old, outcome: failed}]
        steps:
          - {at: 2026-03-02 01:00, trigger: {dag_id: d, run_id: r1}}
          - {at: 2026-03-02 02:00, publish: {dag_id: d, tasks: {a: {~T}, new: {~T}}}}
          - {at: 2026-03-02 03:00, trigger: {dag_id: d, run_id: r2}}
        """);
    Document grid = open("/dags/d");
    assertThat(grid.select("tbody [data-key=r1] a").eachAttr("title"))
        .containsExactly("a: success", "old: failed");
    assertThat(grid.select("tbody [data-key=r2] a").eachAttr("title"))
        .containsExactly("a: success", "new: success");
    for (String cell : grid.select(".grid a").eachAttr("href")) {
      assertThat(open(cell).select("#failure")).isEmpty();
    }
    assertThat(text(open("/do/clear?dag=d&run=r1&task=old"), "#preview"))
        .contains("to version 2, which has no task 'old'");
    Document change = follow(open("/dags/d/runs/r2"), "2");
    assertThat(text(change, ".diff .removed")).contains("old");
    assertThat(text(change, ".diff .added")).contains("new");
    assertThat(text(follow(open("/dags/d/runs/r1"), "1"), ".split"))
        .contains("This is the first version");
  }

  @Test
  void aRunThatMovesToANewVersionWhileItRunsIsDrawnWithThatAndKeepsWhatRanBefore()
      throws Exception {
    start(
        NOON,
        """
        dags: [{dag_id: d, tasks: {old: {~T}, slow: {~T}}}]
        tasks: [{task_id: slow, takes: 1d}]
        steps:
          - {at: 2026-03-02 01:00, trigger: {dag_id: d, run_id: r}}
          - {at: 2026-03-02 02:00, publish: {dag_id: d, tasks: {slow: {~T}, new: {~T, upstream: slow}}}}
          - {at: 2026-03-02 03:00, clear: {dag_id: d, run_id: r, tasks: [slow]}}
        """);
    Document run = open("/dags/d/runs/r");
    assertThat(run.select("#tasks tbody tr").eachAttr("data-key")).containsExactly("slow", "new");
    assertThat(text(follow(run, "old"), "#task")).contains("not in version 2");
    assertThat(text(open("/dags/d/runs/r/tasks/slow?attempt=1"), "#took"))
        .isEqualTo("2h until an operator stopped it");
  }

  @Test
  void clearsAndMarksAreShownAsSuchAndSpoilNoDuration() throws Exception {
    start(
        NOON,
        """
        dags: [{dag_id: d, tasks: {a: {~T}, b: {~T, upstream: a}}}]
        tasks: [{run_id: marked, task_id: b, takes: 5m, outcome: failed}, {task_id: a, takes: 20m}, {takes: 10m}]
        steps:
          - {at: 2026-03-02 01:00, trigger: {dag_id: d, run_id: cleared}}
          - {at: 2026-03-02 02:00, trigger: {dag_id: d, run_id: marked}}
          - {at: 2026-03-02 08:00, clear: {dag_id: d, run_id: cleared, tasks: [b]}}
          - {at: 2026-03-02 09:00, mark: {dag_id: d, run_id: marked, task_id: b, state: success}}
        """);
    Document cleared = open("/dags/d/runs/cleared");
    assertThat(text(cleared, "#took")).isEqualTo("40m in 2 executions");
    assertThat(cleared.select("[data-key=a] .gantt rect")).hasSize(1);
    assertThat(cleared.select("[data-key=b] .gantt rect").eachAttr("x"))
        .containsExactly("48.08%", "72.12%");
    assertThat(cleared.select(".tick").eachText())
        .containsExactly("0s", "10m", "20m", "30m", "40m");
    assertThat(text(cleared, "#repairs")).contains("08:00:00 1 task was cleared: b");
    Document marked = open("/dags/d/runs/marked");
    assertThat(text(marked, "#took")).isEqualTo("25m");
    assertThat(text(marked, "#tasks tbody [data-key=b]")).contains("success marked");
    assertThat(text(marked, "[data-key=b] .took")).isEqualTo("5m");
    assertThat(marked.select("[data-key=b] .gantt rect.failed")).hasSize(1);
    assertThat(text(open("/dags/d/durations"), ".label")).isEqualTo("mean 30m");
    assertThat(
            text(open("/events?dag=d&state=success&type=TaskStateChanged"), "tr:first-child .wide"))
        .isEqualTo("✓ task b was marked success: by an operator");
  }

  @Test
  void aRunThatIsMadeAnewShowsNoneOfTheOldRunsStates() throws Exception {
    start(
        "2026-05-01T00:10:00Z",
        """
        dags: [{dag_id: d, schedule: '0 0 3 3 *', tasks: {a: {~T}, b: {~T, upstream: a}}}]
        tasks: [{takes: 1h}]
        steps: [{at: 2026-05-01, backfill: {dag_id: d, from: 2026-03-03, to: 2026-03-03, reprocess: all}}]
        """);
    assertThat(open("/dags/d").select("tbody a").eachAttr("title"))
        .containsExactly("a: running", "b: pending");
  }

  @Test
  void eachAttemptHasItsOwnFactsAndCanBeReached() throws Exception {
    start(
        NOON,
        """
        dags: [{dag_id: d, tasks: {a: {~T, retries: 30, retry_delay: 1m}}}]
        tasks: [{attempt: 2, takes: 7m, outcome: failed, outputs: {k: second}}, {attempt: 30, takes: 3m, outputs: {k: last}}, {outcome: failed}]
        steps: [{at: 2026-03-02 01:00, trigger: {dag_id: d, run_id: r}}]
        """);
    Document last = open("/dags/d/runs/r/tasks/a");
    assertThat(text(last, ".facts")).contains("Attempt 30", "3m", "last");
    assertThat(last.select("#attempts input[name=attempt]")).hasSize(1);
    assertThat(text(follow(follow(last, "↻ attempt 1"), "↻ attempt 2"), ".facts"))
        .contains("Attempt 2", "01:01:01", "7m", "second")
        .doesNotContain("last");
  }

  @Test
  void everyKindOfMissIsMarkedAndEachRunHasItsOwnSla() throws Exception {
    start(
        NOON,
        """
        dags: [{dag_id: d, sla: 2h, deadline: 5m, tasks: {a: {~T}}}]
        tasks: [{takes: 10m}]
        steps:
          - {at: 2026-03-02 01:00, trigger: {dag_id: d, run_id: r1}}
          - {at: 2026-03-02 02:00, publish: {dag_id: d, sla: 30m, tasks: {a: {~T, sla: 4m}}}}
          - {at: 2026-03-02 03:00, trigger: {dag_id: d, run_id: r2}}
        """);
    assertThat(open("/runs").select(".badge.late").eachAttr("title"))
        .containsExactly("missed a task's limit", "missed its deadline");
    Document run = open("/dags/d/runs/r2");
    assertThat(run.select(".graph [data-key=a] .late")).hasSize(1);
    assertThat(run.select("[data-key=a] .gantt .miss")).hasSize(1);
    assertThat(text(open("/dags/d/runs/r1"), ".facts"))
        .contains("Its SLA 2026-03-02 03:00:00", "Its deadline 2026-03-02 01:05:00");
    assertThat(open("/dags/d/durations").select(".label").eachText())
        .containsExactly("SLA 2h ↑", "SLA 30m", "mean 10m");
  }

  @Test
  void theCalendarKnowsAnInterimsHolidaysAndWhichSkippedDaysWereFilled() throws Exception {
    start(
        "2026-03-10T12:00:00Z",
        """
        dags:
          - dag_id: d
            schedule: {cron: '0 6,18 * * *', holidays: {dates: [2026-03-17, 2026-03-25]}, interim: [{from: 2026-03-15, to: 2026-03-20, schedule: {cron: '0 7 * * *', holidays: {dates: [2026-03-18]}}}]}
            tasks: {a: {~T}}
        steps:
          - {at: 2026-03-03, pause: d}
          - {at: 2026-03-07 07:00, resume: d}
          - {at: 2026-03-08, backfill: {dag_id: d, from: 2026-03-03, to: 2026-03-05 12:00}}
        """);
    Document calendar = open("/dags/d/calendar");
    assertThat(calendar.select(".day.holiday").eachAttr("data-date"))
        .containsExactly("2026-03-18", "2026-03-25");
    assertThat(calendar.select(".day:has(.skipped)").eachAttr("data-date"))
        .containsExactly("2026-03-05", "2026-03-06");
    assertThat(calendar.text()).contains("Next slot is due", "Next logical dates");
    for (CommandKind kind : List.of(CommandKind.PAUSE, CommandKind.DELETE)) {
      tell("d", CommandClient.command(kind, "d"));
      Document stopped = open("/dags/d/calendar");
      assertThat(stopped.text()).doesNotContain("Next slot is due", "Next logical dates");
      assertThat(stopped.select(".day .dot")).isEmpty();
      tell("d", CommandClient.command(CommandKind.RESUME, "d"));
    }
  }

  @Test
  void slotsThatAWrongClockUsedUpAreNotCountedDownTo() throws Exception {
    start(NOON, "dags: [{dag_id: d, schedule: '@daily', tasks: {a: {~T}}}]");
    model.take(
        List.of(
            new DagDefinition(
                "d",
                0,
                new InForce(1, false, "team", Instant.parse("2026-03-05T00:00:00Z")),
                null)));
    assertThat(text(open("/dags/d"), ".facts")).contains("due 2026-03-06", "Source team");
  }

  @Test
  void aTaskOfAnEndedRunIsNeverShownAsPendingAndOldRowsAreSwept() throws Exception {
    start(
        NOON,
        "dags: [{dag_id: d, sla: 1ms, tasks: {a: {~T, sla: 1ms}}}]\nsteps: [{at: 2026-03-02 01:00, trigger: {dag_id: d, run_id: r}}]");
    model.take(
        engine.all(DagRunStateChanged.class).stream()
            .map(
                run ->
                    DagRunStateChanged.newBuilder(run)
                        .setRunId("bare")
                        .setSequence(100 + run.getSequence())
                        .build())
            .toList());
    assertThat(text(open("/dags/d/runs/bare"), "#tasks tbody")).contains("unknown");
    model.sweep(Duration.ofHours(1));
    for (String table :
        List.of(
            "runs",
            "tasks",
            "attempts",
            "executions",
            "late",
            "task_misses",
            "events",
            "event_packs")) {
      assertThat(model.database.count("select 1 from " + table)).as(table).isZero();
    }
  }
}
