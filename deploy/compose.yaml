# Belfry on one Kafka broker and Confluent's Schema Registry. From the unpacked distribution:
#   export BELFRY_CONSOLE_TOKEN=$(openssl rand -hex 16)
#   docker compose -f deploy/compose.yaml up --detach --wait --scale task-worker=3
#   docker compose -f deploy/compose.yaml run --rm cli publish .
# Kafka and the registry have no authentication here, so only the console is published, and only on loopback.
name: belfry

x-settings: &settings
  BELFRY_BOOTSTRAP_SERVERS: kafka:9092
  BELFRY_SCHEMA_REGISTRY_URL: http://registry:8081
  BELFRY_CONSOLE_URL: http://localhost:8080

x-role: &role
  build:
    context: ..
    dockerfile: deploy/Dockerfile
  environment: *settings
  restart: unless-stopped
  stop_grace_period: 90s
  depends_on:
    registry:
      condition: service_healthy

x-dags: &dags
  working_dir: /dags
  volumes:
    - ${DAGS:-../examples}:/dags:ro

services:
  kafka:
    image: apache/kafka:4.4.0
    restart: unless-stopped
    environment:
      KAFKA_NODE_ID: 1
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_LISTENERS: PLAINTEXT://:9092,CONTROLLER://:9093
      KAFKA_ADVERTISED_LISTENERS: PLAINTEXT://kafka:9092
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@localhost:9093
      KAFKA_LOG_DIRS: /var/lib/kafka/data
      KAFKA_AUTO_CREATE_TOPICS_ENABLE: "false"
      # With no replica to fall back on, a write counts only once it is on disk.
      KAFKA_LOG_FLUSH_INTERVAL_MESSAGES: 1
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_MIN_ISR: 1
      KAFKA_TRANSACTION_ABORT_TIMED_OUT_TRANSACTION_CLEANUP_INTERVAL_MS: 1000
    volumes:
      - kafka:/var/lib/kafka/data
    stop_grace_period: 60s
    healthcheck:
      test: [CMD, /opt/kafka/bin/kafka-cluster.sh, cluster-id, --bootstrap-server, "kafka:9092"]
      interval: 30s
      start_period: 2m

  registry:
    image: confluentinc/cp-schema-registry:8.1.0
    restart: unless-stopped
    environment:
      SCHEMA_REGISTRY_HOST_NAME: registry
      SCHEMA_REGISTRY_KAFKASTORE_BOOTSTRAP_SERVERS: kafka:9092
    depends_on:
      kafka:
        condition: service_healthy
    healthcheck:
      test: [CMD, bash, -c, "</dev/tcp/127.0.0.1/8081"]
      interval: 10s
      start_period: 2m

  scheduler:
    <<: *role
    command: [scheduler]

  task-worker:
    <<: [*role, *dags]
    command: [task-worker]
    environment: &worker
      <<: *settings
      BELFRY_VALUES_KEY: ${BELFRY_VALUES_KEY:-}

  callback-worker:
    <<: [*role, *dags]
    command: [callback-worker]
    environment: *worker

  console:
    <<: *role
    command: [console, --host, 0.0.0.0]
    environment:
      <<: *settings
      BELFRY_CONSOLE_TOKEN: ${BELFRY_CONSOLE_TOKEN:?set it to a secret of at least 16 characters}
    ports:
      - 127.0.0.1:8080:8080

  cli:
    <<: [*role, *dags]
    profiles: [cli]
    restart: "no"
    healthcheck:
      disable: true

volumes:
  kafka:
