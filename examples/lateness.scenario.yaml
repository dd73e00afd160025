# Four nights of a job that takes half an hour. On the last its first task is slow, and Belfry says
# so three times: running long, at risk, and missed.
#   belfry simulate examples/lateness.scenario.yaml
from: 2026-01-05
until: 2026-01-08
dags:
  - dag_id: nightly_sales
    schedule: "0 2 * * *"
    sla: 1h
    on_long_running_callback: {email: {to: data@example.com}}
    on_sla_at_risk_callback: {email: {to: data@example.com}}
    on_sla_miss_callback: {http: {url: "{{ secrets.PAGER_WEBHOOK }}"}}
    tasks:
      extract: {shell: "./extract.sh {{ ds | ds_add(-1) }}"}
      load: {shell: ./load.sh, upstream: extract}
tasks:
  - {task_id: extract, logical_date: 2026-01-08 02:00, takes: 50m}
  - {task_id: extract, takes: 10m}
  - {task_id: load, takes: 20m}
expect:
  - where: {type: OverrunWarning}
    are:
      - {kind: long_running, occurred_at: 2026-01-08 02:36, waiting_on: extract}
      - {kind: sla_at_risk, occurred_at: 2026-01-08 02:40, due_at: 2026-01-08 03:00}
  - where: {type: SlaMissed}
    are: [{kind: run, occurred_at: 2026-01-08 03:00, waiting_on: load}]
