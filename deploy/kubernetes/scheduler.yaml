# Each scheduler keeps a standby copy of the other's state. Its volume spares it a restore after a restart.
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: scheduler
spec:
  serviceName: scheduler
  replicas: 2
  podManagementPolicy: Parallel
  selector:
    matchLabels: {app.kubernetes.io/component: scheduler}
  template:
    metadata:
      labels: {app.kubernetes.io/component: scheduler}
    spec:
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {app.kubernetes.io/component: scheduler}
      containers:
        - name: belfry
          image: belfry
          args: [scheduler]
          envFrom:
            - configMapRef: {name: belfry}
            - secretRef: {name: belfry-scheduler}
          resources:
            requests: {cpu: "1", memory: 2Gi}
            limits: {memory: 2Gi}
  volumeClaimTemplates:
    - metadata:
        name: state
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: {storage: 20Gi}
---
# A StatefulSet must name a headless service. Schedulers talk only to Kafka, so it serves only to find their metrics.
apiVersion: v1
kind: Service
metadata:
  name: scheduler
spec:
  clusterIP: None
  publishNotReadyAddresses: true
  selector: {app.kubernetes.io/component: scheduler}
  ports:
    - {name: monitor, port: 9464, targetPort: monitor}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: scheduler
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {app.kubernetes.io/component: scheduler}
