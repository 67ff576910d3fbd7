"""EK-CRF learns from the gold labels, and from what an expert would say of three kinds of word."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from keygist.documents import Document
from keygist.methods.sequence.crf import Mask
from keygist.methods.sequence.ek_crf import WEIGHTS, Weights, attributes, feature_keys
from keygist.methods.tables import Counts, look_up
from keygist.methods.unsupervised.tfidf import FREQUENCIES
from keygist.progress import Progress
from keygist.text.analysis import Analysis
from keygist.text.keys import Keys, stem_keys
from keygist.training.baselines.counting import KeyCounter, distinct_stems
from keygist.training.baselines.linear_crf import LinearCRF, Texts, Usage
from keygist.training.gold import gold_labels, gold_stems, nothing_matched
from keygist.training.settings import Scheme, bounded, share

_EXPERT_ROUNDS = 2
_KNOWN_WORD_RECORDS = 2  # a known keyphrase word is in so many records' keyphrases,
_KNOWN_WORD_SHARE = 0.5  # and for this share of those whose text has it


@dataclass(frozen=True, kw_only=True)
class Settings:
    max_terms: int = bounded(100_000, 1)
    classifier_records: int = bounded(2000, 1)  # the first; every record adds to the counts
    max_phrase_words: int = bounded(8, 1)
    variance: float = bounded(0.1, 1e-6)
    iterations: int = bounded(60, 1)
    expert_weight: float = share(0.3)  # beside the gold labels; 0 is a plain CRF
    expert_target: float = share(0.9)
    expert_strength: float = bounded(5.0, 1e-6)


LABELLED = True
resolve_settings = Scheme(groups=[Settings()]).resolve


def fit(
    records: Iterable[Document], settings: Mapping[str, Any], seed: int, progress: Progress
) -> dict[str, bytes]:
    occurring, gold, sample = KeyCounter(), KeyCounter(), list[Analysis]()
    max_words = settings["max_phrase_words"]
    for analysis in map(Analysis, records):
        occurring.add(distinct_stems(analysis))
        phrases = gold_stems(analysis.document, max_words)
        gold.add(stem_keys({stem for stems in phrases for stem in stems}))
        if len(sample) < settings["classifier_records"]:
            sample.append(analysis)
    labels = np.array([label for text in sample for label in gold_labels(text, max_words)], int)
    if not labels.any():
        gold_phrases = sum(len(analysis.document.keyphrases or ()) for analysis in sample)
        raise nothing_matched(gold_phrases, len(sample), f"a phrase of up to {max_words} words")
    sample = [analysis for analysis in sample if analysis.tokens]
    frequencies = occurring.table(settings["max_terms"])
    described = [attributes(analysis, frequencies) for analysis in sample]
    keys, features = _feature_matrix(described)
    progress.note(f"learning {len(keys):,} features from {len(sample):,} records")

    texts = Texts(np.array([len(analysis.tokens) for analysis in sample]))
    crf, observed = LinearCRF(features, texts, settings["variance"]), texts.observed(labels)
    crf.fit(observed, settings["iterations"])
    if weight := settings["expert_weight"]:
        keyphrase_words = gold.table(least=_KNOWN_WORD_RECORDS)
        marked = np.vstack([labelled_features(v, frequencies, keyphrase_words) for v in described])
        for _ in range(_EXPERT_ROUNDS):
            expert = crf.constrained(marked, settings["expert_target"], settings["expert_strength"])
            mixed = (a + weight * (b - a) for a, b in zip(observed, expert, strict=True))
            crf.fit(Usage(*mixed), settings["iterations"] // 3 + 1)
    emissions, transitions = crf.weights
    weights = Weights(keys, emissions.astype(np.float32), transitions)
    return {WEIGHTS: weights.to_bytes(), FREQUENCIES: frequencies.to_bytes()}


def _feature_matrix(described: Sequence[Mapping[str, NDArray[Any]]]) -> tuple[Keys, csr_array]:
    """The features that occur more than once, and which of them each token has."""
    by_token = np.vstack(list(map(feature_keys, described)))
    keys, counts = np.unique(by_token, return_counts=True)
    keys = keys[counts > 1]
    columns, found = look_up(keys, by_token)
    row_starts = np.append(0, found.sum(1).cumsum())
    return keys, csr_array((np.ones(len(columns)), columns, row_starts), (len(found), len(keys)))


def labelled_features(
    values: Mapping[str, NDArray[Any]], frequencies: Counts, keyphrase_words: Counts
) -> Mask:
    """The title's nouns, known keyphrase words, and what three extractors choose: [tokens, 3]."""
    in_keyphrases = keyphrase_words.of(values["word"])
    enough = np.maximum(_KNOWN_WORD_SHARE * frequencies.of(values["word"]), 1)
    return np.column_stack(
        [values["noun"] & values["title"], in_keyphrases >= enough, values["votes"] == 3]
    )
