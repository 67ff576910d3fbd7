"""KEA (Witten et al. 1999)."""

from collections.abc import Mapping
from itertools import combinations
from pathlib import Path
from typing import Any

import numpy as np

from keygist.methods.base import Classifier
from keygist.methods.supervised.bayes import BAYES, NaiveBayes
from keygist.methods.supervised.features import FREQUENCIES, Statistics
from keygist.methods.tables import Counts, Floats
from keygist.options import check_count
from keygist.text.analysis import Analysis
from keygist.text.finishing import Candidate
from keygist.text.ngrams import Ngrams


def kea_features(ngrams: Ngrams, frequencies: Counts, counted: bool = False) -> Floats:
    statistics = Statistics(ngrams, frequencies, counted)
    return np.column_stack([statistics.tf_idf, statistics.first])


class KEA(Classifier):
    def __init__(self, folder: Path, settings: Mapping[str, Any]) -> None:
        super().__init__(settings)
        self._max_words = settings["max_phrase_words"]
        check_count("max_phrase_words", self._max_words, 1)
        self._frequencies = Counts.load(folder / FREQUENCIES)
        self._bayes = NaiveBayes.load(folder / BAYES)

    def score(self, analysis: Analysis) -> list[Candidate]:
        """Ties go to the higher tf-idf. A part of a better phrase loses 1, and so comes last."""
        ngrams = Ngrams(analysis, self._max_words)
        features = kea_features(ngrams, self._frequencies)
        ranked = ngrams.candidates(self._bayes.probabilities(features), ties=features[:, 0])
        parts: set[tuple[str, ...]] = set()
        for index, candidate in enumerate(ranked):
            stems = analysis.language.stems(candidate.words)
            if stems in parts:
                ranked[index] = candidate._replace(score=candidate.score - 1)
            parts.update(
                stems[start:stop] for start, stop in combinations(range(len(stems) + 1), 2)
            )
        return ranked
