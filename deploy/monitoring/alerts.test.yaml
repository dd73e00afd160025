# promtool test rules alerts.test.yaml
rule_files: [alerts.yaml]
tests:
  - name: one of two schedulers dies, the other takes over, and then it dies too
    interval: 1m
    input_series:
      - {series: 'belfry_partitions{instance="a"}', values: 12x10 stale}
      - {series: 'belfry_scheduler_partitions{instance="a"}', values: 6x3 12x6 stale}
      - {series: 'belfry_scheduler_partitions{instance="b"}', values: 6x3 stale}
    alert_rule_test:
      - {alertname: BelfrySchedulerDown, eval_time: 8m, exp_alerts: []}
      - alertname: BelfrySchedulerDown
        eval_time: 13m
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations:
              summary: Some DAGs have no scheduler, so their runs do not start and their misses are not reported.

  - name: the callback workers are gone and the task workers are not
    interval: 1m
    input_series:
      - {series: 'belfry_ready{role="task-worker"}', values: 1x20}
      - {series: 'belfry_ready{role="callback-worker"}', values: 1x5 0x14}
    alert_rule_test:
      - {alertname: BelfryWorkersDown, eval_time: 5m, exp_alerts: []}
      - alertname: BelfryWorkersDown
        eval_time: 10m
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations:
              summary: No task worker or no callback worker is ready.
