"""What the span network's result says of a passage's words, for phrases that the passage lacks."""

import numpy as np

from keygist.methods.gist import features as rows
from keygist.methods.gist.shortlist import Shortlist
from keygist.methods.gist.tally import Singles
from keygist.text.keys import Keys
from keygist.text.ngrams import Ints, Mask

_REACH = 6  # tokens, within which two words are near each other
_PARENTS = 16
_WORD_ROWS = np.array([rows.REPEATS, rows.TITLE, rows.RARITY, rows.OPENS, rows.CLOSES])


class Keyness:
    """Arrays by word have one more entry, `outside`, for each word that the passage lacks."""

    def __init__(self, shortlist: Shortlist, chances: Singles) -> None:
        """`chances` are the probabilities of the shortlist's phrases."""
        self.shortlist, self.chances, self.passage = shortlist, chances, shortlist.passage
        self.outside = outside = len(self.passage.words)
        holds = np.zeros((outside + 1, len(chances)), np.float32)
        holds[shortlist.words, np.arange(len(chances))[:, None]] = 1
        self.of_words: Singles = holds @ chances
        parents = (-chances).argsort(kind="stable")[:_PARENTS]
        self._parents, self._parent_chances = holds.take(parents, 1), chances[parents, None]
        self.nearness = np.zeros((outside + 1, outside + 1), np.float32)  # j follows i
        word_of, cells = self.passage.word_of, self.nearness.ravel()
        row_starts = word_of * (outside + 1)
        for distance in range(_REACH, 0, -1):
            cells[row_starts[:-distance] + word_of[distance:]] = 1 / distance

        self.word_features = features = np.zeros((4 + len(_WORD_ROWS), outside + 1), np.float32)
        features[0, :-1], features[1] = 1, np.sqrt(self.of_words)
        features[2:-2, :-1] = shortlist.of_words.take(_WORD_ROWS, 0)
        for end in (0, -1):
            features[-2 - end] = np.sqrt(np.bincount(shortlist.words[:, end], chances, outside + 1))

    def relatives(self, words: Ints, real: Mask) -> Singles:
        """[3, phrases]: the best phrase that holds each, that it holds, and that it overlaps."""
        shared = self._parents.take(np.where(real, words, self.outside), 0).sum(0).T.copy()
        kinds = shared == real.sum(0), shared == self._parents.sum(0)[:, None], shared > 1
        best: Singles = np.sqrt((np.array(kinds) * self._parent_chances).max(1))
        return best

    def as_present(self, keys: Keys, real: Mask) -> Singles:
        """[4, phrases], of [2, phrases]: whether each is in the passage, and its chance there."""
        spans = self.passage.spans
        chances = np.zeros(len(spans), np.float32)
        chances[self.shortlist.phrases] = np.sqrt(self.chances)
        places = spans.keys.searchsorted(keys)
        found = (spans.keys.take(places, mode="clip") == keys) & real
        return np.concatenate([found, chances.take(places, mode="clip") * found])
