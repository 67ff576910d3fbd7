"""Stems and phrases as 64-bit keys. Models' tables are saved by these, so they must not change."""

from collections.abc import Iterable
from functools import lru_cache
from hashlib import blake2b
from typing import Any

import numpy as np
from numpy.typing import NDArray

from keygist.text.tokens import CACHED_WORDS

Keys = NDArray[np.uint64]
_Ints = NDArray[np.int64]

MULTIPLIER = 0x9E3779B97F4A7C15  # a phrase's key is that of its start times this, plus a stem's


@lru_cache(maxsize=CACHED_WORDS)
def stem_key(stem: str) -> int:
    digest = blake2b(stem.encode(errors="surrogatepass"), digest_size=8).digest()
    return int.from_bytes(digest, "little")


def stem_keys(stems: Iterable[str]) -> Keys:
    return np.fromiter(map(stem_key, stems), np.uint64)


def phrase_key(stems: Iterable[str]) -> int:
    key = 0
    for stem in stems:
        key = (key * MULTIPLIER + stem_key(stem)) % 2**64
    return key


def phrase_keys(phrases: Iterable[Iterable[str]]) -> Keys:
    return np.fromiter(map(phrase_key, phrases), np.uint64)


def grouped(keys: NDArray[Any]) -> tuple[NDArray[Any], _Ints, _Ints, _Ints]:
    """The distinct keys in rising order, each one's first place, each key's group, and the sizes.

    `np.unique` gives the same, in twice the time for a document's few hundred keys.
    """
    order = keys.argsort()
    ordered = keys[order]
    opens = np.ones(len(keys) + 1, bool)
    np.not_equal(ordered[1:], ordered[:-1], out=opens[1:-1])
    bounds = opens.nonzero()[0]
    starts, sizes = bounds[:-1], bounds[1:] - bounds[:-1]
    groups = np.empty(len(keys), np.int64)
    groups[order] = np.arange(len(starts)).repeat(sizes)
    return ordered[starts], np.minimum.reduceat(order, starts), groups, sizes
