# Scales task workers on the tasks that are running or queued, which suits tasks that wait more than they compute.
# It needs KEDA and Prometheus. Turn it on under components in ../kustomization.yaml.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component

resources:
  - scaled-object.yaml

patches:
  # KEDA keeps an autoscaler of its own, and each apply would put the one on CPU back in its place.
  - target: {kind: HorizontalPodAutoscaler, name: task-worker}
    patch: |-
      $patch: delete
      apiVersion: autoscaling/v2
      kind: HorizontalPodAutoscaler
      metadata:
        name: task-worker
