"""Documents from pandas's and NumPy's containers, in which a missing value is NaN or NA."""

from collections.abc import Iterator
from typing import Any

from keygist.documents import Document, DocumentLike
from keygist.formats.readers.columns import TEXT_ROLES, Columns, names_for
from keygist.formats.records import Reading


def _is_missing(value: Any) -> bool:
    return (
        value is None
        or type(value).__name__ == "NAType"
        or (isinstance(value, float) and value != value)
    )


def columns_of(frame: Any, reading: Reading) -> Columns:
    header = list(map(str, frame.columns))
    columns = Columns(header, names_for(header), reading)
    columns.check()
    return columns


def frame_documents(frame: Any, reading: Reading) -> Iterator[Document]:
    columns = columns_of(frame, reading)
    for row in frame.itertuples(index=False, name=None):
        texts = {
            role: next(
                (str(row[at]) for at in places if not _is_missing(row[at]) and row[at] != ""), ""
            )
            for role, places in columns.roles.items()
            if role in TEXT_ROLES
        }
        yield Document.from_record(texts)


def documents_in(values: Any) -> Any:
    """A Series or an array has abstracts. A DataFrame has a table's columns, or only one."""
    if getattr(values, "ndim", 1) == 2:
        if values.shape[1] > 1 and hasattr(values, "columns"):
            return frame_documents(values, Reading())
        if values.shape[1] == 1:
            values = getattr(values, "iloc", values)[:, 0]
    if isinstance(values, str | bytes | dict):
        return values  # `predict_many` says what is wrong
    filled: Iterator[DocumentLike] = ("" if _is_missing(value) else value for value in values)
    return filled
