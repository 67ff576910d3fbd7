"""Arrays in a model folder, and counts that are looked up by key."""

from dataclasses import dataclass, fields
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file, save, save_file

from keygist.text.keys import Keys
from keygist.text.ngrams import Ints, Mask

Floats = NDArray[np.float64]


class Arrays:
    """For a dataclass of arrays, which is one safetensors file."""

    @classmethod
    def load(cls, path: Path) -> Self:
        return cls(**load_file(path))

    def to_bytes(self) -> bytes:
        return bytes(save(self._arrays()))

    def save(self, path: Path) -> None:
        """For large arrays, of which `to_bytes` would make a copy. Only its owner can read it."""
        save_file(self._arrays(), path)

    def _arrays(self) -> dict[str, np.ndarray]:
        names = [entry.name for entry in fields(self)]  # type: ignore[arg-type]
        return {name: np.asarray(getattr(self, name), order="C") for name in names}


def look_up(known: Keys, keys: Keys) -> tuple[Ints, Mask]:
    """The places of the keys that are among the sorted `known`, and which those are."""
    if not len(known):
        return np.zeros(0, np.int64), np.zeros(keys.shape, bool)
    places = np.minimum(known.searchsorted(keys), len(known) - 1)
    found: Mask = known[places] == keys
    return places[found], found


def counts_of(keys: Keys, known: Keys, counts: NDArray[np.integer]) -> Ints:
    """Each key's count, or 0 if it is not among the sorted `known`."""
    places, found = look_up(known, keys)
    gathered = np.zeros(keys.shape, np.int64)
    gathered[found] = counts[places]
    return gathered


def largest(values: NDArray[np.floating] | Ints, count: int) -> Ints:
    """The places of the greatest values above 0, best first, and of equals the earlier."""
    least = np.partition(values, -count)[-count] if count < len(values) else 0
    (places,) = (values >= least if least > 0 else values > 0).nonzero()
    return places[(-values[places]).argsort(kind="stable")[:count]]


def stretches(starts: Ints, lengths: Ints) -> Ints:
    """The ranges that have these starts and lengths, one after the other."""
    places: Ints = np.arange(lengths.sum()) + (starts - lengths.cumsum() + lengths).repeat(lengths)
    return places


@dataclass(frozen=True)
class Counts(Arrays):
    """In how many of a collection's documents each key occurs. A count below `least` is 0."""

    keys: Keys
    counts: NDArray[np.int32]
    documents: int
    least: int

    def of(self, keys: Keys, without: Mask | bool = False) -> Ints:
        """`without` takes one from a count, for a document that was itself counted."""
        counts = counts_of(keys, self.keys, self.counts) - without
        return np.where(counts >= self.least, counts, 0)
