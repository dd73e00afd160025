package dev.belfry.model.timetable;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.model.Documents;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ScheduleTest {
  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiterString = " | ",
      quoteCharacter = '`',
      textBlock =
          """
      schedule: '0 0 L * *' | 2028-01-31T00:00:00Z | 2028-02-29T00:00Z 2028-03-31T00:00Z
      schedule: '0 0 * * 5#3,L1' | 2026-01-01T00:00:00Z | 2026-01-16T00:00Z 2026-01-26T00:00Z 2026-02-20T00:00Z
      schedule: '0 22-2/2 13 * FRI' | 2026-01-09T03:00:00Z | 2026-01-09T22:00Z 2026-01-13T00:00Z 2026-01-13T02:00Z
      schedule: '0 0 29 2 *' | 2096-03-01T00:00:00Z | 2104-02-29T00:00Z
      schedule: '10,30 2,3 * * *', timezone: Europe/Berlin | 2026-03-28T12:00:00Z | 2026-03-29T01:10Z 2026-03-29T01:30Z 2026-03-30T00:10Z
      schedule: '30 2 * * *', timezone: Europe/Berlin | 2026-10-24T12:00:00Z | 2026-10-25T00:30Z 2026-10-26T01:30Z
      schedule: '30 * * * *', timezone: Europe/Berlin | 2026-10-25T00:00:00Z | 2026-10-25T00:30Z 2026-10-25T01:30Z 2026-10-25T02:30Z
      schedule: {every: 1d}, start_date: 2026-06-01 09:00, timezone: Europe/Berlin | 2026-03-28T00:00:00Z | 2026-03-28T08:00Z 2026-03-29T07:00Z
      schedule: {every: 1d}, start_date: 2026-03-29 02:30, timezone: Europe/Berlin | 2026-03-29T00:00:00Z | 2026-03-29T01:30Z 2026-03-30T00:30Z
      schedule: {every: 90m}, start_date: 2026-03-29 02:30, timezone: Europe/Berlin | 2026-03-29T00:00:00Z | 2026-03-29T01:30Z 2026-03-29T03:00Z
      schedule: {rrule: FREQ=DAILY}, start_date: 2026-09-06, timezone: America/Santiago | 2026-01-01T00:00:00Z | 2026-09-06T04:00Z 2026-09-07T03:00Z
      schedule: {every: 36h}, timezone: Asia/Tokyo | 1970-01-01T00:00:00Z | 1970-01-02T03:00Z 1970-01-03T15:00Z
      schedule: {rrule: 'FREQ=MONTHLY;BYDAY=MO,TU,WE,TH,FR;BYSETPOS=-1;COUNT=2'}, start_date: 2026-01-01 18:00 | 2020-01-01T00:00:00Z | 2026-01-30T18:00Z 2026-02-27T18:00Z -
      schedule: {rrule: 'FREQ=MINUTELY;INTERVAL=7;BYHOUR=23;BYMONTH=2;BYMONTHDAY=29'}, start_date: 2016-01-01 | 2026-01-01T00:00:00Z | 2028-02-29T23:00Z 2028-02-29T23:07Z
      schedule: {rrule: 'rrule:freq=weekly;interval=2;byday=su,mo;until=20260119'}, start_date: 2026-01-07 06:00 | 2026-01-01T00:00:00Z | 2026-01-11T06:00Z 2026-01-19T06:00Z -
      schedule: {rrule: 'FREQ=YEARLY;BYMONTHDAY=31'}, start_date: 2026-02-01 | 2026-01-01T00:00:00Z | 2026-03-31T00:00Z 2026-05-31T00:00Z
      schedule: {rrule: 'FREQ=WEEKLY;BYMONTH=5;BYDAY=FR'}, start_date: 2026-01-01 | 2026-01-01T00:00:00Z | 2026-05-01T00:00Z 2026-05-08T00:00Z
      schedule: {rrule: 'FREQ=YEARLY;BYWEEKNO=-1;BYDAY=MO'}, start_date: 2026-01-01 | 2026-01-01T00:00:00Z | 2026-12-28T00:00Z 2027-12-27T00:00Z
      schedule: {business_day: [1, -1], weekend: [fri, Saturday]} | 2026-01-02T00:00:00Z | 2026-01-29T00:00Z 2026-02-01T00:00Z
      schedule: {cron: '0 9 * * MON-FRI', holidays: [{country: Germany, region: DE-BY}, {dates: 2026-01-07}]} | 2026-01-05T12:00:00Z | 2026-01-08T09:00Z
      schedule: {cron: '0 9 * * *', holidays: {market: nyse}} | 2025-01-08T12:00:00Z | 2025-01-10T09:00Z
      schedule: {cron: '0 9 * * *', holidays: {country: US}} | 2021-12-30T12:00:00Z | 2022-01-01T09:00Z
      schedule: {cron: '0 9 * * MON', holidays: {country: US}} | 2026-10-06T12:00:00Z | 2026-10-19T09:00Z
      schedule: {cron: '30 2 * * *', on_holiday: next_business_day}, timezone: Europe/Berlin | 2026-03-27T12:00:00Z | 2026-03-30T00:30Z 2026-03-31T00:30Z
      schedule: {cron: ['0 18 * * SAT', '0 6 * * SUN'], on_holiday: previous_business_day} | 2026-01-05T00:00:00Z | 2026-01-09T06:00Z 2026-01-09T18:00Z 2026-01-16T06:00Z
      schedule: {at: 2040-01-01, on_holiday: previous_business_day} | 2026-01-05T00:00:00Z | 2039-12-30T00:00Z -
      """)
  void slots(String keys, Instant after, String expected) {
    Schedule schedule = Documents.schedule(keys);
    List<String> wanted = List.of(expected.split(" "));
    assertThat(
            Stream.iterate(schedule.next(after), slot -> slot.flatMap(schedule::next))
                .limit(wanted.size())
                .map(
                    slot -> slot.map(time -> time.atOffset(ZoneOffset.UTC).toString()).orElse("-")))
        .containsExactlyElementsOf(wanted);
  }

  @Test
  void aPeriodThatOpensInAGapEndsWhereTheNextOneOpens() {
    Schedule schedule =
        Documents.schedule("schedule: {cron: '30 2 * * *', period: 1d}, timezone: Europe/Berlin");
    Instant moved = Instant.parse("2026-03-29T01:30:00Z");

    assertThat(schedule.runAfter(schedule.previous(moved).orElseThrow())).isEqualTo(moved);
    assertThat(schedule.runAfter(moved)).isEqualTo(schedule.next(moved).orElseThrow());
  }

  @Test
  void aPeriodOpensTheIntervalInCalendarDays() {
    Schedule schedule =
        Documents.schedule(
            "schedule: {cron: '0 0 * * *', period: 1d, grace: 5m}, timezone: Europe/Berlin");
    Instant slot = Instant.parse("2026-03-28T23:00:00Z");
    assertThat(PlannedSlot.of(schedule, slot))
        .isEqualTo(
            new PlannedSlot(
                slot,
                Instant.parse("2026-03-29T22:05:00Z"),
                slot,
                Instant.parse("2026-03-29T22:00:00Z"),
                Map.of()));
  }

  @Test
  void aSlotIsNeverDueBeforeTheOneThatPrecedesIt() {
    Schedule schedule =
        Documents.schedule("schedule: {any_of: [{cron: '0 0 * * *', grace: 3h}, '@hourly']}");
    assertThat(
            Stream.of(0, 1, 4)
                .map(
                    hour ->
                        schedule
                            .runAfter(Documents.NOW.plusSeconds(3600L * hour))
                            .atOffset(ZoneOffset.UTC)
                            .getHour()))
        .containsExactly(3, 3, 4);
  }

  @Test
  void theFirstSlotOfAllHasAnEmptyInterval() {
    assertThat(
            PlannedSlot.of(Documents.schedule("schedule: {at: 2026-01-01}"), Documents.NOW)
                .intervalStart())
        .isEqualTo(Documents.NOW);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "FREQ=YEARLY;BYMONTH=2;BYMONTHDAY=30",
        "FREQ=SECONDLY;BYMONTH=2;BYMONTHDAY=30",
        "FREQ=MINUTELY;INTERVAL=2;BYMINUTE=1",
        "FREQ=DAILY;UNTIL=20200101"
      })
  void theSearchForASlotThatNeverComesEnds(String rule) {
    assertThat(
            Documents.problems(
                Documents.with("start_date: 2026-01-01, schedule: {rrule: '" + rule + "'}")))
        .singleElement()
        .asString()
        .contains("can never fire");
  }
}
