"""Time and memory for ExpandRank to index a collection and give each document its phrases.

    python benchmarks/expandrank.py DATA [--documents 20000]

It runs the two commands on one core, on the corpus's records. Needs the `benchmark` extra.
"""

import argparse
import tempfile
from pathlib import Path

from commands import cost_of
from speed import use_one_core
from tables.workshop import Workshop


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path, help="the folder that holds corpus/")
    parser.add_argument("--documents", type=int, default=20_000)
    arguments = parser.parse_args()
    use_one_core()
    with tempfile.TemporaryDirectory() as scratch:
        work = Path(scratch)
        records = Workshop(arguments.data, work).corpus_sample(arguments.documents)
        model, results = work / "expandrank", work / "results.jsonl"
        for command in (
            ["train", "expandrank", records, "--out", model],
            ["predict", records, "--model", model, "-o", results],
        ):
            cost = cost_of(*command)
            print(f"{command[0]}: {cost.seconds:.0f} s, {cost.megabytes:.0f} MB", flush=True)
        print(f"{len(results.read_bytes().splitlines()):,} results")


if __name__ == "__main__":
    main()
