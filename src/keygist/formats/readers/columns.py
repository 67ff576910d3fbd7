"""Which of a record's fields are its title, abstract, body, id and authors' keywords."""

import ast
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

from keygist.errors import InputError
from keygist.formats.records import Fields, Reading, Record

Names = Mapping[str, Sequence[str]]  # for each role, best first, in lower case and with no marks


def _names(**roles: str) -> Names:
    return {role: names.split() for role, names in roles.items()}


TABLE = _names(
    title="title articletitle documenttitle itemtitle papertitle primarytitle titles headline "
    "titel titre título titulo titolo",
    abstract="abstract abstractnote abstracttext abstracts text summary description content "
    "resumen resumo résumé zusammenfassung",
    body="body fulltext",
    id="id key docid documentid paperid recordid eid utuniquewosid pmid doi",
    keyphrases="keyphrases authorkeywords authorskeywords authorkeyword keywords keyword "
    "manualtags",
)
# An id or a body comes from no other field, since JSON records are often passed on whole.
JSON = {
    **TABLE,
    "abstract": [*TABLE["abstract"], "src"],
    "keyphrases": [*TABLE["keyphrases"], "tgt", "trg"],
    "id": ["id"],
    "body": ["body"],
}
WEB_OF_SCIENCE = _names(title="ti", abstract="ab", id="ut di", keyphrases="de")  # ID is not an id
# A table of tags is Web of Science's, or was made from RIS or MEDLINE.
_TAGS = _names(title="ti t1", abstract="ab n2", id="ut pmid di do", keyphrases="de kw ot")
TEXT_ROLES = ("title", "abstract", "body")
_FLAGS = {"keyphrases": "keywords"}
_marks = re.compile(r"[\W_]+").sub


def plain(name: str) -> str:
    return _marks("", name).lower()


def names_for(header: Sequence[str], usual: Names = TABLE) -> Names:
    found = set(map(plain, header))
    return _TAGS if "ti" in found and "title" not in found else usual


def _named(reading: Reading) -> dict[str, str]:
    chosen = {role: getattr(reading, f"{_FLAGS.get(role, role)}_column") for role in TABLE}
    return {role: name for role, name in chosen.items() if name is not None}


def _places(header: Sequence[str], name: str) -> list[int]:
    exact = [place for place, own in enumerate(header) if own == name]
    return exact or [place for place, own in enumerate(header) if plain(own) == plain(name)]


def roles_of(header: Sequence[str], names: Names, reading: Reading) -> dict[str, list[int]]:
    """Each role's columns. A record takes the first that it has filled."""
    named = {role: _places(header, name) for role, name in _named(reading).items()}
    taken = {place for places in named.values() for place in places}
    by_name: dict[str, list[int]] = {}
    for place, name in enumerate(header):
        if place not in taken:
            by_name.setdefault(plain(name), []).append(place)
    roles = {
        role: [
            place
            for name in names[role]
            for place in sorted(by_name.get(name, ()), key=lambda place: header[place] != name)
        ]
        for role in names
    }
    return {role: places for role, places in (roles | named).items() if places}


def likeness(row: Sequence[Any], reading: Reading) -> int:
    """How much a row is like a header: its number of roles, or 0 if none of them is a text."""
    header = [cell if isinstance(cell, str) and len(cell) < 200 else "" for cell in row]
    roles = roles_of(header, names_for(header), reading)
    return len(roles) if roles.keys() & TEXT_ROLES else 0


def no_text(header: Sequence[str]) -> InputError:
    found = ", ".join(repr(name[:30]) for name in header[:8]) or "no fields"
    return InputError(
        f"no 'title', 'abstract', 'text' or 'body' field (found {found}); "
        "name one with --title-column or --abstract-column"
    )


class Columns:
    def __init__(self, header: Sequence[str], names: Names, reading: Reading) -> None:
        self.header, self.roles = header, roles_of(header, names, reading)
        self._named = _named(reading)

    def check(self) -> None:
        """For a table, whose header speaks for all its records."""
        for role, name in self._named.items():
            if role not in self.roles:
                found = ", ".join(map(repr, self.header[:50]))
                raise InputError(f"no column {name!r}; there are {found}")
        if not self.roles.keys() & TEXT_ROLES:
            raise no_text(self.header)
        for role in self.roles.keys() & TEXT_ROLES:
            if self.header.count(name := self.header[self.roles[role][0]]) > 1:
                raise InputError(f"two columns are called {name!r}; rename one of them")

    def record(self, fields: Fields, line: int | None, source: str = "") -> Record:
        values, used = {}, {}
        for role, places in self.roles.items():
            for place in places:
                name, value = fields[place]
                if value is not None and value != "":
                    values[role], used[role] = value, name
                    break
        if isinstance(values.get("keyphrases"), str):
            values["keyphrases"] = split_keywords(values["keyphrases"]) or None
        return Record(
            line=line, values={"title": ""} | values, fields=fields, used=used, source=source
        )


def split_keywords(text: str) -> list[str]:
    """At semicolons, or else at bars, line ends, bullets or commas. pandas saves a list's repr."""
    if text[:2] in ("['", '["', "[]") and len(text) < 10_000:
        with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            return [str(keyword) for keyword in ast.literal_eval(text.replace("' '", "', '"))]
    separator = next((mark for mark in ";|\n\xb7\u2022" if mark in text.strip()), None)
    parts = text.split(separator) if separator else re.split(r"(?<!\d),|,(?!\d)", text)
    return [" ".join(part.split()) for part in parts if part.strip()]
