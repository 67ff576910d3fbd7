"""Spans that are only a piece of a better phrase, as `support vector` is."""

import numpy as np

from keygist.methods.gist.tally import Singles
from keygist.text.ngrams import Ints, Mask, Spans

_STANDS_ALONE = 0.1  # with this probability a piece is a phrase too: `sensor networks`
# A whole under the first must be this many times as likely as a piece of several words.
_LIKELY, _LEAD = 0.05, 5


def fragments(spans: Spans, phrases: Ints, scores: Singles) -> Mask:
    """Which of the phrases are unlikely, and occur nowhere but within one likelier phrase."""
    firsts, counts = spans.firsts[phrases], spans.counts[phrases]
    starts = spans.starts[firsts]
    stops = starts + spans.lengths[firsts]
    # [piece, whole]. With as many occurrences as its whole, a piece has none of its own.
    within = (starts[:, None] >= starts) & (stops[:, None] <= stops) & (counts[:, None] == counts)
    is_plain = (scores >= _LIKELY) | (stops - starts == 1)[:, None]
    bars = np.where(is_plain, scores, scores / _LEAD)
    found: Mask = np.any(within & (scores[:, None] < bars), 1) & (scores < _STANDS_ALONE)
    return found
