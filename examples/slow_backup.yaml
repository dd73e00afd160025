# Promises to take 3 seconds and takes 6, so the SLA callback fires while the run goes on.
dag_id: slow_backup
description: Packs the examples, and checks the archive.
owner: platform
tags: [example]
schedule: {every: 20s}
sla: 3s
on_sla_miss_callback:
  shell: echo "ALERT {{ dag_id }} is late, held up by {{ event.waiting_on | join(', ') }}"
on_skipped_intervals_callback:
  shell: echo "{{ event.skipped_count }} backups were not made, from {{ skipped_range.start }} to {{ skipped_range.end }}"
tasks:
  pack:
    shell: |
      archive=$(mktemp)
      output archive "$archive"
      tar -czf "$archive" ./*.yaml
  upload:
    upstream: pack
    shell: |
      tar -tzf {{ outputs.pack.archive }}
      sleep 6 # stands for a slow network
  clean_up:
    upstream: upload
    teardown_of: pack
    shell: rm -f {{ outputs.pack.archive }}
