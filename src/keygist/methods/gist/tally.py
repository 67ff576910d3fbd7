"""What the training records say of a phrase or a word: counts of records, looked up by key."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from keygist.methods.gist.index import KeyIndex
from keygist.methods.tables import Arrays
from keygist.text.keys import Keys
from keygist.text.ngrams import Mask

Singles = NDArray[np.float32]

OCCURS = 0  # the first column of both tallies
CHOSEN, ADDED = 1, 2  # a phrase is gold where it occurs, or where it does not
WITHIN, OPENS, CLOSES, PRECEDES, FOLLOWS = range(1, 6)  # a word, and a present gold phrase
N_PHRASE_COLUMNS, N_WORD_COLUMNS = 3, 6


@dataclass(frozen=True)
class Tally(Arrays):
    """A key is kept if it occurs in `least` records, or has any other count."""

    keys: Keys
    counts: NDArray[np.uint16]  # [keys, columns]; a row too large for the type is scaled down
    records: int
    least: int

    @cached_property
    def _index(self) -> KeyIndex:
        return KeyIndex(self.keys, is_sorted=True)

    def of(self, keys: Keys, own: Mask | None = None) -> Singles:
        """[keys, columns]. `own` is what a training record added, and is taken off again."""
        if not len(self.keys):
            return np.zeros((len(keys), self.counts.shape[1]), np.float32)
        places = self._index.of(keys)
        counts: Singles = np.multiply(self.counts.take(places, 0), places[:, None] >= 0, dtype="f4")
        if own is not None:
            counts = np.maximum(counts - own, 0)
            counts[(counts[:, OCCURS] < self.least) & ~counts[:, 1:].any(1)] = 0
        return counts
