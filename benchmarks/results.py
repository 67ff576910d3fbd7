"""The bundled CopyRNN and RNN beside Tables 1 to 4 of Meng et al. 2017, as Markdown.

    python benchmarks/results.py DATA [--predictions DIR]

Each model is asked for 10 present and 50 absent phrases.
"""

import argparse
import tempfile
from pathlib import Path

from markdown_table import print_table

import keygist
from keygist.formats.writers import as_json_line

MODELS = {"copyrnn": "CopyRNN", "rnn": "RNN"}
SETS = {
    "inspec": "Inspec",
    "krapivin": "Krapivin",
    "nus": "NUS",
    "semeval": "SemEval",
    "kp20k": "KP20k",
}
NEWS = "duc2001"

# What the paper prints, in the order of SETS.
PAPER_PRESENT_SHARE = ["55.7%", "44.7%", "67.8%", "42.0%", "-"]
PAPER = {
    "present_f1@5": {
        "copyrnn": [0.292, 0.302, 0.342, 0.291, 0.328],
        "rnn": [0.000, 0.002, 0.005, 0.004, 0.138],
    },
    "present_f1@10": {
        "copyrnn": [0.336, 0.252, 0.317, 0.296, 0.255],
        "rnn": [0.000, 0.001, 0.004, 0.003, 0.009],
    },
    "absent_r@10": {
        "copyrnn": [0.051, 0.116, 0.078, 0.049, 0.115],
        "rnn": [0.032, 0.095, 0.060, 0.045, 0.076],
    },
    "absent_r@50": {
        "copyrnn": [0.101, 0.195, 0.144, 0.075, 0.189],
        "rnn": [0.057, 0.155, 0.107, 0.065, 0.129],
    },
}
PAPER_NEWS = {"copyrnn": "0.165", "rnn": "-"}


def score(model: str, gold: Path, saved: Path) -> keygist.Evaluation:
    documents = list(keygist.read_documents(gold))
    results = keygist.load(model).predict_many(documents, top=10, absent=50)
    saved.write_text("".join(map(as_json_line, documents, results)), encoding="utf-8")
    return keygist.evaluate(documents, predictions=saved)


def cell(result: keygist.Evaluation, metric: str) -> str:
    low, high = result.intervals[metric]
    return f"{result.scores[metric]:.3f} ± {(high - low) / 2:.3f}"


def print_tables(results: dict[str, dict[str, keygist.Evaluation]]) -> None:
    shares = [results["copyrnn"][name] for name in SETS]
    print_table(
        ["", *SETS.values()],
        [
            ["Documents", *(f"{result.documents:,}" for result in shares)],
            ["Gold phrases", *(f"{result.gold_phrases:,}" for result in shares)],
            ["Present", *(f"{result.scores['present_share']:.1%}" for result in shares)],
            ["Absent", *(f"{result.scores['absent_share']:.1%}" for result in shares)],
            ["Present, paper", *PAPER_PRESENT_SHARE],
        ],
    )
    for metric, published in PAPER.items():
        rows = []
        for model, label in MODELS.items():
            rows.append([label, *(cell(results[model][name], metric) for name in SETS)])
            rows.append([f"{label}, paper", *(f"{value:.3f}" for value in published[model])])
        print_table([f"`{metric}`", *SETS.values()], rows)
    print_table(
        ["DUC-2001", "`all_f1@10`", "`present_f1@10`", "Paper"],
        [
            [
                label,
                *(cell(results[model][NEWS], m) for m in ("all_f1@10", "present_f1@10")),
                PAPER_NEWS[model],
            ]
            for model, label in MODELS.items()
        ],
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path, help="the folder that holds benchmarks/")
    parser.add_argument("--predictions", type=Path, help="keep them here, for another scorer")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = arguments.predictions or Path(scratch)
        folder.mkdir(parents=True, exist_ok=True)
        results = {
            model: {
                name: score(
                    model,
                    arguments.data / "benchmarks" / f"{name}.test.jsonl.xz",
                    folder / f"{model}.{name}.jsonl",
                )
                for name in [*SETS, NEWS]
            }
            for model in MODELS
        }
    print_tables(results)


if __name__ == "__main__":
    main()
