# Scales task workers on the tasks that are running or on offer, which suits tasks that wait more than they compute.
# It needs KEDA and Prometheus. Add it to the resources in kustomization.yaml, and it takes over the autoscaler of that name.
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: task-worker
  annotations:
    scaledobject.keda.sh/transfer-hpa-ownership: "true"
spec:
  scaleTargetRef:
    name: task-worker
  minReplicaCount: 2
  maxReplicaCount: 20
  advanced:
    horizontalPodAutoscalerConfig:
      name: task-worker
      behavior:
        scaleDown:
          stabilizationWindowSeconds: 1800
  triggers:
    - type: prometheus
      metadata:
        serverAddress: http://prometheus.monitoring:9090
        query: sum(belfry_worker_busy_slots) + (max(belfry_queue_offers{queue="default"}) or vector(0))
        # Three quarters of a worker's 32 slots.
        threshold: "24"
