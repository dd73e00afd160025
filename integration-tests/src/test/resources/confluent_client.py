"""Uses Confluent's own client to publish a DAG, trigger it, and read one event of every type."""

import sys
import time
from pathlib import Path

from confluent_kafka import Consumer, Producer
from confluent_kafka.schema_registry.avro import AvroDeserializer, AvroSerializer
from confluent_kafka.serialization import MessageField, SerializationContext
from sla_misses import connect

DAG = """
dag_id: from_python
schedule: {every: 1s}
max_active_runs: 1
sla: 200ms
long_running: {min_runs: 1, min_excess: 0}
params: {seconds: 0}
on_sla_miss_callback: {noop: true}
tasks: {nap: {shell: "sleep {{ params.seconds }}"}}
"""
TOPICS = (
    "dag-run-events sla-events skipped-intervals overrun-events task-events dag-events callback-events command-results"
)

kafka, registry = connect(Path(sys.argv[1]))
producer = Producer(kafka)
producer.produce("belfry.dags", key="from_python", value=DAG)
producer.flush()

commands = SerializationContext("belfry.commands", MessageField.VALUE)
schema = registry.get_latest_version("belfry.commands-value").schema
encode = AvroSerializer(registry, schema, conf={"auto.register.schemas": False})
trigger = {
    "command_id": "py-1",
    "kind": "TRIGGER",
    "dag_id": "from_python",
    "run_id": "slow",
    "params": '{"seconds": 4}',
}

consumer = Consumer(kafka | {"group.id": "test", "isolation.level": "read_committed", "auto.offset.reset": "earliest"})
unseen = {f"belfry.{topic}" for topic in TOPICS.split()}
consumer.subscribe(list(unseen))
decode = AvroDeserializer(registry)
end = time.monotonic() + 60
while unseen and time.monotonic() < end:
    record = consumer.poll(1)
    if record is None or record.key() != b"from_python":
        continue
    event = decode(record.value(), SerializationContext(record.topic(), MessageField.VALUE))
    unseen.discard(record.topic())
    # Once one run has given it a mean, a slow run raises every other kind of event.
    if trigger and event.get("state") == "SUCCESS" and "dag_version" in event:
        producer.produce("belfry.commands", key="from_python", value=encode(trigger, commands))
        producer.flush()
        trigger = None
consumer.close()
print("unseen:", sorted(unseen), "level:", registry.get_compatibility("belfry.sla-events-value"))
