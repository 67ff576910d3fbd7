"""A column of keyphrases for a Dask DataFrame."""

from typing import Any, Unpack

from keygist.errors import InputError
from keygist.extras import require
from keygist.formats.records import Reading
from keygist.formats.streams import PathLike
from keygist.formats.writers.tables import KEYPHRASES
from keygist.integrations.frames import columns_of, frame_documents
from keygist.models.job import Job, Options
from keygist.models.model import Model, run_job
from keygist.models.registry import as_model

require("dask", "add_keyphrases")
import pandas  # noqa: E402
import pyarrow  # noqa: E402

_SPAN = pyarrow.struct(
    {"field": pyarrow.string(), "start": pyarrow.int64(), "end": pyarrow.int64()}
)
_PHRASE = pyarrow.struct(
    {
        "text": pyarrow.string(),
        "score": pyarrow.float64(),
        "present": pyarrow.bool_(),
        "spans": pyarrow.list_(_SPAN),
    }
)
PHRASES_TYPE = pyarrow.list_(_PHRASE)  # for `to_parquet(schema={column: PHRASES_TYPE})`


def add_keyphrases(
    frame: Any,
    *,
    column: str = KEYPHRASES,
    model: Model | PathLike = "default",
    reading: Reading | None = None,
    **options: Unpack[Options],
) -> Any:
    """The frame, lazily, with each row's phrases as a list of `Keyphrase.to_dict`'s dicts.

    Its text columns are found as a table's are, or named in `reading`. A pandas frame works too.
    """
    reading = Reading(**(reading or Reading()).choices)  # type: ignore[arg-type]
    columns_of(frame, reading)
    if column in frame.columns:
        raise InputError(f"the frame has a column {column!r} already; name another with `column`")
    adder = _Adder(Job(as_model(model), **options), column, reading)
    if isinstance(frame, pandas.DataFrame):
        return adder(frame)
    return frame.map_partitions(adder, meta=adder(frame._meta))


class _Adder:
    def __init__(self, job: Job, column: str, reading: Reading) -> None:
        self._job, self._column, self._reading = job, column, reading

    def __call__(self, part: Any) -> Any:
        results = run_job(self._job, frame_documents(part, self._reading), workers=1)
        lists = [[phrase.to_dict() for phrase in phrases] for phrases in results]
        return part.assign(**{self._column: pandas.Series(lists, part.index, object)})
