# Waits for the last slot of the backfill.
dag_id: waiting
tasks:
  work:
    noop: true
    wait_for: {dag: backfilled}
