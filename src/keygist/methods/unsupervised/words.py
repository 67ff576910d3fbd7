"""The words that the unsupervised methods score, and the step from words to phrases."""

from abc import abstractmethod
from collections.abc import Iterable

import numpy as np

from keygist.methods.base import Ranker
from keygist.methods.tables import Floats
from keygist.text.analysis import Analysis
from keygist.text.finishing import Candidate
from keygist.text.keys import Keys, grouped, stem_keys
from keygist.text.ngrams import Ints, Mask
from keygist.text.noun_phrases import NounPhrases


class Words:
    """Some of a document's tokens, grouped by stem into terms."""

    def __init__(self, analysis: Analysis, kept: Mask) -> None:
        self.n_tokens = len(kept)
        self.positions: Ints = np.flatnonzero(kept)
        self.keys: Keys  # of each term, in rising order
        self.firsts: Ints  # each term's first word
        self.terms: Ints  # each word's term
        self.keys, self.firsts, self.terms, self.counts = grouped(stem_keys(analysis.stems)[kept])

    def __len__(self) -> int:
        return len(self.keys)

    def by_token(self, term_scores: Floats) -> Floats:
        scores = np.zeros(self.n_tokens)
        scores[self.positions] = term_scores[self.terms]
        return scores


def summed(analysis: Analysis, phrases: Iterable[range], scores: Floats) -> list[Candidate]:
    """Each distinct phrase with the sum of its tokens' scores."""
    words, values = tuple([token.word for token in analysis.tokens]), scores.tolist()
    distinct = {words[phrase.start : phrase.stop]: phrase for phrase in phrases}
    return [Candidate(own, sum(values[at.start : at.stop])) for own, at in distinct.items()]


class WordRanker(Ranker):
    @abstractmethod
    def rank(self, phrases: NounPhrases) -> list[Candidate]:
        """The method's own phrases, with scores above 0."""

    def score(self, analysis: Analysis) -> list[Candidate]:
        """The other noun phrases and the names within them follow, at 0, to fill a list."""
        phrases = NounPhrases(analysis)
        spare = summed(analysis, phrases.runs + phrases.names, np.zeros(len(analysis.tokens)))
        return (self.rank(phrases) if phrases.kept.any() else []) + spare


class RunRanker(WordRanker):
    """Gives every longest run of nouns and adjectives."""

    @abstractmethod
    def score_terms(self, words: Words) -> Floats: ...

    def rank(self, phrases: NounPhrases) -> list[Candidate]:
        words = Words(phrases.analysis, phrases.kept)
        return summed(phrases.analysis, phrases.runs, words.by_token(self.score_terms(words)))
