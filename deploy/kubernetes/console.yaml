# Put an ingress with TLS in front of the service, at the address in BELFRY_CONSOLE_URL.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: console
spec:
  replicas: 1
  selector:
    matchLabels: {app.kubernetes.io/component: console}
  template:
    metadata:
      labels: {app.kubernetes.io/component: console}
    spec:
      containers:
        - name: belfry
          image: belfry
          args: [console, --host, 0.0.0.0, --port, "8080"]
          envFrom:
            - configMapRef: {name: belfry}
            - secretRef: {name: belfry-console}
          ports:
            - name: http
              containerPort: 8080
          resources:
            requests: {cpu: 500m, memory: 1Gi, ephemeral-storage: 10Gi}
            limits: {memory: 1Gi}
      volumes:
        - name: state
          # Its database grows with the events and logs that Kafka keeps. Past this size the pod is evicted, and
          # the next one builds the same database again, so raise this and the request above in time.
          emptyDir: {sizeLimit: 10Gi}
---
apiVersion: v1
kind: Service
metadata:
  name: console
spec:
  selector: {app.kubernetes.io/component: console}
  ports:
    - {name: http, port: 80, targetPort: http}
