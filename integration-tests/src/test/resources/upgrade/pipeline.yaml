# The run `before` ends under the release, and gives the forecast its means. The run `across` is
# killed in `hold`, so its `load` reads outputs and params that the release stored.
dag_id: pipeline
owner: Zoë
tags: [sales, nightly]
sla: 1h
long_running: {min_runs: 1}
params: {rate: 1.50, amount: 0.1}
tasks:
  extract:
    shell: |
      echo "extracting für {{ run_id }}"
      echo "file=März {{ run_id }}.csv" >> "$BELFRY_OUTPUT"
  hold:
    upstream: extract
    retries: 1
    retry_delay: 0
    shell: |
      echo "holding"
      until [ {{ run_id }} = before ] || [ -f upgraded ]; do sleep 0.1; done
  load:
    upstream: hold
    shell: echo "{{ outputs.extract.file }} {{ params.rate }} {{ params.amount }}" | tee -a loaded
