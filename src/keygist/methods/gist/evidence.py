"""What a passage's subject says of any phrase, by the topic model and by the neighbours' votes."""

from functools import cached_property

import numpy as np

from keygist.methods.gist.bag import bag_of
from keygist.methods.gist.dense import columns
from keygist.methods.gist.parts import Memory
from keygist.methods.gist.passage import Passage
from keygist.methods.gist.tally import Singles
from keygist.methods.gist.topics import Topics
from keygist.text.ngrams import Ints

_LEAST_LOG = -16.0


class Evidence:
    def __init__(self, passage: Passage, memory: Memory, topics: Topics) -> None:
        self._topics, self._bank = topics, memory.bank
        self.bag = bag = bag_of(passage, memory.bank)
        self.words_in_bank: Ints = np.maximum(memory.bank.stem_numbers.of(passage.words), 0)
        self.votes = memory.neighbours.votes(bag, memory.words)
        self._vector = topics.vector(bag)
        self.likeliest, self._chances, self._total = topics.head.search(self._vector, bag.phrases)

    def rarer_guesses(self) -> Ints:
        return self._topics.tail.search(self._vector, self.bag.phrases)[0]

    def of_phrases(self, numbers: Ints) -> Singles:
        """[features, phrases], by numbers in the bank, or -1."""
        votes = self.votes
        guessed = (numbers >= 0) & (numbers < len(self._topics.phrase_biases))
        logs = np.full(len(numbers), _LEAST_LOG, np.float32)
        logs[guessed] = self._topics.scores(self._vector, numbers[guessed]) - self._total
        places = votes.phrases.searchsorted(numbers)
        voted = votes.phrases[places] == numbers
        return columns(
            guessed,
            np.maximum(logs, _LEAST_LOG) / 3 + 3,
            voted,
            np.log1p(100 * votes.shares[places] * voted),
            3 * votes.nearest[places] * voted,
            3 * votes.best,
            5 * votes.mean,
            np.log(self._chances[:1].sum() + 1e-4) / 2 + 2,
        ).T

    def of_words(self, words: Ints) -> Singles:
        """[2, ...]: how much of each model's weight is on phrases with these words of the bank."""
        shares: Singles = np.log1p(self._word_shares.take(words, 1) * np.float32(100))
        return shares / np.float32(2)

    @cached_property
    def _word_shares(self) -> Singles:
        bank, votes = self._bank, self.votes
        shares = np.zeros((2, len(bank.stems)), np.float32)
        for row, phrases, weights in (
            (shares[0], self.likeliest, self._chances),
            (shares[1], votes.phrases[:-1], votes.shares[:-1]),
        ):
            words = bank.words.take(phrases, 0)
            np.add.at(row, words.ravel().astype(np.int64), weights.repeat(words.shape[1]))
        shares[:, 0] = 0
        return shares
