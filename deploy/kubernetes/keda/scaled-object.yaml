apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: task-worker
  annotations:
    # An earlier apply may have left the autoscaler on CPU, beside which KEDA would refuse this object.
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
          # A worker that is removed stops the attempts that outlast its drain, so they are removed slowly.
          stabilizationWindowSeconds: 1800
          policies:
            - {type: Pods, value: 1, periodSeconds: 300}
  triggers:
    - type: prometheus
      metadata:
        serverAddress: http://prometheus.monitoring:9090
        query: sum(belfry_worker_busy_slots) + (max(belfry_queue_offers{queue="default"}) or vector(0))
        # Three quarters of a worker's 32 slots.
        threshold: "24"
