package dev.belfry.model.document;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.model.Documents;
import dev.belfry.model.text.Problem;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Each case is some keys of a DAG, and after {@code t:} those of a task beside {@code up}. */
class KeysWithoutEffectTest {
  private static List<Problem> problems(String keys) {
    String[] parts = keys.split("(^|, )t: ", -1);
    return DagReader.readOne(
            "{dag_id: d, tasks: {up: {noop: true}, t: {noop: true, %s}}, %s}"
                .formatted(parts.length > 1 ? parts[1] : "", parts[0]),
            Documents.HERE)
        .problems();
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      quoteCharacter = '`',
      textBlock =
          """
      schedule: '*/90 * * * *' => schedule: the minute has 60 values, so '*/90' matches only the first
      schedule: {cron: ['@daily', '0 0,*/36 * * *']} => cron: the hour has 24 values
      schedule: {cron: '@daily', weekend: [SAT, SUN]} => weekend: it drops no slots, so
      schedule: {every: 1s, weekend: WED, holidays: {country: DE}} => weekend: it drops no slots, so
      schedule: {any_of: ['0 9 * * MON', '@monthly'], weekend: SUN} => weekend: it drops no slots, so
      schedule: {business_day: [1, 24]} => business_day: no month has more than 23 business days
      schedule: {any_of: ['@daily', {business_day: -28}], weekend: SUN} => business_day: no month has more than 27
      schedule: {any_of: ['@daily', {business_day: 1, time: []}]} => time: the list is empty
      schedule: {cron: '@daily', interim: {from: 2026-05-01, to: 2026-05-02, schedule: {at: 2026-05-03}}} => at: 2026-05-03T00:00 is outside its interim
      schedule: {cron: '@daily', interim: {from: 2026-05-01, to: 2026-05-02, schedule: {every: 1h, interim: {from: 2026-06-01, to: 2026-06-02, schedule: '@hourly'}}}} => schedule: it never applies
      catchup: true => catchup: without a schedule
      schedule: none, end_date: 2027-01-01 => end_date: it bounds a schedule
      schedule: {after: e}, catchup: true => catchup: a DAG with after gets one run
      schedule: {after: e}, max_lateness: 1h => max_lateness: it applies to slots
      t: teardown_of: up, trigger_rule: one_failed => trigger_rule: a teardown runs however
      t: teardown_of: up, depends_on_past: true => depends_on_past: a teardown does not wait
      t: teardown_of: up, wait_for_downstream: true => wait_for_downstream: a teardown does not wait
      t: teardown_of: up, wait_for: e => wait_for: a teardown does not wait
      t: trigger_rule: one_failed => trigger_rule: the task has no upstream tasks
      t: poll: {every: 1m, timeout: 1h}, retries: 2 => retries: a task that polls is never retried
      default_args: {poll: {every: 1m, timeout: 1h}}, t: retries: 2 => retries: a task that polls
      t: poll: {every: 1h, timeout: 1m} => poll: the timeout is over before the second try
      """)
  void whatWouldGoOtherwiseThanWrittenIsRefused(String keys, String message) {
    assertThat(problems(keys))
        .singleElement()
        .satisfies(
            problem -> {
              assertThat(problem.message()).startsWith(message);
              assertThat(problem.warning()).isFalse();
              assertThat(problem.hint()).isNotNull();
            });
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      quoteCharacter = '`',
      textBlock =
          """
      schedule: {cron: '0 9 * * SUN-THU', weekend: [FRI, SAT]} => weekend: it drops no slots;
      schedule: {cron: '@daily', on_holiday: skip} => on_holiday: it skips nothing
      schedule: {business_day: 1, on_holiday: next_business_day} => on_holiday: it has no effect
      schedule: {any_of: {cron: '@daily', period: next}, period: 1h} => period: it has no effect
      catchup: false => catchup: it applies to slots
      schedule: {after: e}, catchup: false => catchup: it applies to slots
      max_lateness: 1h => max_lateness: it applies to slots
      start_date: 2026-01-01 => start_date: it bounds a schedule
      allow_manual: false => allow_manual: the DAG has no schedule either
      sla: 2h, dagrun_timeout: 1h => sla: it can never be missed
      schedule: {after: e}, on_skipped_intervals_callback: {noop: true} => on_skipped_intervals_callback: it can never fire
      on_sla_miss_callback: {noop: true}, t: sla: 1h, on_sla_miss_callback: {noop: true} => on_sla_miss_callback: it can never fire
      sla: 1h, t: on_sla_miss_callback: {noop: true} => on_sla_miss_callback: it can never fire
      sla: 1h, default_args: {on_sla_miss_callback: {noop: true}} => on_sla_miss_callback: it can never fire
      t: on_retry_callback: {noop: true} => on_retry_callback: it can never fire
      t: retry_delay: 1m => retry_delay: it has no effect, because the task has no retries
      t: poll: {every: 1m, timeout: 1h}, retry_backoff: 2 => retry_backoff: it has no effect, because a task that polls
      t: trigger_rule: all_done => trigger_rule: it has no effect
      t: upstream: up, trigger_rule: always => trigger_rule: with always, the task does not wait
      """)
  void whatIsOnlyPointlessIsAWarning(String keys, String message) {
    assertThat(problems(keys))
        .singleElement()
        .satisfies(
            problem -> {
              assertThat(problem.message()).startsWith(message);
              assertThat(problem.warning()).isTrue();
            });
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "schedule: '*/60 */24 * */12 *'",
        "schedule: {any_of: {cron: '@daily', weekend: FRI}, on_holiday: next_business_day}",
        "schedule: {any_of: ['@daily', {business_day: 1}], weekend: FRI}",
        "schedule: {any_of: ['@monthly', {cron: '@daily', on_holiday: skip}], on_holiday: next_business_day}",
        "schedule: {business_day: 31, weekend: []}",
        "schedule: {after: e}, start_date: 2026-01-01, end_date: 2027-01-01, allow_manual: false",
        "depends_on_previous_run: true",
        "default_args: {depends_on_past: true, wait_for: e, trigger_rule: none_failed}, t: teardown_of: up",
        "default_args: {retries: 2, on_retry_callback: {noop: true}}, t: poll: {every: 1m, timeout: 1h}",
        "t: teardown_of: up, trigger_rule: all_done, depends_on_past: false, wait_for: null",
        "t: poll: {every: 1m, timeout: 1h}, retries: 0"
      })
  void whatHasAnEffectOrIsInheritedOrStatesTheDefaultPasses(String keys) {
    assertThat(problems(keys)).isEmpty();
  }
}
