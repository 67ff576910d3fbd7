"""From records to the shortlist's rows, and through its network to the span network's examples."""

from collections.abc import Iterable

import numpy as np

from keygist.methods.gist.dense import Dense
from keygist.methods.gist.features import span_features, word_features
from keygist.methods.gist.parts import Memory
from keygist.methods.gist.shortlist import Shortlist
from keygist.methods.gist.tally import CHOSEN, Tally
from keygist.training.gist.census import among, own_counts
from keygist.training.gist.dense import Rows, joined, sampled
from keygist.training.gist.examples import ExampleCollector, Examples
from keygist.training.gist.records import Record

_KEPT_SHARE = 0.2  # of the spans that are not gold


def span_rows(records: Iterable[Record], phrases: Tally, words: Tally, seed: int) -> Rows:
    """The records are in the tallies, and each is described by the counts of all the others."""
    random, parts = np.random.default_rng(seed), []
    for passage, gold in records:
        own = own_counts(passage, gold)
        counts = phrases.of(passage.spans.keys, own.phrases)
        features = span_features(passage, word_features(passage, words, own), counts)
        parts.append(sampled(features, own.phrases[:, CHOSEN], _KEPT_SHARE, random))
    return joined(parts)


def network_examples(
    records: Iterable[Record], memory: Memory, dense: Dense, *, counted: bool
) -> Examples:
    """`counted` says whether the records are in the tallies."""
    collector = ExampleCollector()
    for passage, gold in records:
        own = own_counts(passage, gold) if counted else None
        shortlist = Shortlist(passage, memory.phrases, memory.words, dense, own)
        keys = passage.spans.keys[shortlist.phrases]
        collector.add(shortlist.inputs(memory.vocabulary.words), among(keys, gold))
    return collector.examples()
