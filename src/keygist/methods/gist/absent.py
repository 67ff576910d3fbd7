"""Phrases that a passage lacks and its author might add, each with its features."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from keygist.methods.gist import features as rows
from keygist.methods.gist.bank import Bank, joined_keys
from keygist.methods.gist.dense import columns
from keygist.methods.gist.evidence import Evidence
from keygist.methods.gist.features import count_features
from keygist.methods.gist.passage import MAX_WORDS
from keygist.methods.gist.shortlist import Shortlist
from keygist.methods.gist.tally import ADDED, CHOSEN, OCCURS, Singles, Tally
from keygist.methods.tables import largest, look_up
from keygist.text.keys import MULTIPLIER, Keys
from keygist.text.ngrams import Ints
from keygist.text.traits import Trait

_VOTED, _COVERED, _COMPOSED = 80, 120, 120  # candidates, at most
_PARTS, _LONG_PARTS = 26, 8  # words, and longer phrases, that are composed
_REACH = 6  # tokens, within which two words are near each other
_PARENTS = 16
_POWERS = np.array([pow(MULTIPLIER, power, 2**64) for power in range(MAX_WORDS + 1)], np.uint64)


class AbsentCandidates:
    """The topics' and the neighbours' phrases, known ones made of the text's words, and new ones."""

    def __init__(
        self, shortlist: Shortlist, chances: Singles, evidence: Evidence, bank: Bank, tally: Tally
    ) -> None:
        """`chances` are the probabilities of the shortlist's phrases."""
        self._shortlist, self._chances, self._evidence = shortlist, chances, evidence
        self._bank, self._tally = bank, tally
        self._passage = passage = shortlist.passage
        self._outside = len(passage.words)  # stands for each word that the passage lacks
        self._in_bank = bank.stem_numbers.of(passage.words).clip(min=0)
        self._in_passage = np.full(len(bank.stems), self._outside, np.int16)
        self._in_passage[self._in_bank] = np.arange(self._outside)
        self._in_passage[0] = self._outside
        self._held = passage.words_of(shortlist.phrases)  # [phrases, MAX_WORDS]
        self._holds = np.zeros((self._outside + 1, len(chances)), bool)
        self._holds[self._held, np.arange(len(chances))[:, None]] = True
        self._keyness: Singles = self._holds @ chances
        self._as_first = np.bincount(self._held[:, 0], chances, self._outside + 1)
        self._as_last = np.bincount(self._held[:, -1], chances, self._outside + 1)

        votes = evidence.votes
        voted = votes.phrases[largest(votes.shares, _VOTED + 20)]
        numbers = np.concatenate([evidence.likeliest, voted, self._covered()])
        self.numbers: Ints = np.setdiff1d(numbers, evidence.bag.numbers)  # in the bank
        self.composed, composed_keys = self._compose()  # [phrases, MAX_WORDS] tokens; -1 pads
        self.keys: Keys = np.concatenate([bank.keys[self.numbers], composed_keys])

    @cached_property
    def _nearness(self) -> Singles:
        """[i, j] is 1 over the least distance at which word j follows word i."""
        word_of = self._passage.word_of
        near = np.zeros((self._outside + 1, self._outside + 1), np.float32)
        for distance in range(_REACH, 0, -1):
            near[word_of[:-distance], word_of[distance:]] = 1 / distance
        return near

    def _covered(self) -> Ints:
        numbers = self._bank.phrases_by_rarest_word(self._in_bank[self._in_bank > 0])
        words = self._bank.words[numbers].T
        own = self._in_passage[words]
        whole = ((own < self._outside) | (words == 0)).all(0)
        numbers, own = numbers[whole], own[:, whole]
        keyness = np.where(own < self._outside, self._keyness[own] + 0.05, 1).prod(0)
        covered: Ints = numbers[largest(keyness / np.sqrt(numbers + 100), _COVERED + 30)]
        return covered

    def _compose(self) -> tuple[Ints, Keys]:
        """Pairs of the passage's key words and phrases, in either order."""
        passage, spans, phrases = self._passage, self._passage.spans, self._shortlist.phrases
        worth = (self._keyness[:-1] + 0.01 * passage.word_counts) * passage.is_content
        words = largest(worth, _PARTS)
        lengths = spans.lengths[spans.firsts[phrases]]
        longer = largest(self._chances * ((lengths == 2) | (lengths == 3)), _LONG_PARTS)
        starts = np.append(passage.word_firsts[words], spans.starts[spans.firsts[phrases[longer]]])
        lengths = np.append(np.ones(len(words), np.int64), lengths[longer])
        keys = np.append(passage.words[words], spans.keys[phrases[longer]])
        weights = np.append(worth[words], self._chances[longer]) ** 0.5
        firsts, lasts = passage.word_of[starts], passage.word_of[starts + lengths - 1]
        pair_keys = (keys[:, None] * _POWERS[lengths] + keys).ravel()
        near = self._nearness[lasts[:, None], firsts]
        closing = np.exp(self._shortlist.of_words[rows.CLOSES, lasts] - 1)
        promise = (0.1 + near + 0.3 * near.T) * weights[:, None] * (weights * closing)
        holds = np.zeros((len(starts), self._outside), np.float32)
        for ends in (firsts, lasts, passage.word_of[starts + lengths // 2]):
            holds[np.arange(len(starts)), ends] = 1
        promise *= (holds @ holds.T == 0) & (lengths[:, None] + lengths <= 4)
        pairs = largest(promise.ravel(), 5 * _COMPOSED)
        pair_keys, unique = np.unique(pair_keys[pairs], return_index=True)
        pairs = pairs[unique]
        counts = self._tally.of(pair_keys)
        known = 1 + np.log1p(counts[:, OCCURS]) + 4 * (counts[:, CHOSEN] + counts[:, ADDED])
        is_new = ~look_up(spans.keys, pair_keys)[1] & (self._bank.phrase_numbers.of(pair_keys) < 0)
        best = largest(promise.ravel()[pairs] * known * is_new, _COMPOSED)
        left, right = (part[:, None] for part in np.divmod(pairs[best], len(starts)))
        places = np.arange(MAX_WORDS)
        after = places - lengths[left]
        tokens = np.where(after < 0, starts[left] + places, starts[right] + after)
        return np.where(after < lengths[right], tokens, -1), pair_keys[best]

    def features(self) -> Singles:
        passage, evidence, bank = self._passage, self._evidence, self._bank
        known, composed = bank.words[self.numbers].T, passage.word_of[self.composed.T]
        # [MAX_WORDS, phrases], as words of the passage and of the bank
        real = np.hstack([known > 0, self.composed.T >= 0])
        own = np.hstack([self._in_passage[known], composed])
        banked = np.hstack([known, self._in_bank[composed]])
        stems = np.hstack([bank.stems[known], passage.words[composed]])
        lengths, phrases = real.sum(0), np.arange(real.shape[1])
        padded = np.minimum(np.arange(MAX_WORDS)[:, None], lengths - 1)
        own, banked = own[padded, phrases], banked[padded, phrases]
        of_words = np.concatenate([self._word_features().take(own, 1), evidence.of_words(banked)])
        pooled = of_words[[0, 1, 2, 3, -2, -1]]
        links = np.array([self._nearness[own[:-1], own[1:]], self._nearness[own[1:], own[:-1]]])
        links *= real[1:]
        parents = largest(self._chances, _PARENTS)
        shared = (self._holds[:, parents].take(own, 0) & real[..., None]).sum(0, np.int8)
        sizes = self._holds[:, parents].sum(0)
        chances = self._chances[parents]
        numbers = np.append(self.numbers, np.full(len(self.composed), -1))
        counts = self._tally.of(self.keys)
        return columns(
            numbers < 0,
            lengths == np.array([[1], [2], [3]]),
            lengths / 3,
            count_features(counts),
            np.log((counts[:, ADDED] + 0.5) / (counts[:, CHOSEN] + 0.5)) / 2,
            evidence.of_phrases(numbers),
            of_words[:, 0],
            of_words[:, -1],
            pooled.min(1),
            (pooled * real).sum(1) / lengths,
            links.sum(1) / np.maximum(lengths - 1, 1),
            links[:, 0],
            links[:, np.maximum(lengths - 2, 0), phrases],
            np.sqrt(((shared == lengths[:, None]) * chances).max(1, initial=0)),
            np.sqrt(((shared == sizes) * chances).max(1, initial=0)),
            np.sqrt(((shared > 1) * chances).max(1, initial=0)),
            self._as_present(joined_keys(stems[:-1], real[1:]), lengths > 1),
            self._as_present(joined_keys(stems[1:], real[1:]), lengths > 1),
            np.log(len(passage)) - 5,
            passage.title_length > 0,
            self._chances.sum() / 3,
        )

    def _word_features(self) -> Singles:
        """[features, words + 1]"""
        of_words = np.zeros((len(self._shortlist.of_words), self._outside + 1), np.float32)
        of_words[:, :-1] = self._shortlist.of_words
        return columns(
            np.arange(self._outside + 1) < self._outside,
            np.sqrt([self._keyness]),
            of_words[[rows.REPEATS, rows.TITLE, rows.RARITY, rows.OPENS, rows.CLOSES]],
            np.sqrt([self._as_first, self._as_last]),
        ).T

    def _as_present(self, keys: Keys, real: np.ndarray) -> Singles:
        """Whether a part of each phrase is in the passage, and its chance there."""
        spans = self._passage.spans
        chances = np.zeros(len(spans), np.float32)
        chances[self._shortlist.phrases] = np.sqrt(self._chances)
        places = spans.keys.searchsorted(keys)
        found = (spans.keys.take(places, mode="clip") == keys) & real
        return np.array([found, chances.take(places, mode="clip") * found])
