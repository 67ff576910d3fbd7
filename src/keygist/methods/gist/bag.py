"""A passage as a bag of its content words and of the bank's phrases, to compare it with others."""

from typing import NamedTuple

import numpy as np

from keygist.methods.gist.bank import Bank
from keygist.methods.gist.passage import Passage
from keygist.methods.gist.tally import Singles
from keygist.text.keys import Keys
from keygist.text.ngrams import Ints


class Bag(NamedTuple):
    """A weight grows with repeats, and with a place in the title."""

    stems: Keys
    stem_weights: Singles
    phrases: Ints
    phrase_weights: Singles
    numbers: Ints  # in the bank, for each of the passage's phrases; -1 where it has none


def stems_of(passage: Passage) -> tuple[Keys, Singles]:
    """The content words, and their weights."""
    content = passage.is_content
    repeats = np.log(passage.word_counts[content], dtype=np.float32)
    return passage.words[content], 1 + repeats + passage.in_title[content]


def bag_of(passage: Passage, bank: Bank) -> Bag:
    spans = passage.spans
    numbers = bank.phrase_numbers.of(spans.keys)
    known = np.flatnonzero(numbers >= 0)
    in_title = spans.starts[spans.firsts[known]] < passage.title_length
    return Bag(
        *stems_of(passage),
        numbers[known],
        1 + np.log(spans.counts[known], dtype=np.float32) + in_title,
        numbers,
    )
