"""The spans that are worth the network's time, and the network's input."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from keygist.methods.gist import features as rows
from keygist.methods.gist.dense import Dense
from keygist.methods.gist.features import Own, span_features, word_features
from keygist.methods.gist.passage import N_ENDINGS, Passage
from keygist.methods.gist.tally import Singles, Tally
from keygist.methods.tables import look_up
from keygist.text.keys import Keys
from keygist.text.ngrams import Ints
from keygist.text.traits import Trait

SHORTLIST = 48  # phrases
_MAX_OCCURRENCES = 160  # of those phrases; only later ones of frequent phrases are left out

# A token is the sum of four rows of one table: its word, ending, hint and standing in the tally.
_N_HINTS, _N_STANDINGS = 6 * 3 * 3 * 2 * 2, 8 * 8
_ENDINGS = 1  # row 0 pads
_HINTS = _ENDINGS + N_ENDINGS
_STANDINGS = _HINTS + _N_HINTS
UNKNOWN_WORD = _STANDINGS + _N_STANDINGS  # the vocabulary's rows follow
_BUCKETS = np.arange(8)
_REPEAT_BUCKETS = np.array([0, 0, 1, 2, 3, 4, 4, 5])

# What one phrase is to another.
UNRELATED, SHARES_A_WORD, LONGER, SHORTER, ITSELF, ABBREVIATION, N_RELATIONS = range(7)


class Inputs(NamedTuple):
    tokens: Ints  # [tokens, 4]
    occurrences: NDArray[np.integer]  # [occurrences, first token, last token and phrase]
    features: NDArray[np.floating]  # [phrases, N_FEATURES + 1]; the last is the first log odds
    relations: NDArray[np.integer]  # [phrases, phrases]


class Shortlist:
    def __init__(
        self, passage: Passage, phrases: Tally, words: Tally, dense: Dense, own: Own | None = None
    ) -> None:
        self.passage = passage
        self.of_words = word_features(passage, words, own)
        self.counts = phrases.of(passage.spans.keys, own and own.phrases)
        features = span_features(passage, self.of_words, self.counts)
        self.log_odds = dense.log_odds(features)  # of every phrase
        self.phrases: Ints = np.argsort(-self.log_odds, kind="stable")[:SHORTLIST]
        self.words = passage.words_of(self.phrases)  # [phrases, MAX_WORDS]
        self.features: Singles = np.column_stack(
            [features[self.phrases], self.log_odds[self.phrases]]
        )

    def inputs(self, vocabulary: Keys) -> Inputs:
        spans = self.passage.spans
        ranks = np.full(len(spans), -1)
        ranks[self.phrases] = np.arange(len(self.phrases))
        kept = np.flatnonzero(ranks[spans.phrases] >= 0)
        if len(kept) > _MAX_OCCURRENCES:
            kept = kept[_earlier_repeats(spans.phrases[kept]).argsort(kind="stable")]
            kept = kept[:_MAX_OCCURRENCES]
        starts = spans.starts[kept]
        occurrences = [starts, starts + spans.lengths[kept] - 1, ranks[spans.phrases[kept]]]
        return Inputs(
            self._tokens(vocabulary), np.array(occurrences).T, self.features, self._relations(ranks)
        )

    def _tokens(self, vocabulary: Keys) -> Ints:
        passage, tokens = self.passage, self.passage.tokens
        places, known = look_up(vocabulary, tokens["word"])
        words = np.full(len(tokens), UNKNOWN_WORD)
        words[known] += places + 1
        repeats = _REPEAT_BUCKETS.take(passage.word_counts, mode="clip")
        tied = passage.traits[Trait.TIED]
        hints = (36 * repeats + 12 * passage.in_title)[passage.word_of] + 4 * tokens["case"]
        hints += 2 * tied
        hints[:-1] += tied[1:]
        hints[: passage.title_length] += 12
        rarity = _BUCKETS.take((self.of_words[rows.RARITY] * 2.5).astype(np.int64), mode="clip")
        within = _BUCKETS.take((self.of_words[rows.WITHIN] * 4 + 4).astype(np.int64), mode="clip")
        ids = [
            words,
            _ENDINGS + tokens["ending"],
            _HINTS + hints,
            _STANDINGS + (8 * rarity + within)[passage.word_of],
        ]
        return np.array(ids).T

    def _relations(self, ranks: Ints) -> Ints:
        """[i, j] is what phrase j is to phrase i."""
        held = self.words
        holds = np.zeros((len(held), len(self.passage.words)), np.float32)
        holds[np.arange(len(held))[:, None], held] = 1
        shared = holds @ holds.T
        inside = shared == shared.diagonal()[:, None]
        relations: Ints = np.where(inside, LONGER, np.where(inside.T, SHORTER, shared > 0))
        if len(self.passage.acronyms):
            pairs = ranks[self.passage.acronym_pairs]
            pairs = pairs[(pairs >= 0).all(1)]
            relations[pairs, pairs[:, ::-1]] = ABBREVIATION
        np.fill_diagonal(relations, ITSELF)
        return relations


def _earlier_repeats(values: Ints) -> Ints:
    """For each value, how many equal ones stand before it."""
    order = values.argsort(kind="stable")
    repeats = np.empty_like(order)
    repeats[order] = np.arange(len(order)) - values[order].searchsorted(values[order])
    return repeats
