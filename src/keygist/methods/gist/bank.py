"""The phrases that several training records have as gold. Absent phrases come mostly from here."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from keygist.methods.gist.index import KeyIndex
from keygist.methods.tables import Arrays, stretches
from keygist.text.keys import MULTIPLIER, Keys
from keygist.text.ngrams import Ints


@dataclass(frozen=True)
class Bank(Arrays):
    """A phrase's number is its row. Adapting a model adds rows, and moves none."""

    stems: Keys  # row 0 pads
    words: NDArray[np.unsignedinteger]  # [phrases, MAX_WORDS]: rows of `stems`
    text: NDArray[np.uint8]  # UTF-8; each phrase ends in a line feed

    def __len__(self) -> int:
        return len(self.words)

    @cached_property
    def keys(self) -> Keys:
        return joined_keys(self.stems[self.words.T], self.words.T > 0)

    @cached_property
    def phrase_numbers(self) -> KeyIndex:
        return KeyIndex(self.keys)

    @cached_property
    def stem_numbers(self) -> KeyIndex:
        return KeyIndex(self.stems)

    @cached_property
    def _line_starts(self) -> Ints:
        return np.append(0, np.flatnonzero(self.text == ord("\n")) + 1)

    @cached_property
    def _by_rarest_word(self) -> tuple[Ints, Ints]:
        """The phrases of several words, grouped by that word, and each group's start."""
        phrases = np.flatnonzero(self.words[:, 1])
        words = self.words[phrases]
        rarest = words[np.arange(len(words)), np.bincount(self.words.ravel())[words].argmin(1)]
        sizes = np.bincount(rarest, minlength=len(self.stems))
        return phrases[rarest.argsort(kind="stable")], np.append(0, sizes.cumsum())

    def phrases_by_rarest_word(self, words: Ints) -> Ints:
        """Among them is every phrase of several words that has no word but these."""
        phrases, starts = self._by_rarest_word
        return phrases[stretches(starts[words], starts[words + 1] - starts[words])]

    def written(self, phrase: int) -> str:
        start, stop = self._line_starts[phrase : phrase + 2].tolist()
        return self.text[start : stop - 1].tobytes().decode()


def joined_keys(stems: Keys, real: NDArray[np.bool_]) -> Keys:
    """The keys of phrases, from their stems' keys [words, phrases] where those are real."""
    keys: Keys = stems[0]
    for stem, is_real in zip(stems[1:], real[1:], strict=True):
        keys = np.where(is_real, keys * np.uint64(MULTIPLIER) + stem, keys)
    return keys
