# The first of the two succeeds under the release, and the second after the upgrade.
dag_id: follower
schedule: {after: [undelivered, queued]}
tasks:
  work: {noop: true}
