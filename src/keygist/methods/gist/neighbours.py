"""The training records that are most like a passage, and the gold phrases that they vote for."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from keygist.methods.gist.bag import Bag
from keygist.methods.gist.tally import OCCURS, WITHIN, Singles, Tally
from keygist.methods.tables import Arrays, largest, stretches
from keygist.text.keys import Keys, grouped
from keygist.text.ngrams import Ints

TERMS = 16  # that stand for a record
N_HASHES = 1 << 16  # 0 pads
_QUERY_TERMS = 30
_TERM_BITS = 5  # which number those
_NEIGHBOURS = 100
_UNIT = 2.0**40  # weights are summed as whole numbers, which is several times quicker
_PAST = np.array([2**31 - 1], np.int32)
_MAX_POSTINGS = 6000  # a term that more records have says little, and costs much


class Votes(NamedTuple):
    phrases: Ints  # of the bank, rising, and last a number past them all that has no vote
    shares: Singles  # of the neighbours' weight
    nearest: Singles  # the similarity of the nearest neighbour that has the phrase
    best: float  # the nearest neighbour's similarity, and the mean of all
    mean: float


def terms_of(
    stems: Keys, weights: Singles, words: Tally, count: int
) -> tuple[NDArray[np.uint16], Singles]:
    """The hashes of the stems that say most of a passage's subject, and their weights."""
    counts = words.of(stems).T
    keyness = (counts[WITHIN] + 0.15) / (counts[OCCURS] + 2)
    weights = weights * np.log((words.records + 2) / (counts[OCCURS] + 1)) * keyness**0.3
    best = np.argsort(-weights, kind="stable")[:count]
    return (stems[best] % (N_HASHES - 1) + 1).astype(np.uint16), weights[best]


def _postings(terms: NDArray[np.uint16]) -> tuple[NDArray[np.uint32], Ints]:
    """The records, by hash and then by number, and how many each hash has.

    A block's hashes and records fit 32 bits together, and sorting those is quicker than `argsort`.
    """
    counts = np.bincount(terms.ravel(), minlength=N_HASHES)
    postings, free = np.empty(terms.size, np.uint32), counts.cumsum() - counts
    for first in range(0, len(terms), 1 << 16):
        block = terms[first : first + (1 << 16)]
        entries = block.astype(np.uint32) << 16 | np.arange(len(block), dtype=np.uint32)[:, None]
        own = np.bincount(block.ravel(), minlength=N_HASHES)
        postings[stretches(free, own)] = (np.sort(entries, None) & 0xFFFF) + first
        free += own
    return postings, counts


@dataclass(frozen=True)
class Neighbours(Arrays):
    """No text can be had back from a record's few hashes, which are kept in rising order."""

    terms: NDArray[np.uint16]  # [records, TERMS]
    gold: NDArray[np.int32]  # numbers in the bank, record after record
    gold_counts: NDArray[np.uint8]

    @cached_property
    def _index(self) -> tuple[NDArray[np.uint32], Ints, Singles, Singles]:
        """Each hash's records and their start, each hash's weight, and each record's."""
        postings, counts = _postings(self.terms)
        postings <<= _TERM_BITS
        rarity = np.log((len(self.terms) + 2) / (counts + 1), dtype=np.float32)
        rarity[0] = 0
        scales = (rarity[self.terms].sum(1) + 1e-6) ** -0.5
        return postings, np.append(0, counts.cumsum()), np.sqrt(rarity), scales

    @cached_property
    def _gold_starts(self) -> Ints:
        starts: Ints = self.gold_counts.cumsum(dtype=np.int64) - self.gold_counts
        return starts

    def votes(self, bag: Bag, words: Tally) -> Votes:
        records, similarities = self._nearest(
            *terms_of(bag.stems, bag.stem_weights, words, _QUERY_TERMS)
        )
        counts = self.gold_counts[records].astype(np.int64)
        gold = self.gold[stretches(self._gold_starts[records], counts)]
        phrases, firsts, owners, _ = grouped(np.concatenate([gold, _PAST]))
        each = np.concatenate([similarities.repeat(counts), np.zeros(1, np.float32)])
        shares = np.bincount(owners, each**2) / (similarities @ similarities + 1e-9)
        best, mean = similarities.max(initial=0), similarities.sum() / _NEIGHBOURS
        return Votes(phrases.astype(np.int64), shares.astype("f4"), each[firsts], best, mean)

    def _nearest(self, terms: NDArray[np.uint16], weights: Singles) -> tuple[Ints, Singles]:
        """By cosine, nearest first."""
        postings, starts, term_weights, scales = self._index
        weights = weights / np.linalg.norm(weights) * term_weights[terms]
        ranges = zip(starts[terms].tolist(), starts[1:][terms].tolist(), strict=True)
        lists = [
            postings[start : stop if stop - start <= _MAX_POSTINGS else 0] for start, stop in ranges
        ]
        # Sorted with its term in its low bits, a record's entries come together.
        met = np.concatenate([postings[:0], *lists])
        met |= np.arange(len(lists), dtype=np.uint32).repeat(list(map(len, lists)))
        met.sort()
        records = met >> _TERM_BITS
        lasts = np.flatnonzero(records != np.append(records[1:], ~np.uint32(0)))
        places = (met & (1 << _TERM_BITS) - 1).astype(np.intp)
        totals = (weights * _UNIT).astype(np.int64).take(places).cumsum().take(lasts)
        totals[1:] -= totals[:-1].copy()
        near = largest(totals, 2 * _NEIGHBOURS)
        records = records[lasts[near]]
        similarities = (totals[near] / _UNIT * scales[records]).astype(np.float32)
        best = np.argsort(-similarities, kind="stable")[:_NEIGHBOURS]
        return records[best], similarities[best]
