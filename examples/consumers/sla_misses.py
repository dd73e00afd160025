"""Prints every SLA miss, past and future. Its argument is the data folder of `belfry up`.

Needs: pip install 'confluent-kafka[avro]'
"""

import sys
import uuid
from contextlib import closing, suppress
from pathlib import Path

from confluent_kafka import Consumer
from confluent_kafka.schema_registry import SchemaRegistryClient
from confluent_kafka.schema_registry.avro import AvroDeserializer
from confluent_kafka.serialization import MessageField, SerializationContext


def read(file: Path) -> dict[str, str]:
    lines = [line for line in file.read_text().splitlines() if "=" in line and line[0] != "#"]
    return dict(line.split("=", 1) for line in lines)


def connect(data: Path) -> tuple[dict[str, str], SchemaRegistryClient]:
    settings = read(data / "client.properties")
    login = settings["basic.auth.user.info"]
    registry = SchemaRegistryClient({"url": settings["schema.registry.url"], "basic.auth.user.info": login})
    return read(data / "kcat.conf"), registry


def main() -> None:
    kafka, registry = connect(Path(sys.argv[1]))
    # A new group reads from the start. To go on where it stopped, give it a fixed id.
    group = f"sla-misses-{uuid.uuid4()}"
    consumer = Consumer(
        kafka | {"group.id": group, "isolation.level": "read_committed", "auto.offset.reset": "earliest"}
    )
    consumer.subscribe(["belfry.sla-events"])
    decode = AvroDeserializer(registry)
    with closing(consumer), suppress(KeyboardInterrupt):
        while True:
            record = consumer.poll(1)
            if record is not None and not record.error():
                miss = decode(record.value(), SerializationContext(record.topic(), MessageField.VALUE))
                print(miss["dag_id"], miss["run_id"], "was due at", miss["due_at"], flush=True)


if __name__ == "__main__":
    main()
