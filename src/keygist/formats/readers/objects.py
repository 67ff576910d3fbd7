"""JSON Lines, and JSON that is one record, a list of records, or an object around one."""

import json
import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import accumulate
from typing import Any

from keygist.documents import CONTEXT_FIELDS, wrong_type
from keygist.errors import InputError
from keygist.formats import limits
from keygist.formats.readers.columns import JSON, TEXT_ROLES, Columns, names_for, no_text
from keygist.formats.readers.paired import parted_source, without_markers
from keygist.formats.records import Reading, Record
from keygist.formats.source import Source

looks_like_json = re.compile(r"""\s*(\[\s*)?\{\s*(["']|\w+\s*:|$)""").match
_between = re.compile(r"[\s,]*").match
_without_strings = re.compile(r'"(?:[^"\\]++|\\.)*+"?|[^"\[\]{}]++').sub
_DECODER = json.JSONDecoder(strict=False)  # a tab or a line end in a string is what it seems


def _parse(text: str, start: int) -> tuple[Any, int]:
    try:
        value, end = _DECODER.raw_decode(text, start)
    except RecursionError:
        raise _too_deep() from None
    except json.JSONDecodeError:
        raise
    except ValueError:
        raise InputError("broken JSON: a number is too long") from None
    if text.count("[", start, end) + text.count("{", start, end) > limits.NESTING:
        brackets = _without_strings("", text[start:end])
        if max(accumulate(1 if b in "[{" else -1 for b in brackets), default=0) > limits.NESTING:
            raise _too_deep()
    return value, end


def _too_deep() -> InputError:
    return InputError(f"broken JSON: nested deeper than the limit of {limits.NESTING} levels")


def _broken(error: json.JSONDecodeError) -> str:
    return f"broken JSON: {error.msg.removesuffix(' at')} at column {error.colno}"


def parse_line(line: str) -> dict[str, Any]:
    text = line.rstrip()
    try:
        record, end = _parse(text, len(text) - len(text.lstrip()))
        if text[end:] not in ("", ","):
            raise json.JSONDecodeError("Extra data", text, end)
    except json.JSONDecodeError as error:
        raise InputError(_broken(error)) from None
    if not isinstance(record, dict):
        raise wrong_type("each line", "one JSON object", record)
    return record


def read_json_lines(source: Source, reading: Reading) -> Iterator[Record]:
    lines = source.lines
    while True:
        try:
            if (line := next(lines, None)) is None:
                return
        except limits.TooLongError as error:
            yield Record(line=lines.number, fault=str(error))
            continue
        try:
            found = list(_records(parse_line(line), lines.number, reading)) if line.strip() else []
        except InputError as error:
            found = [Record(line=lines.number, fault=str(error))]
        yield from found


def read_json(source: Source, reading: Reading) -> Iterator[Record]:
    text, line, counted, in_list = source.text(), 1, 0, False
    start = 0
    while (start := _between(text, start).end()) < len(text):  # type: ignore[union-attr]
        if text[start] == "[]"[in_list]:
            start, in_list = start + 1, not in_list
            continue
        line, counted = line + text.count("\n", counted, start), start
        try:
            value, start = _parse(text, start)
        except json.JSONDecodeError as error:
            raise source.error(f"{_broken(error)}; the rest is not read", error.lineno) from None
        except InputError as error:
            raise source.error(error, line) from None
        yield from _records(value, line, reading)
    if in_list:
        raise source.error("broken JSON: the list is not closed; the file may be cut short", line)


@lru_cache(maxsize=64)
def _columns(header: tuple[str, ...], choices: tuple[tuple[str, Any], ...]) -> Columns:
    return Columns(header, names_for(header, JSON), Reading(**dict(choices)))


def _records(value: Any, line: int, reading: Reading) -> Iterator[Record]:
    def columns_of(item: Any) -> Columns | None:
        if not isinstance(item, dict):
            return None
        columns = _columns(tuple(item), tuple(reading.choices.items()))
        return columns if columns.roles.keys() & TEXT_ROLES else None

    if not isinstance(value, dict):
        yield Record(line=line, fault=str(wrong_type("each record", "a JSON object", value)))
    elif columns := columns_of(value):
        yield _record(value, columns, line, reading)
    elif lists := [v for v in value.values() if isinstance(v, list) and any(map(columns_of, v))]:
        for item in (item for items in lists for item in items):
            yield from _records(item, line, reading)
    else:
        yield Record(line=line, fault=str(no_text(list(value))), fields=list(value.items()))


def _record(given: dict[str, Any], columns: Columns, line: int, reading: Reading) -> Record:
    record = columns.record(list(given.items()), line)
    values = {**(record.values or {}), **{name: given.get(name) for name in CONTEXT_FIELDS}}
    for role, name in record.used.items():
        if name == "text" and not isinstance(values[role], str):
            record.fault = str(wrong_type("field 'text'", "a string", values[role]))
        elif name not in (role, *reading.choices.values()) and not _is_usable(role, values[role]):
            del values[role]  # a field that only has a likely name
    if record.used.get("abstract") == "src" and not values.get("title") and "abstract" in values:
        values |= parted_source(values["abstract"])
        values["keyphrases"] = values.get("keyphrases") and without_markers(values["keyphrases"])
    record.values = values
    return record


def _is_usable(role: str, value: Any) -> bool:
    if role == "keyphrases":
        return isinstance(value, list) and all(isinstance(phrase, str) for phrase in value)
    return isinstance(value, str) or (role == "id" and type(value) is int)
