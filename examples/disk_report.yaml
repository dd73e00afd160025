# Measures this folder twice a minute, and hands the figures from task to task as outputs.
dag_id: disk_report
description: How much space the examples take.
owner: platform
tags: [example]
schedule: {every: 30s}
params:
  folder: .
tasks:
  count:
    shell: echo "files=$(find {{ params.folder }} -type f | wc -l)" >> "$BELFRY_OUTPUT"
  measure:
    shell: echo "kilobytes=$(du -sk {{ params.folder }} | cut -f1)" >> "$BELFRY_OUTPUT"
  report:
    upstream: [count, measure]
    shell: echo "{{ params.folder }} holds {{ outputs.count.files }} files in {{ outputs.measure.kilobytes }} KB"
on_failure_callback:
  shell: echo "no report for {{ ts }}, because {{ event.failed_tasks | join(' and ') }} failed"
