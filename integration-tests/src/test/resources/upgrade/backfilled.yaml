# All four slots are skipped as too late. A backfill of them gets as far as the second.
dag_id: backfilled
schedule: "@daily"
start_date: 2020-01-01
end_date: 2020-01-04
catchup: true
max_lateness: 1h
tasks:
  work:
    shell: until [ {{ ds }} = 2020-01-01 ] || [ -f upgraded ]; do sleep 0.1; done
    retries: 1
    retry_delay: 0
