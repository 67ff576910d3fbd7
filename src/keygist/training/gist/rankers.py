"""The two rankers, fitted on records that none of the other parts has seen."""

from collections.abc import Iterable

import numpy as np

from keygist.methods.gist.parts import Rankers
from keygist.methods.gist.reading import Reader, Reading
from keygist.training.gist.census import among
from keygist.training.gist.dense import Rows, fit_dense, joined, sampled
from keygist.training.gist.records import Record

_PRESENT_WIDTH, _ABSENT_WIDTH = 48, 64
_EPOCHS = 4
_KEPT_SHARE = 0.15  # of the absent candidates that are not gold


def ranker_rows(records: Iterable[Record], reader: Reader, seed: int) -> tuple[Rows, Rows]:
    """For present and for absent phrases."""
    random, present, absent = np.random.default_rng(seed), [], []
    for passage, gold in records:
        reading = Reading(reader, passage)
        keys = passage.spans.keys[reading.shortlist.phrases]
        present.append(sampled(reading.present_features(), among(keys, gold), 1.0, random))
        candidates = reading.absent_candidates()
        is_gold = among(candidates.keys, gold)
        absent.append(sampled(candidates.features(), is_gold, _KEPT_SHARE, random))
    return joined(present), joined(absent)


def fit_rankers(present: Rows, absent: Rows, seed: int, start: Rankers | None) -> Rankers:
    return Rankers(
        fit_dense(present, _PRESENT_WIDTH, _EPOCHS, seed, start and start.present, corrects=True),
        fit_dense(absent, _ABSENT_WIDTH, _EPOCHS, seed, start and start.absent),
    )
