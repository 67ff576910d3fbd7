"""The server on the loopback address: one request's time, and many clients at once.

    python benchmarks/server.py DATA [--clients 32] [--seconds 60]

It starts a server of its own. Needs the `benchmark` extra.
"""

import argparse
import json
import os
import statistics
import subprocess
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection, HTTPException
from itertools import cycle
from pathlib import Path

import psutil
from commands import KEYGIST, megabytes_of
from speed import ONE_THREAD

import keygist

Record = dict[str, str]


def ask(connection: HTTPConnection, record: Record) -> int:
    body = json.dumps({"documents": [record]}).encode()
    connection.request("POST", "/v1/predict", body, {"Content-Type": "application/json"})
    reply = connection.getresponse()
    reply.read()
    return reply.status


def one_at_a_time(port: int, records: list[Record]) -> None:
    """Each abstract goes both ways in turn, so that a busy moment slows both alike."""
    model, connection, times = keygist.load(), HTTPConnection("127.0.0.1", port), []
    for record in records:
        started = time.perf_counter()
        model.predict(record["abstract"], title=record["title"])
        between = time.perf_counter()
        if (status := ask(connection, record)) != 200:
            raise SystemExit(f"the server answered {status}")
        times.append((between - started, time.perf_counter() - between))
    own, served = map(statistics.median, zip(*times, strict=True))
    print(f"Median for one abstract: {served * 1000:.1f} ms, {served / own:.2f} times in-process")


def client(port: int, records: list[Record], deadline: float) -> Counter[str]:
    connection, outcomes, turns = HTTPConnection("127.0.0.1", port), Counter[str](), cycle(records)
    while time.monotonic() < deadline:
        try:
            outcomes[str(ask(connection, next(turns)))] += 1
        except (OSError, HTTPException) as error:
            outcomes[type(error).__name__] += 1
            connection.close()
    return outcomes


def all_at_once(
    server: psutil.Popen, port: int, records: list[Record], clients: int, seconds: float
) -> None:
    deadline, sizes = time.monotonic() + seconds, []
    with ThreadPoolExecutor(clients) as pool:
        runs = [pool.submit(client, port, records[n::clients], deadline) for n in range(clients)]
        for _ in range(6):
            time.sleep(seconds / 6)
            sizes.append(f"{megabytes_of(server):.0f}")
        outcomes = sum((run.result() for run in runs), Counter())
    print(f"{clients} clients for {seconds:g} s; replies by status: {dict(outcomes)}")
    print(f"The server's memory at each sixth of that time: {', '.join(sizes)} MB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path, help="the folder that holds benchmarks/")
    parser.add_argument("--clients", type=int, default=32)
    parser.add_argument("--seconds", type=float, default=60)
    arguments = parser.parse_args()
    documents = keygist.read_documents(arguments.data / "benchmarks" / "kp20k.test.jsonl.xz")
    records = [{"title": document.title, "abstract": document.abstract} for document in documents]
    environment = os.environ | ONE_THREAD | {"KEYGIST_TOKEN": ""}
    command = [*KEYGIST, "serve", "--port", "0"]
    with psutil.Popen(command, stderr=subprocess.PIPE, text=True, env=environment) as server:
        try:
            port = int(server.stderr.readline().rpartition(":")[2])
            one_at_a_time(port, records)
            all_at_once(server, port, records, arguments.clients, arguments.seconds)
        finally:
            server.terminate()


if __name__ == "__main__":
    main()
