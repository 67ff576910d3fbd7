"""Pairing gold documents with a model's predictions, or with saved ones."""

import os
import warnings
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Unpack

from keygist.documents import Document, DocumentLike, Keyphrase, as_documents
from keygist.errors import InputError, KeygistWarning
from keygist.evaluation.metrics import DEFAULT_PROTOCOL, Evaluation, measure, protocol_named
from keygist.formats.readers import read_documents
from keygist.formats.readers.predictions import phrase_texts, read_predictions
from keygist.formats.records import Reading
from keygist.formats.streams import PathLike
from keygist.models.job import Controls
from keygist.models.model import Model
from keygist.models.registry import as_model
from keygist.options import DEFAULT_TOP, Top
from keygist.progress import Progress, reporter

EVALUATED_ABSENT = 50

Phrases = Sequence[str | Keyphrase]
Predictions = PathLike | Mapping[str, Phrases] | Iterable[Phrases]


def evaluate(
    gold: PathLike | Iterable[DocumentLike],
    *,
    model: Model | PathLike | None = None,
    predictions: Predictions | None = None,
    protocol: str = DEFAULT_PROTOCOL,
    top: Top = DEFAULT_TOP,
    absent: int = EVALUATED_ABSENT,
    min_score: float | None = None,
    diversity: float = 0.0,
    reading: Reading | None = None,
    progress: bool | Progress = False,
    **controls: Unpack[Controls],
) -> Evaluation:
    """Score a model, asked for `top` and `absent` phrases, or predictions already made.

    `gold` is a file, a folder, or documents with `keyphrases`. `predictions` is a JSON Lines
    file, a mapping from ids to phrases, or one list of phrases for each document, in order.
    """
    if (model is None) == (predictions is None):
        raise InputError("give either a model or predictions to evaluate")
    protocol_named(protocol)
    loaded = None if model is None else as_model(model)
    language = controls.pop("language", None) or (loaded.language if loaded else "")
    documents = [
        replace(d, language=d.language or language) for d in _gold_documents(gold, reading)
    ]
    if predictions is not None:
        if (top, absent) != (DEFAULT_TOP, EVALUATED_ABSENT):
            raise InputError("top and absent need a model; predictions are scored whole")
        if min_score is not None or diversity:
            raise InputError("min_score and diversity need a model; predictions are scored whole")
        if given := [name for name, value in controls.items() if value not in (None, 1)]:
            raise InputError(f"{given[0]} needs a model; predictions are scored whole")
        return _evaluate_saved(documents, predictions, protocol)
    assert loaded is not None
    results = loaded.predict_many(
        documents, top=top, absent=absent, min_score=min_score, diversity=diversity, **controls
    )
    tracked = reporter(progress).track(results, "evaluating", len(documents))
    return measure(zip(documents, map(phrase_texts, tracked), strict=True), protocol)


def _gold_documents(
    gold: PathLike | Iterable[DocumentLike], reading: Reading | None
) -> list[Document]:
    if isinstance(gold, str | os.PathLike):
        return list(read_documents(gold, gold=True, reading=reading))
    documents = list(as_documents(gold))
    for position, document in enumerate(documents):
        if document.keyphrases is None:
            raise InputError(f"document {position}: no 'keyphrases' with the gold phrases")
    return documents


def _evaluate_saved(
    documents: list[Document], predictions: Predictions, protocol: str
) -> Evaluation:
    if isinstance(predictions, str | os.PathLike):
        return _match_by_id(documents, list(read_predictions(predictions)), protocol)
    if isinstance(predictions, Mapping):
        lines = [(str(key), phrase_texts(phrases)) for key, phrases in predictions.items()]
        return _match_by_id(documents, lines, protocol)
    lists = list(map(phrase_texts, predictions))
    if len(lists) != len(documents):
        raise InputError(f"{len(lists):,} lists of predictions for {len(documents):,} documents")
    return measure(zip(documents, lists, strict=True), protocol)


def _match_by_id(
    documents: list[Document], lines: list[tuple[str, list[str]]], protocol: str
) -> Evaluation:
    by_id, gold_ids = dict(lines), Counter(document.id for document in documents)
    missing = [document.id for document in documents if document.id not in by_id]
    _warn(missing, f"of {len(documents):,} gold documents have no prediction and score 0")
    _warn([key for key in by_id if key not in gold_ids], "predictions match no gold document")
    _warn(_repeated(gold_ids), "gold ids are used more than once and share one prediction")
    _warn(
        _repeated(Counter(key for key, _ in lines)),
        "ids are predicted more than once; the last counts",
    )
    pairs = ((document, by_id.get(document.id, [])) for document in documents)
    return replace(measure(pairs, protocol), unpredicted=len(missing))


def _repeated(counts: Counter[str]) -> list[str]:
    return [key for key, count in counts.items() if count > 1]


def _warn(ids: list[str], message: str) -> None:
    if ids:
        warnings.warn(
            f"{len(ids):,} {message} (first id: {ids[0]!r})", KeygistWarning, stacklevel=5
        )
