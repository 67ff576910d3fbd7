"""CSV and TSV. A stray quote spoils no row but its own."""

import csv
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain

from keygist.formats import limits
from keygist.formats.readers.columns import likeness, no_text
from keygist.formats.readers.tables import HEADER_SEARCH, Row, is_empty, table_records
from keygist.formats.records import Reading, Record
from keygist.formats.source import Source
from keygist.formats.spreadsheets import unguarded

_DELIMITERS = "\t,;|"
_LOOSE_LINES = 30  # of a row with stray quotes


def find_header(lines: list[str], reading: Reading) -> tuple[int, int, str]:
    """The likeliest header's number of roles, its place among the lines, and its delimiter."""

    def merit(choice: tuple[int, str]) -> tuple[int, bool, int, int]:
        cells = _Splitter(choice[1]).literal(lines[choice[0]][:20_000])
        return likeness(cells, reading), len(cells) > 1, -choice[0], len(cells)

    delimiters = "\t" if reading.format == "tsv" else _DELIMITERS
    best = max(((place, mark) for place in range(len(lines)) for mark in delimiters), key=merit)
    return merit(best)[0], *best


def read_delimited(source: Source, reading: Reading) -> Iterator[Record]:
    lines = source.lines
    head = lines.peek(HEADER_SEARCH)
    roles, place, delimiter = find_header(head, reading)
    splitter = _Splitter(delimiter)
    if not roles:
        raise source.error(no_text(splitter.literal(head[0][:1000])))
    while next(lines) != head[place]:
        pass
    lines.put_back([head[place]])
    csv.field_size_limit(max(csv.field_size_limit(), limits.RECORD_CHARACTERS))
    rows = _Rows(source, splitter)
    header = rows.next_row()
    assert header is not None
    rows.width = len(header.cells)
    yield from table_records(source, header, iter(rows.next_row, None), reading)


class _Splitter:
    """The two ways to read a row that breaks the rules."""

    def __init__(self, delimiter: str) -> None:
        self.delimiter = delimiter
        mark = re.escape(delimiter)
        end = rf"(?= *(?:{mark}|\Z))"
        self._well_quoted = re.compile(rf' *"((?:[^"]++|"")*+)"{end} *|([^{mark}]*)')
        self._loosely_quoted = re.compile(
            rf' *"((?:[^"]++|""(?!\Z)|(?!"{end})")*+)" *|([^{mark}]*)'
        )

    def literal(self, text: str) -> list[str]:
        """A quote that does not wrap a whole cell is a character."""
        return self._cells(self._well_quoted, text)

    def loose(self, text: str) -> list[str]:
        """A quoted cell may hold quotes that are not doubled."""
        return self._cells(self._loosely_quoted, text)

    def _cells(self, pattern: re.Pattern[str], text: str) -> list[str]:
        text, start, cells = text.rstrip("\r\n"), 0, []
        while start <= len(text) and (match := pattern.match(text, start)):
            cells.append(match[2] if match[1] is None else match[1].replace('""', '"'))
            start = match.end() + 1
        return cells


class _Rows:
    def __init__(self, source: Source, splitter: _Splitter) -> None:
        self._source, self._lines, self._splitter = source, source.lines, splitter
        self.width = 0

    def next_row(self) -> Row | None:
        try:
            first = next(self._lines, None)
        except limits.TooLongError as error:
            return Row(self._lines.number, (), str(error))
        if first is None:
            return None
        line, cells = self._lines.number, self._cells(first)
        if self.width == 1 and not self._fits(cells):  # a list of titles needs no quotes
            cells = [first.rstrip("\r\n")]
        fault = ""
        if not self._fits(cells):
            fault = (
                f"{len(cells)} cells, but the header has {self.width}; a quote is not closed, "
                f"or a cell that holds {self._splitter.delimiter!r} lacks its quotes"
            )
        elif (
            any(cell[:1] == '"' and cell.count('"') == 1 for cell in cells)
            and len(cells) < self.width
        ):
            fault = "a quote is not closed"
        return Row(line, list(map(unguarded, cells)), fault)

    def _fits(self, cells: list[str]) -> bool:
        return not self.width or is_empty(cells[self.width :])

    def _is_full(self, cells: list[str]) -> bool:
        return len(cells) >= self.width and self._fits(cells)

    def _cells(self, first: str) -> list[str]:
        splitter, taken = self._splitter, list[str]()
        if '"' not in first:
            return first.rstrip("\r\n").split(splitter.delimiter)
        with suppress(csv.Error):
            lines = chain([first], self._more(taken))
            cells = next(csv.reader(lines, delimiter=splitter.delimiter, strict=True))
            if self._fits(cells) and not self._are_rows([first, *taken]):
                return cells
        self._lines.put_back(taken)
        literal = splitter.literal(first)
        if not self.width:
            return literal
        # The row may go on, but not through a line that is a row by itself.
        taken, text = [], first
        more = self._more(taken)
        for _ in range(_LOOSE_LINES):
            cells = splitter.loose(text)
            if self._is_full(cells) and text.count('"') > 1 and not _is_open(cells):
                if not taken and self._is_full(literal) and not _is_open(literal):
                    return literal
                return cells
            if (line := next(more, None)) is None or self._is_row(line):
                break
            text += line
        self._lines.put_back(taken)
        return literal

    def _is_row(self, line: str) -> bool:
        return self._is_full(self._splitter.literal(line))

    def _are_rows(self, lines: list[str]) -> bool:
        """Whether two stray quotes have made one cell of several rows."""
        delimiter = self._splitter.delimiter
        if len(lines) == 1 or self.width < 2:
            return False
        if any(len(self._splitter.literal(line)) != self.width for line in lines):
            return False
        # In prose a comma has a space after it.
        return all(delimiter + " " not in line[: line.find(delimiter) + 2] for line in lines)

    def _more(self, taken: list[str]) -> Iterator[str]:
        size = 0
        while size <= limits.RECORD_CHARACTERS and (ahead := self._lines.peek(1)):
            if len(ahead[0]) > limits.RECORD_CHARACTERS:
                return
            taken.append(next(self._lines))
            size += len(taken[-1])
            yield taken[-1]


def _is_open(cells: list[str]) -> bool:
    return any(cell.startswith('"') and cell.count('"') % 2 for cell in cells)
