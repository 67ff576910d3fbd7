"""Finding many keys at once in a large table."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from keygist.text.keys import Keys
from keygist.text.ngrams import Ints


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
        reach = max(int(sizes.max()), 1)
        self._keys = keys
        self._windows = sliding_window_view(keys, reach) if len(keys) else None
        self._starts = (sizes.cumsum() - sizes).clip(max=len(keys) - reach).astype(np.int32)

    def of(self, keys: Keys) -> Ints:
        """Each key's place, or -1."""
        if self._windows is None:
            return np.full(len(keys), -1)
        starts = self._starts.take((keys >> self._shift).view(np.int64))
        places = starts + (self._windows[starts] == keys[:, None]).argmax(1)
        places = np.where(self._keys.take(places) == keys, places, -1)
        return places if self._order is None else self._order.take(places).astype(np.int64)
