"""What the classifiers of phrases learn from."""

import warnings
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from keygist.documents import Document
from keygist.errors import KeygistWarning
from keygist.methods.tables import Floats
from keygist.progress import Progress
from keygist.text.keys import Keys, phrase_keys
from keygist.text.ngrams import Mask, Ngrams
from keygist.training.gold import gold_stems, nothing_matched
from keygist.training.settings import bounded

_FEW_GOLD = 20


@dataclass(frozen=True, kw_only=True)
class SampleSettings:
    max_terms: int = bounded(150_000, 1)
    classifier_records: int = bounded(5000, 1)  # the first; every record adds to the counts


def gold_keys(document: Document, max_words: int) -> Keys:
    return phrase_keys(gold_stems(document, max_words))


def gold_among(ngrams: Ngrams) -> Mask:
    longest = int(ngrams.lengths.max(initial=1))
    return np.isin(ngrams.keys, gold_keys(ngrams.analysis.document, longest))


def stacked(
    described: Iterable[tuple[Ngrams, Floats]], candidate: str, progress: Progress
) -> tuple[Floats, Mask]:
    """Every candidate's features, and whether it is gold. `candidate` says what one is."""
    rows, labels, gold_phrases = [], [], 0
    for ngrams, features in described:
        rows.append(features)
        labels.append(gold_among(ngrams))
        gold_phrases += len(ngrams.analysis.document.keyphrases or ())
    is_gold = np.concatenate(labels)
    if not is_gold.any():
        raise nothing_matched(gold_phrases, len(rows), candidate)
    if is_gold.sum() < _FEW_GOLD:
        message = (
            f"only {is_gold.sum()} gold phrases matched {candidate}: too few to learn much from"
        )
        warnings.warn(message, KeygistWarning, stacklevel=6)
    progress.note(
        f"learning from {len(is_gold):,} candidates in {len(rows):,} records; "
        f"{is_gold.sum():,} of {gold_phrases:,} gold phrases matched one"
    )
    return np.concatenate(rows), is_gold
