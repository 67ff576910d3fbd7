"""Excel's xlsx: every sheet that has a header."""

import warnings
import zipfile
from collections.abc import Iterator
from itertools import chain, islice
from typing import Any

from openpyxl import load_workbook
from openpyxl.utils.escape import unescape

from keygist.errors import InputError, KeygistWarning
from keygist.formats import limits
from keygist.formats.readers.columns import likeness, no_text
from keygist.formats.readers.tables import HEADER_SEARCH, Row, as_text, is_empty, table_records
from keygist.formats.records import Reading, Record
from keygist.formats.source import Source


def read_workbook(source: Source, reading: Reading) -> Iterator[Record]:
    with source.seekable() as file:
        try:
            yield from _sheets(source, _open(file), reading)
        except (InputError, KeygistWarning):
            raise
        except Exception as error:  # zip, XML and openpyxl have errors of many kinds
            raise InputError(f"damaged xlsx file: {' '.join(str(error).split())}") from error


def _open(file: Any) -> Any:
    parts = zipfile.ZipFile(file).infolist()
    if not any(part.filename.startswith("xl/") for part in parts):
        raise InputError(
            "a zip file that is no xlsx workbook; unpack it, or save it as PDF or text"
        )
    packed, unpacked = sum(p.compress_size for p in parts), sum(p.file_size for p in parts)
    limits.check_unpacked(packed, unpacked, limits.FREE_IN_MEMORY)
    with warnings.catch_warnings(action="ignore"):  # of styles and extensions that it leaves out
        return load_workbook(file, read_only=True, data_only=True, keep_links=False)


def _sheets(source: Source, book: Any, reading: Reading) -> Iterator[Record]:
    skipped: dict[str, list[str]] = {}
    has_table = False
    for sheet in book.worksheets:
        rows = _rows(sheet)
        if not (head := list(islice(rows, HEADER_SEARCH))):
            continue
        merits = [likeness(row.cells, reading) for row in head]
        if not max(merits):
            skipped[sheet.title] = list(map(as_text, head[0].cells))
            continue
        has_table, place = True, merits.index(max(merits))
        yield from table_records(source, head[place], chain(head[place + 1 :], rows), reading)
    if not has_table:
        raise no_text(next(iter(skipped.values()))) if skipped else InputError("is empty")
    for name in skipped:
        source.warn(f"the sheet {name!r} has no title or abstract column, and is left out")


def _rows(sheet: Any) -> Iterator[Row]:
    sheet.reset_dimensions()  # some programs save wrong ones, which would cut the table
    for number, cells in enumerate(sheet.iter_rows(values_only=True), 1):
        if not is_empty(cells):
            yield Row(number, [unescape(c) if isinstance(c, str) else c for c in cells])
