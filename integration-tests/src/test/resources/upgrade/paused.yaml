# Paused after its first runs, so its slots pile up through the upgrade.
dag_id: paused
schedule: {every: 1s}
tasks:
  work: {noop: true}
