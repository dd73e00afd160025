# For one installation. Belfry reports late and failed runs itself; these say when it cannot.
groups:
  - name: belfry
    rules:
      - alert: BelfrySchedulerDown
        expr: absent(belfry_partitions) or sum(belfry_scheduler_partitions) < max(belfry_partitions)
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: Some DAGs have no scheduler, so their runs do not start and their misses are not reported.

      - alert: BelfrySchedulerStuck
        expr: max(belfry_schedule_overdue_seconds) > 60 or max(min_over_time(belfry_consumer_lag_records{group="scheduler"}[5m])) > 10000
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: A scheduler is running, but its timers or its input are falling behind. Run belfry doctor.

      - alert: BelfryWorkersDown
        expr: absent(belfry_ready{role=~"task-worker|up"} == 1) or absent(belfry_ready{role=~"callback-worker|up"} == 1)
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: No task worker or no callback worker is ready.

      - alert: BelfryDeliveriesBehind
        expr: max by (group) (belfry_consumer_lag_records{group!="scheduler"}) > 10000
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.group }} is {{ $value }} records behind."

      - alert: BelfryTasksWaiting
        expr: histogram_quantile(0.9, sum by (queue, le) (rate(belfry_queue_wait_seconds_bucket[10m]))) > 60
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "Tasks wait over a minute for a worker of the queue {{ $labels.queue }}."

      - alert: BelfryDeadLetters
        expr: sum(increase(belfry_callbacks_total{outcome="dead"}[30m])) > 0
        labels: {severity: critical}
        annotations:
          summary: A callback has used up its retries, so someone has not been told something. Run belfry dead-letters.

      - alert: BelfryDocumentRejected
        expr: sum(increase(belfry_dag_changes_total{change="rejected"}[30m])) > 0
        labels: {severity: warning}
        annotations:
          summary: A DAG document was rejected. Run belfry events --type DagChanged.
