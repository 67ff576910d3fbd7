"""Finding many keys at once in a large table."""

import numpy as np

from keygist.text.keys import Keys
from keygist.text.ngrams import Ints

_STEPS = 3  # reach nearly all keys; the others are searched for


class KeyIndex:
    """Keys are hashes, so their first bits say where among sorted ones they lie, within a few.

    A binary search would wait for memory a dozen times for each.
    """

    def __init__(self, keys: Keys, *, is_sorted: bool = False) -> None:
        self._order = None if is_sorted else np.append(keys.argsort(), -1).astype(np.int32)
        keys = keys if self._order is None else keys[self._order[:-1]]
        bits = max(len(keys).bit_length(), 1)
        self._shift = np.uint64(64 - bits)
        sizes = np.bincount((keys >> self._shift).view(np.int64), minlength=1 << bits)
        self._keys, self._starts = keys, (sizes.cumsum() - sizes).astype(np.int32)

    def of(self, keys: Keys) -> Ints:
        """Each key's place, or -1."""
        known = self._keys
        if not len(known):
            return np.full(len(keys), -1)
        places = self._starts.take((keys >> self._shift).view(np.int64)).astype(np.int64)
        for _ in range(_STEPS):
            places += known.take(places, mode="clip") < keys
        (far,) = (known.take(places, mode="clip") < keys).nonzero()
        places[far] = known.searchsorted(keys[far])
        places = np.where(known.take(places, mode="clip") == keys, places, -1)
        return places if self._order is None else self._order.take(places).astype(np.int64)
