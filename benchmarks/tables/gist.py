"""The default model's tables."""

from markdown_table import table
from systems import load_model, load_yake

import keygist
from tables import ablation, calibration
from tables.meng import NEWS, PAPER, SETS
from tables.page import cell
from tables.workshop import System, Workshop

GIST = System("gist")
FIELDS = ("computing.valid", "engineering.valid", "other.valid", f"{NEWS}.test")
ADAPTING_RECORDS = (200, 1000)


def tables(workshop: Workshop) -> dict[str, str]:
    return {
        "gist-sets": _sets(workshop),
        "gist-fields": _fields(workshop),
        "gist-cuts": calibration.cuts(workshop),
        "gist-ablation": ablation.tables(workshop.documents("kp20k.valid")),
        "gist-adapting": _adapting(workshop),
    }


def _sets(workshop: Workshop) -> str:
    tests = [f"{name}.test" for name in SETS]
    results = [workshop.score(workshop.bundled(GIST, test), test) for test in tests]
    rows = [
        [f"`{metric}`"]
        + [
            f"{cell(result, metric)} ({theirs:.3f})"
            for result, theirs in zip(results, published["CopyRNN"], strict=True)
        ]
        for metric, published in PAPER.items()
    ]
    own_count = System("gist", top="auto")
    chosen = [workshop.score(workshop.bundled(own_count, test), test) for test in tests]
    rows.append(["`present_f1@M`", *(cell(result, "present_f1@M") for result in chosen)])
    return table(["", *SETS.values()], rows)


def _fields(workshop: Workshop) -> str:
    gist, yake, rows = load_model("gist"), load_yake(), []
    for name in FIELDS:
        documents = workshop.documents(name)
        ours, theirs = (keygist.evaluate(documents, predictions=p(documents)) for p in (gist, yake))
        metric = "all_f1@10" if name.startswith(NEWS) else "present_f1@5"
        ratio = ours.scores[metric] / theirs.scores[metric]
        said, hits = calibration.outcomes(documents, absent=3)["absent"]
        given = [f"{len(hits) / len(documents):.2f}"]
        given += [f"{values.mean():.2f}" if len(values) else "" for values in (said, hits)]
        scores = [cell(ours, metric), cell(theirs, metric), f"{ratio:.2f}"]
        rows.append([f"`{name}`", f"`{metric}`", *scores, *given])
    header = ["", "Score", "Gist", "YAKE", "Ratio", "Absent phrases", "Mean score", "Gold"]
    return table(header, rows)


def _adapting(workshop: Workshop) -> str:
    test, rows = "inspec.test", []
    predictions = {"bundled": workshop.bundled(GIST, test)}
    for count in ADAPTING_RECORDS:
        sample = workshop.sample("inspec.train", count)
        system = System("default", f"gist-{count}")
        predictions[f"adapted to {count:,} records"] = workshop.trained(
            system, test, [sample], None
        )
    for label, file in predictions.items():
        result = workshop.score(file, test)
        rows.append([label, *(cell(result, metric) for metric in PAPER)])
    return table(["", *(f"`{metric}`" for metric in PAPER)], rows)
