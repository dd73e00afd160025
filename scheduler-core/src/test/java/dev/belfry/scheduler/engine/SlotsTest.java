package dev.belfry.scheduler.engine;

import static dev.belfry.scheduler.Simulated.holds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.events.IntervalsSkipped;
import dev.belfry.events.TimeRange;
import dev.belfry.scheduler.Simulated;
import java.time.Instant;
import org.junit.jupiter.api.Test;

class SlotsTest {
  @Test
  void aSlotDueAtTheInstantOfPublicationRunsAndNoneRunsAfterTheEndDate() {
    holds(
        """
        from: 2026-03-02 06:00
        until: 2026-03-09
        dags: {dag_id: d, schedule: "0 6 * * *", end_date: 2026-03-03, tasks: {a: {~T}}}
        expect:
          - {where: {type: DagRunStateChanged, state: queued}, are: [{logical_date: 2026-03-02 06:00}, {logical_date: 2026-03-03 06:00}]}
        """);
  }

  @Test
  void slotsThatALongRunHeldBackAreSkippedJustBeforeTheNewestRuns() {
    Simulated simulated =
        holds(
            """
        from: 2026-03-02 00:30
        until: 2026-03-02 04:45
        dags: {dag_id: d, schedule: "@hourly", max_active_runs: 1, on_skipped_intervals_callback: {~T}, tasks: {a: {~T}}}
        tasks: {logical_date: 2026-03-02 01:00, takes: 3h30m}
        expect:
          - where: {type: IntervalsSkipped}
            are: {skipped_count: 2, cause: max_active_runs, sequence: 8, callbacks: {name: on_skipped_intervals_callback}}
          - {where: {sequence: 9}, are: {type: DagRunStateChanged, state: queued, logical_date: 2026-03-02 04:00}}
        """);
    assertThat(simulated.all(IntervalsSkipped.class).get(0).getSkippedRange())
        .isEqualTo(
            new TimeRange(
                Instant.parse("2026-03-02T01:00:00Z"), Instant.parse("2026-03-02T03:00:00Z")));
  }

  @Test
  void theCauseIsWhatFirstHeldTheOldestSlot() {
    holds(
        """
        from: 2026-03-02 00:30
        until: 2026-03-02 06:45
        dags:
          - {dag_id: paused_first, schedule: "@hourly", tasks: {a: {~T}}}
          - {dag_id: down_first, schedule: "@hourly", tasks: {a: {~T}}}
        steps:
          - {at: 2026-03-02 00:40, pause: paused_first}
          - {at: 2026-03-02 00:50, scheduler_down: 3h}
          - {at: 2026-03-02 02:10, resume: paused_first}
          - {at: 2026-03-02 02:10, pause: down_first}
          - {at: 2026-03-02 06:30, resume: down_first}
        expect:
          - where: {type: IntervalsSkipped}
            are: [{dag_id: paused_first, cause: paused, skipped_count: 2}, {dag_id: down_first, cause: scheduler_down, skipped_count: 5}]
        """);
  }

  @Test
  void catchingUpSkipsOnlyWhatIsPastItsMaxLateness() {
    holds(
        """
        from: 2026-03-02 05:10
        until: 2026-03-02 05:30
        dags: {dag_id: d, schedule: "@hourly", start_date: 2026-03-02, catchup: true, max_lateness: 2h10m, tasks: {a: {~T}}}
        expect:
          - {where: {type: IntervalsSkipped}, are: {skipped_count: 3, last_skipped: 2026-03-02 02:00, cause: late}}
          - where: {type: DagRunStateChanged, state: queued}
            are: [{logical_date: 2026-03-02 03:00}, {logical_date: 2026-03-02 04:00}, {logical_date: 2026-03-02 05:00}]
        """);
  }

  @Test
  void aYearOfSkippedMinutesIsCountedExactlyOverManySteps() {
    Simulated simulated =
        holds(
            """
        from: 2026-01-01 00:00:30
        until: 2027-01-01 00:00:45
        dags: {dag_id: d, schedule: "* * * * *", timezone: Europe/Berlin, start_paused: true, tasks: {a: {~T}}}
        steps: {at: 2027-01-01 00:00:30, resume: d}
        expect:
          - {where: {type: IntervalsSkipped}, are: {skipped_count: 525599, cause: paused}}
        """);
    assertThat(simulated.outcomes.size()).isBetween(25, 60);
  }

  @Test
  void theSchedulePassesOverBackfilledSlotsInSilence() {
    holds(
        """
        from: 2026-03-02 00:30
        until: 2026-03-02 05:45
        dags: {dag_id: d, schedule: "@hourly", start_paused: true, tasks: {a: {~T}}}
        steps:
          - {at: 2026-03-02 05:10, backfill: {dag_id: d, from: 2026-03-02 01:00, to: 2026-03-02 02:00}}
          - {at: 2026-03-02 05:30, resume: d}
        expect:
          - {where: {type: IntervalsSkipped}, are: {skipped_count: 2, first_skipped: 2026-03-02 03:00}}
          - {where: {type: DagRunStateChanged, state: queued}, are: [{run_type: backfill}, {run_type: backfill}, {run_type: scheduled, logical_date: 2026-03-02 05:00}]}
        """);
  }

  @Test
  void aDeletedDagGoesOnLikeOneThatWasPaused() {
    holds(
        """
        from: 2026-03-02 00:30
        until: 2026-03-02 04:45
        dags: &d {dag_id: d, schedule: "@hourly", tasks: {a: {~T}}}
        steps:
          - {at: 2026-03-02 01:30, delete: d}
          - {at: 2026-03-02 04:30, publish: *d}
        expect:
          - {where: {type: DagChanged}, are: [{change: published}, {change: deleted}, {change: published, dag_version: 1}]}
          - {where: {type: IntervalsSkipped}, are: {skipped_count: 2, cause: paused}}
        """);
  }

  @Test
  void anEditWhileSlotsWaitGoesOnAfterTheLastOneAccountedFor() {
    holds(
        """
        from: 2026-03-02 00:30
        until: 2026-03-02 03:20
        dags: {dag_id: d, schedule: "@hourly", catchup: true, tasks: {a: {~T}}}
        steps:
          - {at: 2026-03-02 01:05, pause: d}
          - {at: 2026-03-02 03:10, publish: {dag_id: d, schedule: "30 * * * *", catchup: true, tasks: {a: {~T}}}}
          - {at: 2026-03-02 03:15, resume: d}
        expect:
          - where: {type: DagRunStateChanged, state: queued}
            are: [{logical_date: 2026-03-02 01:00}, {logical_date: 2026-03-02 01:30}, {logical_date: 2026-03-02 02:30}]
        """);
  }

  @Test
  void waitingSlotsThatNewDatesExcludeAreReportedOnceAndNeverRun() {
    holds(
        """
        from: 2026-03-02 00:30
        until: 2026-03-02 07:20
        dags: {dag_id: d, schedule: "@hourly", catchup: true, start_paused: true, tasks: {a: {~T}}}
        steps:
          - {at: 2026-03-02 06:10, publish: {dag_id: d, schedule: "@hourly", catchup: true, start_date: 2026-03-02 03:00, end_date: 2026-03-02 04:00, tasks: {a: {~T}}}}
          - {at: 2026-03-02 06:20, publish: {dag_id: d, schedule: "@hourly", catchup: true, start_date: 2026-03-01, tasks: {a: {~T}}}}
          - {at: 2026-03-02 06:30, resume: d}
        expect:
          - where: {type: IntervalsSkipped}
            are: [{first_skipped: 2026-03-02 01:00, skipped_count: 2}, {first_skipped: 2026-03-02 05:00, skipped_count: 2}]
          - where: {type: DagRunStateChanged, state: queued}
            are: [{logical_date: 2026-03-02 03:00}, {logical_date: 2026-03-02 04:00}, {logical_date: 2026-03-02 07:00}]
        """);
  }

  @Test
  void waitingSlotsAreReportedIfTheNewScheduleHasNoneInTheirPlace() {
    holds(
        """
        from: 2026-03-02 00:30
        until: 2026-03-03 01:00
        dags: {dag_id: d, schedule: "@hourly", catchup: true, tasks: {a: {~T}}}
        steps:
          - {at: 2026-03-02 01:30, pause: d}
          - {at: 2026-03-02 04:30, publish: {dag_id: d, schedule: "@daily", catchup: true, tasks: {a: {~T}}}}
          - {at: 2026-03-02 05:30, resume: d}
        expect:
          - {where: {type: IntervalsSkipped}, are: {first_skipped: 2026-03-02 02:00, skipped_count: 3, cause: paused}}
          - where: {type: DagRunStateChanged, state: queued}
            are: [{logical_date: 2026-03-02 01:00}, {logical_date: 2026-03-03 00:00}]
        """);
  }

  @Test
  void movingTheStartDateBackRunsNothing() {
    holds(
        """
        from: 2026-03-02 00:30
        until: 2026-03-02 04:20
        dags: {dag_id: d, schedule: "@hourly", catchup: true, start_date: 2026-04-01, tasks: {a: {~T}}}
        steps: {at: 2026-03-02 03:10, publish: {dag_id: d, schedule: "@hourly", catchup: true, start_date: 2026-01-01, tasks: {a: {~T}}}}
        expect:
          - {where: {type: DagRunStateChanged, state: queued}, are: {logical_date: 2026-03-02 04:00}}
          - {where: {type: IntervalsSkipped}, are: []}
        """);
  }

  @Test
  void addingAPeriodDoesNotRerunTheSlotThatHasJustRun() {
    holds(
        """
        from: 2026-03-02 00:30
        until: 2026-03-02 03:20
        dags: {dag_id: d, schedule: "@hourly", tasks: {a: {~T}}}
        steps: {at: 2026-03-02 01:10, publish: {dag_id: d, schedule: {cron: "@hourly", period: next}, tasks: {a: {~T}}}}
        expect:
          - where: {type: DagRunStateChanged, state: queued}
            are: [{logical_date: 2026-03-02 01:00}, {logical_date: 2026-03-02 02:00, occurred_at: 2026-03-02 03:00}]
        """);
  }

  @Test
  void removingTheScheduleReportsTheSlotsThatWereWaiting() {
    holds(
        """
        from: 2026-03-02 00:30
        until: 2026-03-02 09:00
        dags: {dag_id: d, schedule: "@hourly", start_paused: true, tasks: {a: {~T}}}
        steps: {at: 2026-03-02 03:10, publish: {dag_id: d, tasks: {a: {~T}}}}
        expect:
          - {where: {type: IntervalsSkipped}, are: {skipped_count: 3, cause: paused}}
        """);
  }
}
