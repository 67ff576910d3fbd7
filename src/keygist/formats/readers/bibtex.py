"""BibTeX and BibLaTeX."""

import logging
import re
from collections.abc import Iterator, Mapping
from typing import Any

from bibtexparser import model
from bibtexparser.entrypoint import parse_string

from keygist.errors import InputError
from keygist.formats.latex import from_latex
from keygist.formats.readers.columns import Columns
from keygist.formats.records import Reading, Record
from keygist.formats.source import Source

KEY, TYPE = "citation key", "entry type"
_NAMES = {
    "title": ["title"],
    "abstract": ["abstract"],
    "id": ["citationkey"],
    "keyphrases": ["authorkeywords", "keywords", "keyword"],
}
_SCOPUS_NAMES = _NAMES | {"keyphrases": ["authorkeywords"]}  # its `keywords` are index terms
_MARKS = re.compile(r'\\.|[{}"]', re.DOTALL)
_WORD = re.compile(r"[^\s#]+")
_SPACE = re.compile(r"\s*")

logging.getLogger("bibtexparser").addHandler(logging.NullHandler())  # we report its faults


def blocks_in(text: str) -> list[Any]:
    """An entry with a repeated key or field counts as any other."""
    blocks = parse_string(text, parse_stack=[]).blocks
    return [getattr(block, "ignore_error_block", None) or block for block in blocks]


def name_of(field: Any) -> str:
    """The library leaves a comment line before a field in its name."""
    return str(field.key).rsplit("\n", 1)[-1].strip()


def read_bibtex(source: Source, reading: Reading) -> Iterator[Record]:
    strings: dict[str, str] = {}
    has_entry = False
    for block in blocks_in(re.sub(r"\r\n?", "\n", source.text())):
        record = Record(line=block.start_line + 1, source=block.raw)
        try:
            if isinstance(block, model.String):
                strings[block.key.lower()] = _joined(block.value, strings)
            elif isinstance(block, model.Entry):
                record = _entry(block, strings, reading)
            elif isinstance(block, model.ParsingFailedBlock):
                raise InputError(" ".join(getattr(block.error, "abort_reason", "").split()))
        except InputError as error:
            record.fault = f"broken BibTeX: {error}"
        has_entry = has_entry or bool(record.values or record.fault)
        yield record
    if not has_entry:
        raise source.error("has no BibTeX entry")


def _entry(entry: Any, strings: Mapping[str, str], reading: Reading) -> Record:
    fields = [(TYPE, entry.entry_type), (KEY, entry.key)]
    fields += [(name_of(f), from_latex(_joined(f.value, strings))) for f in entry.fields]
    is_scopus = any(
        (name.lower(), value) == ("source", "Scopus") or "www.scopus.com/" in value
        for name, value in fields
    )
    columns = Columns([name for name, _ in fields], _SCOPUS_NAMES if is_scopus else _NAMES, reading)
    return columns.record(fields, entry.start_line + 1, entry.raw)


def _joined(value: str, strings: Mapping[str, str]) -> str:
    """Its parts, which `#` joins, without their outer braces or quotes."""
    parts, start, value = [], 0, re.sub(r'(?<=[}"])\s*%[^\n}"]*$', "", value.strip())
    while start < len(value):
        if value[start] in '{"':
            end = _end_of_group(value, start)
            parts.append(value[start + 1 : end - 1])
        else:
            word = _WORD.match(value, start)
            end = word.end() if word else start
            parts.append(strings.get(value[start:end].lower(), value[start:end]))
        start = _after_space(value, end)
        if value[start : start + 1] == "#":
            start = _after_space(value, start + 1)
        elif "=" in value[start:]:
            raise InputError(f"a comma is missing before {value[start : start + 20]!r}")
        elif start < len(value):
            parts.append(" ")
    return "".join(parts)


def _after_space(value: str, start: int) -> int:
    return _SPACE.match(value, start).end()  # type: ignore[union-attr]


def _end_of_group(value: str, start: int) -> int:
    depth, closer = 0, "}" if value[start] == "{" else '"'
    for mark in _MARKS.finditer(value, start + 1):
        if depth == 0 and mark[0] == closer:
            return mark.end()
        depth += (mark[0] == "{") - (mark[0] == "}")
    return len(value) + 1
