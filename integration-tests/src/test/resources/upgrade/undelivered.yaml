# Its callback becomes a dead letter.
dag_id: undelivered
on_success_callback:
  shell: echo "$BELFRY_IDEMPOTENCY_KEY" >> dead-keys; test -f mended
  retries: 0
tasks:
  work: {noop: true}
