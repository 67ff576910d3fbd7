"""The table as an xlsx workbook, in which text is always text."""

import re
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from datetime import date, datetime, time, timedelta
from math import ceil, isfinite
from typing import Any, TextIO

from openpyxl import Workbook
from openpyxl.cell import WriteOnlyCell

from keygist.errors import OutputError
from keygist.formats.records import Result
from keygist.formats.writers.tables import Table, as_table, flat

_CELL_CHARACTERS, _SHEET_ROWS = 32_767, 1_048_576  # Excel's limits
_PART = 30_000  # leaves room for escapes
# What XML cannot hold, and what would read as the format's escape for it.
_UNWRITABLE = re.compile(r"[\0-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")


def write_workbook(results: Iterable[Result], stream: TextIO) -> None:
    if stream.isatty():
        raise OutputError("xlsx cannot be shown in a terminal; give -o FILE.xlsx")
    book = Workbook(write_only=True)
    with as_table(results) as table, tempfile.TemporaryFile() as packed:
        header, rows = _widened(table)
        sheet, room = _sheet(book, header), _SHEET_ROWS - 1
        for row in rows:
            if not room:
                sheet, room = _sheet(book, header), _SHEET_ROWS - 1
            sheet.append([_cell(sheet, value) for value in row])
            room -= 1
        book.save(packed)
        packed.seek(0)
        shutil.copyfileobj(packed, stream.buffer)


def _sheet(book: Any, header: list[str]) -> Any:
    sheet = book.create_sheet("Keyphrases")
    sheet.freeze_panes = "A2"
    sheet.append([_cell(sheet, name) for name in header])
    return sheet


def _widened(table: Table) -> tuple[list[str], Iterator[list[Any]]]:
    """A text too long for a cell goes on in further columns."""
    parts = [max(ceil(table.longest[place] / _PART), 1) for place in range(len(table.header))]

    def cut(value: Any, count: int) -> list[Any]:
        if count > 1 and isinstance(value, str):
            return [value[part * _PART :][:_PART] for part in range(count)]
        return [value] + [None] * (count - 1)

    rows = table.rows()
    header = [
        f"{name} (part {part + 1})" if part else name
        for name, count in zip(next(rows), parts, strict=True)
        for part in range(count)
    ]
    return header, ([cell for cells in map(cut, row, parts) for cell in cells] for row in rows)


def _cell(sheet: Any, value: Any) -> Any:
    is_number = isinstance(value, int | float) and abs(value) < 1e15 and isfinite(value)
    is_time = isinstance(value, date | datetime | time | timedelta)
    if is_number or (is_time and not getattr(value, "tzinfo", None)):
        return value
    if not (text := _UNWRITABLE.sub(lambda match: f"_x{ord(match[0]):04X}_", flat(value))):
        return None
    if len(text) > _CELL_CHARACTERS:
        raise OutputError("a text has too many control codes for a cell of xlsx; write CSV")
    cell = WriteOnlyCell(sheet, text)
    cell.data_type = "s"  # openpyxl would make a formula of what starts with =
    return cell
