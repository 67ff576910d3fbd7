"""From rows of cells to records, for CSV and for sheets."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import zip_longest
from typing import Any, NamedTuple

from keygist.errors import InputError
from keygist.formats.readers.columns import Columns, names_for
from keygist.formats.records import Reading, Record
from keygist.formats.source import Source

HEADER_SEARCH = 30  # rows that are not empty
_PROSE_WORDS = 60
_NO_VALUE = ("NA", "N/A", "NaN", "nan", "NULL", "#N/A")  # as R, pandas and Excel write it
_is_list = re.compile(r"(?:[^;]*;){4}").match


class Row(NamedTuple):
    line: int
    cells: Sequence[Any]
    fault: str = ""


def is_empty(cells: Sequence[Any]) -> bool:
    return all(cell is None or (isinstance(cell, str) and not cell.strip()) for cell in cells)


def as_text(cell: Any) -> str:
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    return "" if cell is None else str(cell)


def table_records(
    source: Source, first: Row, rows: Iterable[Row], reading: Reading
) -> Iterator[Record]:
    header = list(map(as_text, first.cells))
    columns = Columns(header, names_for(header), reading)
    try:
        columns.check()
    except InputError as error:
        raise source.error(error, first.line) from None
    may_lack_abstract = not columns.roles.keys() & {"abstract", "body"}
    for line, cells, fault in rows:
        if not fault and (is_empty(cells) or list(cells) == header):  # joined files repeat it
            continue
        if is_empty(cells[len(header) :]):
            cells = cells[: len(header)]
        fields = list(zip_longest(header, cells, fillvalue=""))
        if fault:
            yield Record(line=line, fault=fault, fields=fields)
            continue
        texts = [(name, as_text(cell)) for name, cell in fields]
        record = columns.record([(name, "" if t in _NO_VALUE else t) for name, t in texts], line)
        for name, text in texts if may_lack_abstract else ():
            if name not in record.used.values() and _is_prose(text):
                source.warn(f"no abstract column; if {name!r} is one, give --abstract-column", line)
                may_lack_abstract = False
                break
        yield replace(record, fields=fields)


def _is_prose(text: str) -> bool:
    return text.count(" ") >= _PROSE_WORDS and not _is_list(text)
