# The autoscalers set the numbers of replicas. For scaling task workers on their queue instead, see keda/.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: task-worker
spec:
  selector:
    matchLabels: {app.kubernetes.io/component: task-worker}
  template:
    metadata:
      labels: {app.kubernetes.io/component: task-worker}
    spec:
      containers:
        - name: belfry
          image: belfry
          # When a container reaches its memory limit, Kubernetes kills the worker and all of its tasks. So this is
          # the image's entry point with a limit of 2 GiB for each process, past which only its own allocations fail.
          # Keep that 1 GiB below the container's limit. A task can lift it with `ulimit -S -d unlimited`.
          command: [tini, --, /__cacert_entrypoint.sh, prlimit, "--data=2147483648:", belfry]
          args: [task-worker]
          envFrom:
            - configMapRef: {name: belfry}
            - secretRef: {name: belfry-task-worker}
          resources:
            requests: {cpu: "1", memory: 3Gi}
            limits: {memory: 3Gi}
      volumes:
        - name: state
          # Tasks run in this folder.
          emptyDir: {sizeLimit: 10Gi}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: task-worker
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: task-worker}
  minReplicas: 2
  maxReplicas: 20
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: {type: Utilization, averageUtilization: 70}
  behavior:
    scaleDown:
      # A worker that is removed stops the attempts that outlast its drain, so they are removed slowly.
      stabilizationWindowSeconds: 1800
      policies:
        - {type: Pods, value: 1, periodSeconds: 300}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: task-worker
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {app.kubernetes.io/component: task-worker}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: callback-worker
spec:
  selector:
    matchLabels: {app.kubernetes.io/component: callback-worker}
  template:
    metadata:
      labels: {app.kubernetes.io/component: callback-worker}
    spec:
      containers:
        - name: belfry
          image: belfry
          args: [callback-worker]
          envFrom:
            - configMapRef: {name: belfry}
            - secretRef: {name: belfry-callback-worker}
          resources:
            requests: {cpu: 500m, memory: 1Gi}
            limits: {memory: 1Gi}
      volumes:
        - name: state
          emptyDir: {sizeLimit: 1Gi}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: callback-worker
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: callback-worker}
  minReplicas: 2
  # More than topic.partitions would have nothing to read.
  maxReplicas: 12
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: {type: Utilization, averageUtilization: 70}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: callback-worker
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {app.kubernetes.io/component: callback-worker}
