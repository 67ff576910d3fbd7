"""Documents a second on one core, for CopyRNN at beam 200 and for KeyBERT, with peak memory.

    python benchmarks/speed.py DATA [--documents 200]

Needs the `benchmark` extra, and Linux or macOS. Each system runs in a process of its own, on the
first documents of kp20k.test. Loading and a warm-up are left out of the rate.
"""

import argparse
import json
import os
import resource
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from itertools import islice
from pathlib import Path

from markdown_table import print_table

import keygist

ONE_THREAD = {
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    "TOKENIZERS_PARALLELISM": "false",
}
Predictor = Callable[[list[keygist.Document]], object]


def load_copyrnn() -> Predictor:
    model = keygist.load("copyrnn", beam_width=200, beam_depth=6)
    return lambda documents: list(model.predict_many(documents, top=10, absent=50))


def load_keybert() -> Predictor:
    from keybert import KeyBERT
    from sentence_transformers import SentenceTransformer

    model = KeyBERT(SentenceTransformer("sentence-transformers/all-MiniLM-L6-v2", device="cpu"))
    # All documents in one call is its fastest way: a candidate that they share is embedded once.
    return lambda documents: model.extract_keywords(
        [f"{document.title}. {document.abstract}" for document in documents],
        keyphrase_ngram_range=(1, 2),
        stop_words="english",
        top_n=10,
    )


SYSTEMS = {"CopyRNN": load_copyrnn, "KeyBERT": load_keybert}


def measure(system: str, data: Path, count: int) -> dict[str, float]:
    path = data / "benchmarks" / "kp20k.test.jsonl.xz"
    documents = list(islice(keygist.read_documents(path), count))
    predict = SYSTEMS[system]()
    predict(documents[:2])
    started = time.perf_counter()
    predict(documents)
    rate = len(documents) / (time.perf_counter() - started)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return {"rate": rate, "megabytes": peak / (1e6 if sys.platform == "darwin" else 1e6 / 1024)}


def seconds_to_first_result() -> float:
    example = Path(__file__).parent.parent / "examples" / "abstract.txt"
    started = time.perf_counter()
    subprocess.check_output([sys.executable, "-m", "keygist", "predict", example])
    return time.perf_counter() - started


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path, help="the folder that holds benchmarks/")
    parser.add_argument("--documents", type=int, default=200)
    parser.add_argument("--system", choices=SYSTEMS, help="measure this one alone, as JSON")
    arguments = parser.parse_args()
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    os.environ.update(ONE_THREAD)
    if arguments.system:
        print(json.dumps(measure(arguments.system, arguments.data, arguments.documents)))
        return
    results = {
        system: json.loads(subprocess.check_output([sys.executable, *sys.argv, "--system", system]))
        for system in SYSTEMS
    }
    peer = results["KeyBERT"]["rate"]
    print_table(
        ["", "Documents a second", "Ratio to KeyBERT", "Peak memory"],
        [
            [
                system,
                f"{got['rate']:.1f}",
                f"{got['rate'] / peer:.1f}",
                f"{got['megabytes']:.0f} MB",
            ]
            for system, got in results.items()
        ],
    )
    first = statistics.median(seconds_to_first_result() for _ in range(5))
    print(f"First result, from starting the command: {first:.2f} s (median of 5)")


if __name__ == "__main__":
    main()
