"""What the search options and the int8 decoder do to CopyRNN's scores, on validation data.

    python benchmarks/search.py DATA

Needs the `train` extra, to export the bundled weights in float32.
"""

import argparse
import shutil
import tempfile
import time
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from markdown_table import print_table

import keygist
from keygist.methods.copyrnn import files
from keygist.models.folder import writing_model
from keygist.training.copyrnn.export import export, load_weights
from keygist.training.copyrnn.network import CopyRNN
from keygist.training.copyrnn.settings import NetworkSettings
from keygist.training.settings import override

METRICS = ("present_f1@5", "present_f1@10", "present_f1@M", "absent_r@10", "absent_r@50")


def in_float32(model: keygist.Model, out: Path) -> keygist.Model:
    weights = load_weights(model.folder)
    network = CopyRNN(
        override(NetworkSettings(), model.manifest.settings),
        n_words=len(weights[files.EMBEDDING]),
        n_generated=len(weights["word_bias"]),
        copy=True,
    )
    network.load_state_dict(weights)
    with writing_model(out, replace(model.manifest)) as folder:
        shutil.copy(model.folder / files.VOCABULARY, folder)
        export(network.eval(), folder, quantize=False)
    return keygist.load(out)


def rows(documents: list[keygist.Document], scratch: Path) -> Iterator[list[str]]:
    bundled = keygist.load("copyrnn")
    variants = {
        "defaults": (bundled, 10),
        "`--top auto`": (bundled, "auto"),
        "`--one-word`": (keygist.load("copyrnn", one_word=True), 10),
        "`--beam-width 50`": (keygist.load("copyrnn", beam_width=50), 10),
        "float32 decoder": (in_float32(bundled, scratch / "float32"), 10),
    }
    times = []
    for label, (model, top) in variants.items():
        started = time.process_time()
        results = list(model.predict_many(documents, top=top, absent=50))
        times.append(time.process_time() - started)
        predictions = {d.id: phrases for d, phrases in zip(documents, results, strict=True)}
        scores = keygist.evaluate(documents, predictions=predictions).scores
        yield [label, *(f"{scores[name]:.3f}" for name in METRICS), f"{times[0] / times[-1]:.1f}"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path, help="the folder that holds benchmarks/")
    path = parser.parse_args().data / "benchmarks" / "kp20k.valid.jsonl.xz"
    with tempfile.TemporaryDirectory() as scratch:
        header = ["", *(f"`{name}`" for name in METRICS), "Relative speed"]
        print_table(header, rows(list(keygist.read_documents(path)), Path(scratch)))


if __name__ == "__main__":
    main()
