package dev.belfry.it.faults;

import java.time.Duration;
import java.util.Map;
import java.util.TreeMap;

/**
 * The DAGs that run while the faults go on. Their promises are tight, so that many fall due during
 * a fault.
 */
final class Load {
  static final Duration PERIOD = Duration.ofSeconds(2);
  static final Duration TIMEOUT = Duration.ofSeconds(5);

  /**
   * Notes its start, that it is alive, and its end. The argument is its length in quarters of a
   * second.
   */
  static final String SCRIPT =
      """
      note() { echo "$1 $BELFRY_DAG_ID/$BELFRY_RUN_ID/$BELFRY_TASK_ID/$BELFRY_ATTEMPT $PROCESS ${EPOCHREALTIME//[.,]}" >> effects; }
      note start
      for ((quarter = 0; quarter < $1; quarter++)); do sleep 0.25; note alive; done
      note end
      """;

  private Load() {}

  static Map<String, String> documents(String webhook) {
    Map<String, String> tasks =
        new TreeMap<>(
            Map.of(
                "chain_a",
                    "catchup: true\ntasks: {a: {shell: . ./work 0}, b: {noop: true, upstream: a}, c: {shell: . ./work 1, upstream: b}}",
                "chain_b", "tasks: {a: {shell: . ./work 1}, b: {shell: . ./work 0, upstream: a}}",
                "slow_a", "tasks: {a: {shell: . ./work 10}}",
                "slow_b", "tasks: {a: {shell: . ./work 7}}",
                "pooled",
                    "tasks: {a: {shell: . ./work 2, pool: p}, b: {shell: . ./work 2, pool: p}}",
                "waiting", "tasks: {a: {shell: . ./work 0, wait_for: {dag: chain_a}}}",
                "hanging",
                    "on_failure_callback: {http: %s/refusing, retries: 1, retry_delay: 1s}\ntasks: {a: {shell: . ./work 400, retries: 0}}"
                        .formatted(webhook)));
    tasks.replaceAll(
        (dag, own) ->
            """
        dag_id: %s
        schedule: {every: %ds}
        max_active_runs: 3
        sla: 5s
        default_args: {retries: 99, retry_delay: 0, sla: 4s, execution_timeout: %ds}
        on_success_callback: &hook {http: %s/taking, retry_delay: 1s}
        on_sla_miss_callback: *hook
        on_skipped_intervals_callback: *hook
        %s"""
                .formatted(dag, PERIOD.toSeconds(), TIMEOUT.toSeconds(), webhook, own));
    return tasks;
  }
}
