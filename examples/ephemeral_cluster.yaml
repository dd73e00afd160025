# Create, use, destroy. A temporary folder stands for the cluster.
#   belfry trigger ephemeral_cluster --wait
#   belfry trigger ephemeral_cluster --wait --param fail=true
# The cluster is destroyed after a failure, a cancel and a timeout. After a failed job the next run
# creates none until that job is cleared or marked, and `belfry why ephemeral_cluster` says so.
dag_id: ephemeral_cluster
description: Runs a job on a cluster that exists only for it.
tags: [example]
dagrun_timeout: 1h
params:
  fail: false
tasks:
  create:
    shell: output cluster "$(mktemp -d)"
  job:
    upstream: create
    depends_on_past: true
    shell: |
      seq 100000 | sort -r > {{ outputs.create.cluster }}/result
      {% if params.fail %} echo "asked to fail" && exit 1 {% endif %}
      head -n 1 {{ outputs.create.cluster }}/result
  destroy:
    upstream: job
    teardown_of: create
    shell: rm -r {{ outputs.create.cluster }}
