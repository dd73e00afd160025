# Its queue has lost its worker, so the offer lies unclaimed.
dag_id: queued
tasks:
  work: {shell: "true", queue: spare}
