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
    shell: output files "$(find {{ params.folder }} -type f | wc -l)"
  measure:
    shell: output kilobytes "$(du -sk {{ params.folder }} | cut -f1)"
  report:
    upstream: [count, measure]
    shell: echo "{{ params.folder }} holds {{ outputs.count.files }} files in {{ outputs.measure.kilobytes }} KB"
on_failure_callback:
  shell: echo "no report for {{ ts }}, because {{ event.failed_tasks | join(' and ') }} failed"
