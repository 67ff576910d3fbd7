"""CeKE (Caragea et al. 2014): KEA's kind of features, and those of the citation contexts."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from keygist.documents import Document
from keygist.methods.base import Classifier
from keygist.methods.supervised.bayes import BAYES, NaiveBayes
from keygist.methods.supervised.features import FREQUENCIES, Statistics
from keygist.methods.tables import Counts, Floats, counts_of
from keygist.text.analysis import Analysis
from keygist.text.finishing import Candidate
from keygist.text.ngrams import Ints, Ngrams
from keygist.text.noun_phrases import NounPhrases

CONTEXT_FREQUENCIES = "context-frequencies.safetensors"
MAX_WORDS = 3

# A phrase's pattern of tags is a number in base 6: 0 for no word, and 5 for any other tag.
_TAG_DIGITS = {"NN": 1, "NNS": 2, "NNP": 3, "NNPS": 3, "JJ": 4, "JJR": 4, "JJS": 4}
N_PATTERNS = 6**MAX_WORDS


class Sample:
    """A document's candidates, and the phrases of its two kinds of context."""

    def __init__(self, analysis: Analysis) -> None:
        self.phrases = NounPhrases(analysis)
        self.ngrams = Ngrams(analysis, MAX_WORDS, self.phrases.spans(MAX_WORDS))
        self.cited = _context_ngrams(analysis.document.cited_contexts, analysis)
        self.citing = _context_ngrams(analysis.document.citing_contexts, analysis)

    def patterns(self) -> Ints:
        digits = np.array([_TAG_DIGITS.get(tag, 5) for tag in self.phrases.tags] + [0] * MAX_WORDS)
        firsts, places = self.ngrams.firsts[:, None], np.arange(MAX_WORDS)
        shown = digits[self.ngrams.starts[firsts] + places] * (places < self.ngrams.lengths[firsts])
        patterns: Ints = shown @ 6**places
        return patterns

    def counts_in(self, context: Ngrams) -> Ints:
        return counts_of(self.ngrams.keys, context.keys, context.counts)


def _context_ngrams(contexts: Sequence[str], own: Analysis) -> Ngrams:
    joined = Document(abstract="\n\n".join(contexts), language=own.document.language)
    return Ngrams(Analysis(joined), MAX_WORDS)


@dataclass(frozen=True)
class Features:
    frequencies: Counts
    context_frequencies: Counts
    high_tf_idf: float  # as a share of the document's highest
    early_words: int

    def of(self, sample: Sample, counted: bool = False) -> Floats:
        """The pattern, then the paper's other eight: [phrases, 9]."""
        own = Statistics(sample.ngrams, self.frequencies, counted)
        cited, citing = sample.counts_in(sample.cited), sample.counts_in(sample.citing)
        table = self.context_frequencies
        elsewhere = table.of(sample.ngrams.keys, counted & (cited + citing > 0))
        in_contexts = (cited + citing) * np.log2((table.documents - counted + 1) / (elsewhere + 1))
        return np.column_stack(
            [
                sample.patterns(),
                own.tf_idf,
                _of_highest(own.tf_idf) >= self.high_tf_idf,
                own.words_before,
                own.first,
                own.words_before < self.early_words,
                cited > 0,
                citing > 0,
                _of_highest(in_contexts),
            ]
        )


def _of_highest(values: Floats) -> Floats:
    shares: Floats = values / (values.max(initial=0) or 1)
    return shares


class CeKE(Classifier):
    def __init__(self, folder: Path, settings: Mapping[str, Any]) -> None:
        super().__init__(settings)
        self._bayes = NaiveBayes.load(folder / BAYES)
        self._features = Features(
            Counts.load(folder / FREQUENCIES),
            Counts.load(folder / CONTEXT_FREQUENCIES),
            float(settings["high_tf_idf"]),
            int(settings["early_words"]),
        )

    def score(self, analysis: Analysis) -> list[Candidate]:
        sample = Sample(analysis)
        features = self._features.of(sample)
        return sample.ngrams.candidates(self._bayes.probabilities(features), ties=features[:, 1])
