"""What each preset, and each part of `cpu`, gets from a few minutes of training on one core.

    python benchmarks/presets.py DATA [--records 10000] [--minutes 3]

Needs the `train` extra. A run ends after one epoch or at the time limit.
"""

import argparse
import json
import tempfile
from collections.abc import Iterator
from dataclasses import asdict
from itertools import islice
from pathlib import Path

from markdown_table import print_table

import keygist

METRICS = ("present_f1@5", "absent_r@50")
VARIANTS = {
    "`cpu`": ("cpu", {}),
    "`cpu`, `optimizer=adam`": ("cpu", {"optimizer": "adam"}),
    "`cpu`, `embedding_start=uniform`": ("cpu", {"embedding_start": "uniform"}),
    "`cpu`, `hints=false`": ("cpu", {"hints": False}),
    "`paper`": ("paper", {}),
}


def copy_start(source: Path, target: Path, count: int) -> Path:
    documents = islice(keygist.read_documents(source), count)
    target.write_text("".join(json.dumps(asdict(d)) + "\n" for d in documents), encoding="utf-8")
    return target


def rows(train: Path, valid: Path, minutes: float) -> Iterator[list[str]]:
    for index, (label, (preset, settings)) in enumerate(VARIANTS.items()):
        manifest = keygist.train(
            "copyrnn",
            train,
            valid=valid,
            out=train.with_name(f"model-{index}"),
            preset=preset,
            settings={"epochs": 1, **settings},
            max_minutes=minutes,
            device="cpu",
            threads=1,
        ).manifest
        seen = manifest.training["epochs"] * manifest.training["records"]
        scores = (f"{manifest.validation[name]:.3f}" for name in ("loss", *METRICS))
        yield [label, f"{seen:,.0f}", *scores]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path, help="the folder that holds corpus/ and benchmarks/")
    parser.add_argument("--records", type=int, default=10_000)
    parser.add_argument("--minutes", type=float, default=3)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        corpus = arguments.data / "corpus" / "computing.train-0.jsonl.xz"
        train = copy_start(corpus, Path(scratch, "train.jsonl"), arguments.records)
        valid = copy_start(
            arguments.data / "benchmarks" / "kp20k.valid.jsonl.xz",
            Path(scratch, "valid.jsonl"),
            200,
        )
        header = ["", "Records seen", "Loss", *(f"`{name}`" for name in METRICS)]
        print_table(header, rows(train, valid, arguments.minutes))


if __name__ == "__main__":
    main()
