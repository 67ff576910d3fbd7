"""Spans that are only a piece of a better phrase, as `support vector` is."""

import numpy as np

from keygist.methods.gist.passage import Passage
from keygist.methods.gist.tally import Singles
from keygist.text.ngrams import Ints, Mask
from keygist.text.traits import Trait

_STANDS_ALONE = 0.1  # with this probability a piece is a phrase too: `sensor networks`
# A whole under the first must be this many times as likely as a piece of several words.
_LIKELY, _LEAD = 0.05, 5


def fragments(passage: Passage, phrases: Ints, scores: Singles) -> Mask:
    """Which of the phrases are unlikely, and occur nowhere but within one likelier phrase."""
    spans = passage.spans
    firsts, counts = spans.firsts[phrases], spans.counts[phrases]
    starts = spans.starts[firsts]
    stops = starts + spans.lengths[firsts]
    # [piece, whole]. With as many occurrences as its whole, a piece has none of its own.
    within = (starts[:, None] >= starts) & (stops[:, None] <= stops) & (counts[:, None] == counts)
    is_word = stops - starts == 1
    is_plain = (scores >= _LIKELY) | is_word[:, None]
    bars = np.where(is_plain, scores, scores / _LEAD)
    found: Mask = np.any(within & (scores[:, None] < bars), 1) & (scores < _STANDS_ALONE)
    found &= ~(is_word & _lone_names(passage)[starts])
    return found


def _lone_names(passage: Passage) -> Mask:
    """Tokens that stand out, as in `EU farms`. Beside another, one may be a line in capitals."""
    names = passage.traits[Trait.NAME]
    lone: Mask = names.copy()
    lone[1:] &= ~names[:-1]
    lone[:-1] &= ~names[1:]
    return lone
