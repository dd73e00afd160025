# The second version. A run of the first is still going, and must end as that one says.
dag_id: edited
tasks:
  second: {noop: true}
