# Two runs, and one slot in the pool.
dag_id: pooled
tasks:
  work:
    shell: until [ -f upgraded ]; do sleep 0.1; done
    pool: db
    retries: 1
    retry_delay: 0
