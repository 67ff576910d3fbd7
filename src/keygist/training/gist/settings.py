"""Gist's settings and presets. The defaults are the `cpu` preset."""

from dataclasses import dataclass

from keygist.training.settings import FINE_TUNING, LoopSettings, Scheme, bounded


@dataclass(frozen=True, kw_only=True)
class NetworkSettings:
    head_width: int = bounded(24, 1)  # a token's and a phrase's vectors are four times this
    reader_width: int = bounded(64, 1)  # in each direction
    comparisons: int = bounded(2, 0)  # layers
    dropout: float = bounded(0.1, 0, 1)


@dataclass(frozen=True, kw_only=True)
class DataSettings:
    vocabulary_size: int = bounded(32_000, 6, 60_000)
    common_phrases: int = bounded(350_000, 1)  # counted though they were never gold
    ranker_records: int = bounded(20_000, 1)  # at most; never more than a fifth
    roughened_share: float = bounded(0.12, 0, 1)
    excerpt_share: float = bounded(0.04, 0, 1)


@dataclass(frozen=True, kw_only=True)
class TopicSettings:
    topic_width: int = bounded(128, 1)
    topic_stems: int = bounded(40_000, 1)
    topic_phrases: int = bounded(64_000, 1)
    topic_epochs: float = bounded(7.0, 1e-6)


@dataclass(frozen=True, kw_only=True)
class ExportSettings:
    quantize: bool = True


SCHEME = Scheme(
    groups=(
        NetworkSettings(),
        DataSettings(),
        TopicSettings(),
        LoopSettings(epochs=1.5, weight_decay=0.12, validate_every=1000, patience=8),
        ExportSettings(),
    ),
    presets={"cpu": {}, "fine-tune": FINE_TUNING | {"epochs": 10}},
    architecture=(
        "head_width",
        "reader_width",
        "comparisons",
        "vocabulary_size",
        *vars(TopicSettings()),
    ),
    prediction=("quantize",),
)
