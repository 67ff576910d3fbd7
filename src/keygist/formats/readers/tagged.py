"""Formats with a tag at the start of each field: RIS, Web of Science's and MEDLINE."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from keygist.formats import limits
from keygist.formats.readers.columns import WEB_OF_SCIENCE, Columns, Names
from keygist.formats.records import Reading, Record
from keygist.formats.source import Source


class Dialect(NamedTuple):
    line: re.Pattern[str]  # a tag and its value
    first: str
    last: str | None
    names: Names
    lists: frozenset[str]  # the tags whose further lines are further values
    outside: frozenset[str] = frozenset()  # of the file, and of no record


RIS = Dialect(
    re.compile(r"([A-Z][A-Z0-9]) {1,2}[-\u2013](?: |\t|$)(.*)"),
    "TY",
    "ER",
    {
        "title": ["ti", "t1", "ct", "bt"],
        "abstract": ["ab", "n2"],
        "id": ["id", "do", "an"],
        "keyphrases": ["kw"],
    },
    frozenset(["KW", "UR"]),
)
WOS = Dialect(
    re.compile(r"([A-Z][A-Z0-9])(?: |$)(.*)"),
    "PT",
    "ER",
    WEB_OF_SCIENCE,
    frozenset(["AU", "AF", "BA", "BE", "BF", "CA", "C1", "CR"]),
    frozenset(["FN", "VR", "EF"]),
)
MEDLINE = Dialect(
    re.compile(r"(?=.{4}-|\w{2,4} ?- )([A-Z][A-Z0-9]{1,3}) *- ?(.*)"),
    "PMID",
    None,
    {"title": ["ti", "bti"], "abstract": ["ab", "oab"], "id": ["pmid"], "keyphrases": ["ot"]},
    frozenset(),
)
DIALECTS = {"ris": RIS, "wos": WOS, "medline": MEDLINE}


def read_tagged(source: Source, reading: Reading) -> Iterator[Record]:
    dialect = DIALECTS[reading.format or ""]
    has_record = False
    for line, lines, is_closed in _blocks(source, dialect):
        has_record = True
        record = _record(line, lines, dialect, reading)
        if not is_closed and dialect.last:
            source.warn(f"the record has no {dialect.last} line, and may be cut short", line)
        yield record
    if not has_record:
        raise source.error(f"has no record: no line starts with {dialect.first}")


def _blocks(source: Source, dialect: Dialect) -> Iterator[tuple[int, list[str], bool]]:
    """Each record's first line number, its lines but the closing one, and whether that came."""
    start, size, lines = 0, 0, list[str]()
    for line in source.lines:
        line = line.rstrip("\r\n")
        line = line[:6].replace("\xa0", " ") + line[6:]  # a tag that was copied from a web page
        match = dialect.line.match(line)
        tag = match[1] if match else None
        if tag == dialect.last and tag:
            if lines:
                yield start, lines, True
            lines = []
            continue
        if tag == dialect.first and lines:
            yield start, lines, False
            lines = []
        if tag in dialect.outside or not (tag or lines):
            continue
        if not lines:
            start, size = source.lines.number, 0
        if (size := size + len(line) + 1) > limits.RECORD_CHARACTERS:
            raise source.error(limits.TooLongError(), start)
        lines.append(line)
    if lines:
        yield start, lines, False


def _record(start: int, lines: list[str], dialect: Dialect, reading: Reading) -> Record:
    tagged: dict[str, list[list[str]]] = {}  # each tag's values, each in lines
    tag = ""
    for line in lines:
        if match := dialect.line.match(line):
            tag = match[1]
            tagged.setdefault(tag, []).append([match[2].strip()])
        elif tag in dialect.lists:
            tagged[tag].append([line.strip()])
        else:
            tagged[tag][-1].append(line.strip())
    fields, listed = [], {}
    for tag, parts in tagged.items():
        values = [text for part in parts if (text := " ".join(filter(None, part)))]
        listed[tag] = values
        fields.append((tag, ("\n\n" if tag in ("AB", "N2") else "; ").join(values)))
    columns = Columns(list(tagged), dialect.names, reading)
    record = columns.record(fields, start, "\n".join(lines).rstrip())
    keywords = listed.get(record.used.get("keyphrases", ""), [])
    if (
        record.values
        and len(keywords) == 1
        and ";" not in keywords[0]
        and keywords[0].count(",") < 2
    ):
        record.values = {**record.values, "keyphrases": keywords}  # "Neoplasms, Experimental"
    return record
