dag_id: everything
description: Uses every key, so that its stored form has every field.
owner: someone
tags: [one]
timezone: Europe/Berlin
start_date: 2026-01-01
end_date: 2027-01-01
max_lateness: 1h
start_paused: true
allow_manual: false
max_active_runs: 2
max_active_tasks: 3
depends_on_previous_run: true
sla: 1h
deadline: 2h
dagrun_timeout: 3h
long_running: {factor: 1.5, window: 7d, min_runs: 2, min_excess: 5m}
params: {text: a, list: [1.50, true, null]}
schedule:
  any_of:
    - "0 1 * * *"
    - {every: 90m, period: next}
    - {at: 2026-02-01, period: 1d, grace: 5m}
    - {rrule: FREQ=YEARLY}
    - {business_day: -1, time: "18:00", weekend: FRI}
    - {plugin: own, config: {key: value}}
  holidays: [{country: DE, region: BY}, {market: NYSE}, {dates: 2026-12-24}]
  on_holiday: next_business_day
  interim: [{from: 2026-06-01, to: 2026-06-02, schedule: none}, {from: 2026-07-01, to: 2026-07-02, schedule: "@hourly"}]
on_failure_callback:
  - email: {to: a@example.com, cc: b@example.com, subject: s, html: h}
  - http: {url: "https://example.com", method: PUT, headers: {A: b}, json: {text: t}, timeout: 5s}
  - http: {url: "https://example.com", body: b}
tasks:
  up: {plugin: {name: own, config: {key: value}}, poll: {every: 1m, timeout: 1h}}
  job:
    shell: {run: "echo {{ outputs.up.id }}", env: {A: b}, cwd: /}
    upstream: up
    trigger_rule: none_failed
    retries: 2
    retry_delay: 1m
    retry_backoff: 2
    max_retry_delay: 1h
    execution_timeout: 10m
    allow_failure: true
    queue: gpu
    pool: db
    sla: 5m
    deadline: 1h
    depends_on_past: true
    wait_for_downstream: true
    wait_for: {dag: other, task: t, offset: -1h, all_since: 1d, if_failed: fail, timeout: 2d}
    on_retry_callback: {noop: true}
  down: {noop: true, upstream: job, teardown_of: up}
