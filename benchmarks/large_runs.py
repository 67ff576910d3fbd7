"""`--workers` against one process, and memory as a collection grows tenfold.

    python benchmarks/large_runs.py DATA [--documents 20000] [--workers 2]

It runs the command on the corpus's records, from start to end. Needs the `benchmark` extra.
"""

import argparse
import os
import tempfile
from collections.abc import Iterator
from pathlib import Path

from commands import cost_of
from markdown_table import print_table
from speed import ONE_THREAD
from tables.workshop import Workshop

ESTIMATED = 100_000_000  # abstracts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path, help="the folder that holds corpus/")
    parser.add_argument("--documents", type=int, default=20_000)
    parser.add_argument("--workers", type=int, default=2)
    arguments = parser.parse_args()
    os.environ.update(ONE_THREAD)
    few, several, rates = arguments.documents, arguments.workers, []

    def rows(work: Path) -> Iterator[list[str]]:
        workshop = Workshop(arguments.data, work)
        for count, workers in ((few, 1), (few, several), (10 * few, several)):
            out = work / f"{count}-{workers}.jsonl"
            cost = cost_of(
                "predict", workshop.corpus_sample(count), "-o", out, "--workers", workers
            )
            rates.append(count / cost.seconds)
            alone = (work / f"{few}-1.jsonl").read_bytes()
            with out.open("rb") as written:
                is_same = written.read(len(alone)) == alone
            yield [
                f"{count:,}",
                str(workers),
                f"{rates[-1] / rates[0]:.2f}",
                f"{cost.megabytes:.0f} MB",
                "yes" if is_same else "no",
            ]

    with tempfile.TemporaryDirectory() as scratch:
        header = ["Documents", "Workers", "Speed against one", "Peak memory", "Same output"]
        print_table(header, rows(Path(scratch)))
    rate = rates[-1] / several
    print(f"A worker's rate in the last run: {rate:.0f} documents a second")
    print(f"Estimate for {ESTIMATED:,} abstracts: {ESTIMATED / rate / 3600:.0f} core-hours")


if __name__ == "__main__":
    main()
