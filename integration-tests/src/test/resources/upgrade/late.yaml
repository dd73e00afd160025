# Each run misses its SLA, which is what the example consumers print.
dag_id: late
sla: 1ms
tasks:
  work: {shell: sleep 0.1}
