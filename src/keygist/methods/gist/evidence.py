"""What a passage's subject says of any phrase, by the topic model and by the neighbours' votes."""

from functools import cached_property

import numpy as np

from keygist.methods.gist.bag import Bag
from keygist.methods.gist.bank import Bank
from keygist.methods.gist.dense import columns
from keygist.methods.gist.neighbours import Votes
from keygist.methods.gist.tally import Singles
from keygist.methods.gist.topics import Guesses
from keygist.text.ngrams import Ints

_LEAST_LOG = -16.0


class Evidence:
    def __init__(self, bag: Bag, guesses: Guesses, votes: Votes, bank: Bank) -> None:
        self.bag, self.votes, self._guesses, self._bank = bag, votes, guesses, bank
        self.likeliest = guesses.likeliest

    def of_phrases(self, numbers: Ints) -> Singles:
        """[features, phrases], by numbers in the bank, or -1."""
        guesses, votes = self._guesses, self.votes
        guessed = (numbers >= 0) & (numbers < len(guesses.scores))
        logs = guesses.scores.take(numbers, mode="clip") - guesses.log_total
        places = votes.phrases.searchsorted(numbers)
        voted = np.append(votes.phrases, -2)[places] == numbers
        return columns(
            guessed,
            np.where(guessed, np.maximum(logs, _LEAST_LOG), _LEAST_LOG) / 3 + 3,
            voted,
            np.log1p(100 * np.append(votes.shares, 0)[places] * voted),
            3 * np.append(votes.nearest, 0)[places] * voted,
            3 * votes.best,
            5 * votes.mean,
            (guesses.scores[guesses.likeliest] - guesses.log_total).max(initial=-9) / 2 + 2,
        ).T

    def of_words(self, words: Ints) -> Singles:
        """[2, ...]: how much of each model's weight is on phrases with these words of the bank."""
        shares: Singles = np.log1p(100 * self._word_shares.take(words, 1)) / 2
        return shares

    @cached_property
    def _word_shares(self) -> Singles:
        guesses, bank = self._guesses, self._bank
        chances = np.exp(guesses.scores[guesses.likeliest] - guesses.log_total)
        shares = np.zeros((2, len(bank.stems)), np.float32)
        for row, phrases, weights in (
            (shares[0], guesses.likeliest, chances),
            (shares[1], self.votes.phrases, self.votes.shares),
        ):
            np.add.at(row, bank.words[phrases].ravel(), weights.repeat(bank.words.shape[1]))
        shares[:, 0] = 0
        return shares
