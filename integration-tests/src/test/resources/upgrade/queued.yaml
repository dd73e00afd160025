# Its queue has lost its worker, so the task stays queued.
dag_id: queued
tasks:
  work: {shell: "true", queue: spare}
