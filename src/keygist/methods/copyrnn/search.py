"""Beam search over any decoder. It knows nothing of the network."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from keygist.methods.copyrnn.vocabulary import BOS, EOS

Ids = NDArray[np.int64]
Probabilities = NDArray[np.float32]

# (parents, words) -> [hypotheses, words]. Hypothesis i is row parents[i] of the last call,
# followed by words[i]. The first call is ([0], [BOS]). The search may write to the result.
Advance = Callable[[Ids, Ids], Probabilities]


class Hypothesis(NamedTuple):
    words: tuple[int, ...]
    probability: float


def beam_search(
    advance: Advance, *, width: int, depth: int, keep: int, banned: Ids
) -> list[Hypothesis]:
    """The phrases of 1 to `depth` words that the beam reaches, best first.

    There is no length normalisation, so a prefix's probability bounds that of its phrases. A
    prefix below the `keep`-th finished phrase is dropped, which cannot change the first `keep`.
    """
    prefixes = np.zeros((1, 0), np.int64)  # [hypotheses, length]
    probabilities = np.ones(1, np.float32)
    parents, words = np.zeros(1, np.int64), np.full(1, BOS, np.int64)
    finished: list[Hypothesis] = []
    floor = 0.0
    for length in range(depth + 1):
        following = advance(parents, words)
        if length:
            ended = probabilities * following[:, EOS]
            finished += map(Hypothesis, map(tuple, prefixes.tolist()), ended.tolist())
            finished.sort(key=lambda found: -found.probability)
            floor = finished[keep - 1].probability if len(finished) >= keep else 0.0
        if length == depth:
            break
        following[:, EOS] = following[:, banned] = 0
        parents, words, probabilities = _best_extensions(probabilities, following, width, floor)
        if not len(words):
            break
        prefixes = np.column_stack([prefixes[parents], words])
    return finished


def _best_extensions(
    probabilities: Probabilities, following: Probabilities, width: int, floor: float
) -> tuple[Ids, Ids, Probabilities]:
    """The rows, words and probabilities of the `width` best products that exceed `floor`."""
    following *= probabilities[:, None]
    # The width-th best of any subset bounds the answer from below. The first rows are likeliest.
    sample = following[:4].ravel()
    if len(sample) > width:
        floor = max(floor, np.partition(sample, -width - 1)[-width - 1])
    flat = following.ravel()
    cells = np.flatnonzero(flat > floor)
    cells = cells[np.argsort(-flat[cells], kind="stable")[:width]]
    rows, words = np.divmod(cells, following.shape[1])
    return rows, words, flat[cells]
