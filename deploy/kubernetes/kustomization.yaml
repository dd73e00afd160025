# Belfry on your own Kafka. Set the image and the addresses below, create the four secrets that
# docs/deployment.md lists, and run: kubectl apply -k deploy/kubernetes
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: belfry

images:
  - name: belfry
    newName: belfry
    newTag: 0.1.0-SNAPSHOT

configMapGenerator:
  - name: belfry
    literals:
      - BELFRY_BOOTSTRAP_SERVERS=kafka:9092
      - BELFRY_SCHEMA_REGISTRY_URL=http://registry:8081
      - BELFRY_CONSOLE_URL=https://belfry.example.com
      - BELFRY_LOG_FORMAT=json

resources:
  - scheduler.yaml
  - workers.yaml
  - console.yaml

# To scale task workers on their queue instead of on CPU:
# components: [keda]

patches:
  - path: every-role.yaml
    target:
      kind: Deployment|StatefulSet

labels:
  - pairs:
      app.kubernetes.io/name: belfry
    includeSelectors: true
