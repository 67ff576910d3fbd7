"""Every record as a row with all its fields, and two more columns; and those rows as CSV."""

import csv
import io
import json
import pickle
import sys
import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import count
from typing import Any, TextIO

from keygist.formats.readers import ONE_DOCUMENT
from keygist.formats.records import Fields, Record, Result
from keygist.formats.spreadsheets import guarded
from keygist.formats.writers import put

KEYPHRASES, ABSENT = "keygist_keyphrases", "keygist_absent"


def flat(value: Any) -> str:
    if isinstance(value, list | tuple) and all(isinstance(item, str) for item in value):
        return "; ".join(value)
    if isinstance(value, list | tuple | dict):
        return json.dumps(value, ensure_ascii=False, default=str)
    return "" if value is None else str(value)


def fields_of(record: Record) -> Fields:
    """A bad record that could not be parted into fields is kept as one."""
    if record.document and record.format in ONE_DOCUMENT:
        return [("id", record.document.id), *record.fields]
    return record.fields or ([("unread", record.source)] if record.fault and record.source else [])


class Table:
    """The rows wait in a temporary file, since the last record may still add a column."""

    def __init__(self, results: Iterable[Result], spool: Any) -> None:
        self._spool, self._length, self.is_ascii = spool, 0, True
        self._places: dict[tuple[str, int], int] = {}  # by a name and its repeat
        self.longest: Counter[int] = Counter()  # text in each column
        for record, phrases in results:
            if fields := fields_of(record):
                absent = [phrase.text for phrase in phrases if not phrase.present]
                self._add(fields, [flat([phrase.text for phrase in phrases]), flat(absent)])
        names = [name for name, _ in self._places]
        endings = (f"_{number}" if number > 1 else "" for number in count(1))
        ending = next(e for e in endings if {KEYPHRASES + e, ABSENT + e}.isdisjoint(names))
        self.header = [*names, KEYPHRASES + ending, ABSENT + ending]

    def _add(self, fields: Fields, added: list[str]) -> None:
        cells, seen = {}, Counter[str]()
        for name, value in fields:
            seen[name] += 1
            place = self._places.setdefault((name, seen[name]), len(self._places))
            cells[place] = flat(value) if isinstance(value, list | tuple | dict) else value
            if isinstance(cells[place], str):
                self.longest[place] = max(self.longest[place], len(cells[place]))
        self.is_ascii = self.is_ascii and f"{seen}{cells}{added}".isascii()
        pickle.dump((cells, added), self._spool)
        self._length += 1

    def rows(self) -> Iterator[list[Any]]:
        """The header is the first."""
        yield self.header
        self._spool.seek(0)
        for _ in range(self._length):
            cells, added = pickle.load(self._spool)
            yield [*map(cells.get, range(len(self._places))), *added]


@contextmanager
def as_table(results: Iterable[Result]) -> Iterator[Table]:
    with tempfile.TemporaryFile() as spool:
        yield Table(results, spool)


def write_csv(results: Iterable[Result], stream: TextIO, delimiter: str = ",") -> None:
    with as_table(results) as table:
        if not table.is_ascii and stream is not sys.stdout:
            stream.write("\ufeff")  # or Excel would read it as Windows-1252
        for row in table.rows():
            line = io.StringIO()
            csv.writer(line, delimiter=delimiter).writerow([guarded(flat(cell)) for cell in row])
            put(stream, line.getvalue())


def write_tsv(results: Iterable[Result], stream: TextIO) -> None:
    write_csv(results, stream, "\t")
