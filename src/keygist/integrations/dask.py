"""A column of keyphrases for a Dask DataFrame."""

import json
from typing import Any, Unpack

from keygist.documents import Keyphrase
from keygist.errors import InputError
from keygist.extras import require
from keygist.formats.records import Reading
from keygist.formats.streams import PathLike
from keygist.formats.writers.tables import KEYPHRASES, flat
from keygist.integrations.frames import columns_of, frame_documents
from keygist.models.job import Job, Options
from keygist.models.model import Model, run_job
from keygist.models.registry import as_model

require("dask", "add_keyphrases")
import pandas  # noqa: E402


def add_keyphrases(
    frame: Any,
    *,
    column: str = KEYPHRASES,
    model: Model | PathLike = "default",
    reading: Reading | None = None,
    as_json: bool = False,
    **options: Unpack[Options],
) -> Any:
    """The frame, lazily, with each row's phrases parted by `; `, or with their scores in JSON.

    Its text columns are found as a table's are, or named in `reading`. A pandas frame works too.
    """
    reading = Reading(**(reading or Reading()).choices)  # type: ignore[arg-type]
    columns_of(frame, reading)
    if column in frame.columns:
        raise InputError(f"the frame has a column {column!r} already; name another with `column`")
    adder = _Adder(Job(as_model(model), **options), column, reading, as_json)
    if isinstance(frame, pandas.DataFrame):
        return adder(frame)
    return frame.map_partitions(adder, meta=adder(frame._meta))


class _Adder:
    """The cells are strings, since a column of lists does not survive Dask's way to Parquet."""

    def __init__(self, job: Job, column: str, reading: Reading, as_json: bool) -> None:
        self._job, self._column, self._reading, self._as_json = job, column, reading, as_json

    def _cell(self, phrases: list[Keyphrase]) -> str:
        if self._as_json:
            return json.dumps([phrase.to_dict() for phrase in phrases])
        return flat([phrase.text for phrase in phrases])

    def __call__(self, part: Any) -> Any:
        results = run_job(self._job, frame_documents(part, self._reading), workers=1)
        cells = pandas.array(list(map(self._cell, results)), "string[pyarrow]")
        return part.assign(**{self._column: cells})
