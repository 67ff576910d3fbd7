"""Accuracy, speed on one core and peak memory, for the bundled models, YAKE and KeyBERT.

    python benchmarks/speed.py DATA [--documents 50] [--rounds 20] [--only NAME...] [--plot FILE]

Needs the `benchmark` extra, and Linux or macOS. Each system has a process of its own. They take
turns, so that a busy moment slows all alike, and each round has the next documents of kp20k.test.
Loading and a warm-up are left out of the rate. KeyBERT's noun-phrase vectorizer runs where
`keyphrase-vectorizers` and spaCy's `en_core_web_sm` are installed.
"""

import argparse
import json
import multiprocessing
import os
import resource
import statistics
import subprocess
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack
from functools import cache
from itertools import chain
from pathlib import Path

from markdown_table import print_table
from speed_plot import draw
from systems import SYSTEMS, Predictor, installed

import keygist

ONE_THREAD = {
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    "TOKENIZERS_PARALLELISM": "false",
}
PEERS = ("YAKE", "KeyBERT")
METRICS = ("present_f1@5", "present_f1@10")
ROOT = Path(__file__).parent.parent


@cache
def warmed_up(system: str) -> Predictor:
    predict = SYSTEMS[system]()
    predict([keygist.Document(title="A warm-up", abstract="This loads what is loaded late.")])
    return predict


def measure(system: str, documents: list[keygist.Document]) -> dict:
    predict = warmed_up(system)
    started = time.perf_counter()
    phrases = predict(documents)
    rate = len(documents) / (time.perf_counter() - started)
    return {"rate": rate, "megabytes": peak_megabytes(), "phrases": phrases}


def peak_megabytes() -> float:
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak / (1e6 if sys.platform == "darwin" else 1e6 / 1024)


def take_turns(systems: list[str], rounds: list[list[keygist.Document]]) -> dict[str, dict]:
    results: dict[str, list[dict]] = {system: [] for system in systems}
    fresh = multiprocessing.get_context("spawn")
    with ExitStack() as stack:
        pools = {system: stack.enter_context(ProcessPoolExecutor(1, fresh)) for system in systems}
        for documents in rounds:
            for system, pool in pools.items():
                results[system].append(pool.submit(measure, system, documents).result())
    return {system: summary(got, rounds) for system, got in results.items()}


def summary(turns: list[dict], rounds: list[list[keygist.Document]]) -> dict[str, float]:
    predictions = [phrases for turn in turns for phrases in turn["phrases"]]
    scores = keygist.evaluate(chain.from_iterable(rounds), predictions=predictions).scores
    rate = statistics.harmonic_mean([turn["rate"] for turn in turns], list(map(len, rounds)))
    return {"rate": rate, "megabytes": turns[-1]["megabytes"]} | {m: scores[m] for m in METRICS}


def seconds_to_first_result() -> float:
    example = ROOT / "examples" / "abstract.txt"
    started = time.perf_counter()
    subprocess.check_output([sys.executable, "-m", "keygist", "predict", example])
    return time.perf_counter() - started


def use_one_core() -> None:
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    os.environ.update(ONE_THREAD)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path, help="the folder that holds benchmarks/")
    parser.add_argument("--documents", type=int, default=50, help="in each round")
    parser.add_argument("--rounds", type=int, default=20)
    parser.add_argument("--only", nargs="+", choices=SYSTEMS, metavar="NAME")
    parser.add_argument("--plot", type=Path, help="[default: docs/speed.svg, unless --only]")
    parser.add_argument("--system", choices=SYSTEMS, help="measure this one alone, as JSON")
    arguments = parser.parse_args()
    use_one_core()
    documents = list(keygist.read_documents(arguments.data / "benchmarks" / "kp20k.test.jsonl.xz"))
    size = arguments.documents
    rounds = [documents[at : at + size] for at in range(0, len(documents), size)][
        : arguments.rounds
    ]
    if arguments.system:
        print(json.dumps(take_turns([arguments.system], rounds)[arguments.system]))
        return
    results = take_turns(arguments.only or installed(), rounds)
    peers = [peer for peer in PEERS if peer in results]
    print_table(
        [
            "",
            "F1@5",
            "F1@10",
            "Documents a second",
            *(f"Ratio to {p}" for p in peers),
            "Peak memory",
        ],
        [
            [
                system,
                *(f"{got[metric]:.3f}" for metric in METRICS),
                f"{got['rate']:.1f}",
                *(f"{got['rate'] / results[peer]['rate']:.2f}" for peer in peers),
                f"{got['megabytes']:.0f} MB",
            ]
            for system, got in results.items()
        ],
    )
    first = statistics.median(seconds_to_first_result() for _ in range(5))
    print(f"First result, from starting the command: {first:.2f} s (median of 5)")
    if arguments.plot or not arguments.only:
        draw(results, arguments.plot or ROOT / "docs" / "speed.svg")


if __name__ == "__main__":
    main()
