import os
import time
from datetime import datetime

from airflow.providers.standard.operators.bash import BashOperator
from airflow.sdk import DAG, chain

FOLDER = os.environ["AIRFLOW_HOME"]
WIDE_DAGS, WIDTH, LENGTH, SLOT_SECONDS = map(int, os.environ["SHAPE"].split())


def stamps(file, count):
    command = f"echo $EPOCHREALTIME >> '{FOLDER}/{file}'"
    return [
        BashOperator(task_id=f"t{n}", bash_command=command, do_xcom_push="TUNED" not in os.environ)
        for n in range(count)
    ]


def note_success(context):
    with open(f"{FOLDER}/callback", "a") as file:
        print(time.time(), file=file)


for number in range(WIDE_DAGS):
    with DAG(f"wide{number}", is_paused_upon_creation=False):
        stamps("wide", WIDTH)

with DAG("chain", is_paused_upon_creation=False, on_success_callback=note_success):
    chain(*stamps("chain", LENGTH))

with DAG("slot", schedule=f"* * * * * */{SLOT_SECONDS}", start_date=datetime(2025, 1, 1)):
    stamps("slot", 1)
