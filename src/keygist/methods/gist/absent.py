"""Phrases that a passage lacks and its author might add, each with its features."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from keygist.methods.gist.bank import joined_keys
from keygist.methods.gist.composing import MAX_ABSENT_WORDS, compose
from keygist.methods.gist.dense import columns
from keygist.methods.gist.evidence import Evidence
from keygist.methods.gist.features import count_features
from keygist.methods.gist.keyness import Keyness
from keygist.methods.gist.parts import Memory
from keygist.methods.gist.tally import ADDED, CHOSEN, Singles
from keygist.methods.tables import largest
from keygist.text.keys import Keys, grouped
from keygist.text.ngrams import Ints

# Candidates from each source: for every list, and for a long one.
_GUESSED, _VOTED, _COVERED = 40, (40, 120), (50, 160)
_RARER = 80
_PLACES = np.arange(MAX_ABSENT_WORDS)[:, None]
_PARTS = _PLACES[:-1] + np.arange(2)  # a phrase without its last word, and without its first
_POOLED = np.array([0, 1, 2, 3, -2, -1])  # of the words' features


class Absent(NamedTuple):
    """The bank's phrases, and after them the composed ones."""

    numbers: Ints
    composed: Ints  # [phrases, MAX_ABSENT_WORDS] tokens; -1 pads
    keys: Keys
    features: Singles


class AbsentFinder:
    """The topics' and the neighbours' phrases, known ones of the text's words, and new ones."""

    def __init__(self, keyness: Keyness, evidence: Evidence, memory: Memory) -> None:
        self._keyness, self._evidence, self._memory = keyness, evidence, memory
        self._in_passage = np.full(len(memory.bank.stems), keyness.outside, np.int16)
        self._in_passage[evidence.words_in_bank] = np.arange(keyness.outside)
        self._in_passage[0] = keyness.outside
        self.voted = evidence.votes.phrases[largest(evidence.votes.shares, _VOTED[1])]
        self.covered = self._made_of_own_words()

    @cached_property
    def likely(self) -> Absent:
        """A few, among which are nearly all that are good enough to give unasked."""
        guessed = self._evidence.likeliest[:_GUESSED]
        sources = [guessed, self.voted[: _VOTED[0]], self.covered[: _COVERED[0]]]
        numbers = self._new(sources, [])
        nothing = np.zeros((0, MAX_ABSENT_WORDS), np.int64)
        return self._described(numbers, nothing, np.zeros(0, np.uint64))

    def unlikely(self) -> Absent:
        """The others."""
        evidence = self._evidence
        sources = [
            evidence.likeliest,
            evidence.rarer_guesses()[:_RARER],
            self.voted,
            self.covered,
        ]
        numbers = self._new(sources, [self.likely.numbers])
        return self._described(numbers, *compose(self._keyness, self._memory))

    def _new(self, sources: list[Ints], taken: list[Ints]) -> Ints:
        known = np.concatenate([self._evidence.bag.phrases, *taken])
        numbers, firsts, _, _ = grouped(np.concatenate([known, *sources]))
        is_short = self._memory.bank.words[numbers, MAX_ABSENT_WORDS] == 0
        new: Ints = numbers[(firsts >= len(known)) & is_short]
        return new

    def _made_of_own_words(self) -> Ints:
        bank, keyness, in_bank = self._memory.bank, self._keyness, self._evidence.words_in_bank
        numbers = bank.phrases_by_rarest_word(in_bank[in_bank > 0])
        words = bank.words.take(numbers, 0).T[:MAX_ABSENT_WORDS].astype(np.int64, order="C")
        worth = keyness.of_words + np.float32(0.05)
        worth[-1] = 0
        promise = (worth.take(self._in_passage.take(words)) + (words == 0)).prod(0)
        covered: Ints = numbers[largest(promise / np.sqrt(numbers + 100), _COVERED[1])]
        return covered

    def _described(self, numbers: Ints, composed: Ints, composed_keys: Keys) -> Absent:
        keyness, evidence, bank = self._keyness, self._evidence, self._memory.bank
        passage = keyness.passage
        # [MAX_ABSENT_WORDS, phrases], as words of the bank and of the passage
        banked = bank.words.take(numbers, 0).T[:MAX_ABSENT_WORDS].astype(np.int64, order="C")
        real, own, stems = banked > 0, self._in_passage[banked].astype(np.int64), bank.stems[banked]
        keys, all_numbers = bank.keys[numbers], numbers
        if len(composed):
            words = passage.word_of[composed.T]
            banked = np.hstack([banked, evidence.words_in_bank[words]])
            real, own = np.hstack([real, composed.T >= 0]), np.hstack([own, words])
            stems, keys = np.hstack([stems, passage.words[words]]), np.append(keys, composed_keys)
            all_numbers = np.append(numbers, np.full(len(composed), -1))
        lengths, phrases = real.sum(0), np.arange(len(keys))
        padded = np.minimum(_PLACES, lengths - 1) * len(keys) + phrases
        own, banked = own.take(padded), banked.take(padded)
        of_words = np.concatenate([keyness.word_features.take(own, 1), evidence.of_words(banked)])
        pooled = of_words.take(_POOLED, 0)
        row_starts = own * (keyness.outside + 1)
        links = keyness.nearness.take([row_starts[:-1] + own[1:], row_starts[1:] + own[:-1]])
        links *= real[1:]
        counts = self._memory.phrases.of(keys)
        features = columns(
            all_numbers < 0,
            lengths == _PLACES[1:],
            lengths / 3,
            count_features(counts),
            np.log((counts[:, ADDED] + 0.5) / (counts[:, CHOSEN] + 0.5)) / 2,
            evidence.of_phrases(all_numbers),
            of_words[:, 0],
            of_words[:, -1],
            pooled.min(1),
            (pooled * real).sum(1) / lengths,
            links.sum(1) / np.maximum(lengths - 1, 1),
            links[:, 0],
            links[:, np.maximum(lengths - 2, 0), phrases],
            keyness.relatives(own, real),
            keyness.as_present(joined_keys(stems[_PARTS], real[1:]), real[1]),
            np.log(len(passage)) - 5,
            passage.title_length > 0,
            keyness.chances.sum() / 3,
        )
        return Absent(numbers, composed, keys, features)
