# A task and a callback that both wait for a retry. The delay outlasts the steps up to the kill; on
# a machine where it does not, they fail and wait again.
dag_id: retrying
tasks:
  flaky:
    shell: echo "attempt {{ attempt }}"; test -f upgraded
    retries: 9
    retry_delay: 20s
  notify:
    noop: true
    on_success_callback:
      shell: echo "$BELFRY_IDEMPOTENCY_KEY" >> retried-keys; test -f upgraded
      retry_delay: 20s
      retry_backoff: 1
