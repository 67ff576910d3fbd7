"""Whether the default model's scores are the chances of being gold, and what the cuts do."""

from pathlib import Path

import numpy as np
from markdown_table import table

import keygist
from keygist.evaluation.matching import key_of, keys_of
from tables.plot import save
from tables.workshop import Workshop

TEST = "kp20k.test"
EDGES = np.array([0.02, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8])
LEAST_IN_BIN = 30
CUTS = {
    "defaults": {},
    "`--top auto`": {"top": "auto"},
    "`--min-score 0.1`": {"min_score": 0.1},
    "`--min-score 0.5`": {"min_score": 0.5},
    "`--diversity 0.3`": {"diversity": 0.3},
    "`--diversity 0.5`": {"diversity": 0.5},
    "`--diversity 1`": {"diversity": 1.0},
}


def outcomes(documents: list[keygist.Document], **cut: object) -> dict[str, np.ndarray]:
    """For each kind of phrase: [2, phrases], their scores and whether they are gold."""
    rows: dict[str, list[tuple[float, bool]]] = {"present": [], "absent": []}
    results = keygist.load("gist").predict_many(documents, **cut)
    for document, phrases in zip(documents, results, strict=True):
        gold = keys_of(document.keyphrases, distinct=True)
        for phrase in phrases:
            kind = "present" if phrase.present else "absent"
            rows[kind].append((phrase.score, key_of(phrase.text) in gold))
    return {kind: np.reshape(found, (-1, 2)).T for kind, found in rows.items()}


def binned(scores: np.ndarray, hits: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each bin's size, mean score and share of gold."""
    bins = EDGES.searchsorted(scores)
    sizes = np.bincount(bins)
    said, seen = (np.bincount(bins, values) / np.maximum(sizes, 1) for values in (scores, hits))
    return sizes, said, seen


def cuts(workshop: Workshop) -> str:
    documents, rows = workshop.documents(TEST), []
    for label, cut in CUTS.items():
        scores = keygist.evaluate(documents, model="gist", absent=0, **cut).scores
        said, hits = outcomes(documents, absent=0, **cut)["present"]
        figures = said.mean(), hits.mean(), scores["present_f1@5"], scores["present_f1@M"]
        rows.append([label, f"{len(hits) / len(documents):.1f}", *map("{:.3f}".format, figures)])
    header = ["", "Present phrases", "Mean score", "Gold", "`present_f1@5`", "`present_f1@M`"]
    return table(header, rows)


def draw_reliability(workshop: Workshop, path: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(4.6, 4.4), layout="constrained")
    axes = figure.subplots()
    axes.plot([0, 1], [0, 1], color="0.7", linestyle="--")
    for kind, found in outcomes(workshop.documents(TEST), top=10, absent=10).items():
        sizes, said, seen = binned(*found)
        label = f"{kind}: mean gap {sizes @ abs(said - seen) / sizes.sum():.3f}"
        sizes, said, seen = (values[sizes >= LEAST_IN_BIN] for values in (sizes, said, seen))
        errors = 1.96 * np.sqrt(seen * (1 - seen) / sizes)
        axes.errorbar(said, seen, errors, marker="o", markersize=4, label=label)
    axes.set(xlabel="Score", ylabel="Share that is gold", xlim=(0, 1), ylim=(0, 1))
    axes.legend(loc="upper left", frameon=False)
    save(figure, path)
