"""The two rankers, fitted on records that none of the other parts has seen."""

from collections.abc import Iterable

import numpy as np

from keygist.methods.gist.genre import Genre, is_narrative
from keygist.methods.gist.parts import Rankers
from keygist.methods.gist.reading import Reader
from keygist.training.gist.census import among
from keygist.training.gist.dense import Rows, fit_dense, joined, sampled
from keygist.training.gist.records import Record

_PRESENT_WIDTH, _ABSENT_WIDTH = 48, 64
_EPOCHS = 4
_KEPT_SHARES = 0.4, 0.1  # of the likely and the unlikely absent candidates that are not gold


def ranker_rows(records: Iterable[Record], reader: Reader, seed: int) -> tuple[Rows, Rows, Genre]:
    """For present and for absent phrases."""
    random, present, absent, narratives = np.random.default_rng(seed), [], [], []
    for passage, gold in records:
        reading = reader.read(passage)
        keys = passage.spans.keys[reading.shortlist.phrases]
        present.append(sampled(reading.present_features(), among(keys, gold), 1.0, random))
        for found, share in zip(
            (reading.absent.likely, reading.absent.unlikely()), _KEPT_SHARES, strict=True
        ):
            absent.append(sampled(found.features, among(found.keys, gold), share, random))
        narratives.append(is_narrative(passage))
    return joined(present), joined(absent), Genre(float(np.mean(narratives)))


def fit_rankers(
    present: Rows, absent: Rows, genre: Genre, seed: int, start: Rankers | None
) -> Rankers:
    return Rankers(
        fit_dense(
            present, _PRESENT_WIDTH, _EPOCHS, seed, start.present if start else None, corrects=True
        ),
        fit_dense(absent, _ABSENT_WIDTH, _EPOCHS, seed, start.absent if start else None),
        genre,
    )
