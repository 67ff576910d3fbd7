"""Precision, recall and F1 under each protocol, with bootstrap intervals."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from keygist.documents import Document
from keygist.errors import InputError
from keygist.evaluation.matching import Key, Source, keys_of

Floats = NDArray[np.float64]


class Protocol(NamedTuple):
    distinct_gold: bool
    f1_of_means: bool  # else the mean of each document's F1


DEFAULT_PROTOCOL = "meng2017-dedup"
PROTOCOLS = {
    DEFAULT_PROTOCOL: Protocol(distinct_gold=True, f1_of_means=False),
    "meng2017": Protocol(distinct_gold=False, f1_of_means=False),
    "chan2019": Protocol(distinct_gold=True, f1_of_means=True),
}
# M is as many as were predicted, and O as many as are gold.
CUTOFFS = {
    "present": ("5", "10", "M", "O"),
    "absent": ("5", "10", "50", "M", "O"),
    "all": ("5", "10", "M", "O"),
}
RESAMPLES = 1000


@dataclass(frozen=True, kw_only=True)
class Evaluation:
    """Scores by name, such as `present_f1@5`, each with its 95% bootstrap interval."""

    protocol: str
    documents: int
    scores: dict[str, float]
    intervals: dict[str, tuple[float, float]]
    gold_phrases: int
    unpredicted: int = 0  # gold documents with no prediction, which score 0


def protocol_named(name: str) -> Protocol:
    if name not in PROTOCOLS:
        raise InputError(f"unknown protocol {name!r}; choose from {', '.join(PROTOCOLS)}")
    return PROTOCOLS[name]


def measure(pairs: Iterable[tuple[Document, Sequence[str]]], protocol: str) -> Evaluation:
    """Score each document's predicted phrases, which are best first."""
    rules = protocol_named(protocol)
    names: list[str] = []
    rows = []
    for document, predicted in pairs:
        row = _document_row(document, predicted, rules)
        names = list(row)
        rows.append(np.array(list(row.values())))
    if not rows:
        raise InputError("there are no gold documents to score")
    table = np.stack(rows)  # [documents, statistics]
    scores = _scores(dict(zip(names, table.mean(0), strict=True)), rules)
    resampled = _scores(dict(zip(names, _resampled_means(table).T, strict=True)), rules)
    bounds = {name: np.quantile(values, [0.025, 0.975]) for name, values in resampled.items()}
    return Evaluation(
        protocol=protocol,
        documents=len(table),
        scores={name: float(value) for name, value in scores.items()},
        intervals={name: (float(low), float(high)) for name, (low, high) in bounds.items()},
        gold_phrases=int(table[:, names.index("gold")].sum()),
    )


def _document_row(document: Document, phrases: Sequence[str], rules: Protocol) -> dict[str, float]:
    source, language = Source(document), document.language
    gold = source.by_presence(
        keys_of(document.keyphrases or (), language, distinct=rules.distinct_gold)
    )
    predicted = source.by_presence(keys_of(phrases, language, distinct=True))
    row: dict[str, float] = {}
    for kind, cutoffs in CUTOFFS.items():
        wanted = len(gold[kind])
        for cutoff in cutoffs:
            k = (
                {"M": len(predicted[kind]), "O": wanted}[cutoff]
                if cutoff.isalpha()
                else int(cutoff)
            )
            hits = _hits(predicted[kind][:k], gold[kind])
            row[f"{kind}_p@{cutoff}"] = hits / max(k, 1)
            row[f"{kind}_r@{cutoff}"] = hits / max(wanted, 1)
            row[f"{kind}_f1@{cutoff}"] = 2 * hits / max(k + wanted, 1)
    return row | {
        "gold": len(gold["all"]),
        "wanted": len(gold["present"]),
        "given": len(predicted["present"]) if gold["present"] else 0,
        "hits": _hits(predicted["present"], gold["present"]),
    }


def _hits(predicted: list[Key], gold: list[Key]) -> int:
    return len(set(gold).intersection(predicted))


def _ratio(top: Floats, bottom: Floats) -> Floats:
    return top / np.where(bottom > 0, bottom, 1)


def _scores(means: dict[str, Floats], rules: Protocol) -> dict[str, Floats]:
    """The scores from the statistics' means: one value each, or one for each resample."""
    scores = {name: value for name, value in means.items() if "@" in name}
    if rules.f1_of_means:
        for name in [name for name in scores if "_f1@" in name]:
            precision, recall = (scores[name.replace("_f1@", part)] for part in ("_p@", "_r@"))
            scores[name] = _ratio(2 * precision * recall, precision + recall)
    gold, wanted, given, hits = (means[name] for name in ("gold", "wanted", "given", "hits"))
    return scores | {
        "set_p": _ratio(hits, given),
        "set_r": _ratio(hits, wanted),
        "set_f1": _ratio(2 * hits, given + wanted),
        "present_share": _ratio(wanted, gold),
        "absent_share": _ratio(gold - wanted, gold),
    }


def _resampled_means(table: Floats) -> Floats:
    random, n = np.random.default_rng(0), len(table)
    draws = (np.bincount(random.integers(n, size=n), minlength=n) for _ in range(RESAMPLES))
    return np.stack([counts @ table for counts in draws]) / n
