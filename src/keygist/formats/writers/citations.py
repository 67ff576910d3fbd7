"""What the writers of BibTeX and RIS share: a record of another format, and its new keywords."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from keygist.documents import Keyphrase
from keygist.formats.readers.columns import plain
from keygist.formats.records import Record
from keygist.formats.writers.tables import fields_of, flat

# BibTeX's name: RIS's tag, and the names that exports use.
KNOWN = {
    "author": ("AU", "authorfullnames af fau author authors au a1"),
    "year": ("PY", "year publicationyear py"),
    "journal": ("T2", "journal journaltitle sourcetitle publicationtitle booktitle jt t2 jo jf so"),
    "volume": ("VL", "volume vl vi"),
    "number": ("IS", "number issue ip is"),
    "pages": ("SP", "pages"),
    "publisher": ("PB", "publisher pb pu"),
    "doi": ("DO", "doi do di"),
    "url": ("UR", "url link ur"),
}
_MEDLINE_OWN = ("is", "so")  # an ISSN and a whole citation there


class Citation(NamedTuple):
    id: str
    known: dict[str, str]  # by BibTeX's names, but for the authors
    authors: list[str]
    keywords: list[str]
    others: list[tuple[str, str]]


def citation_of(record: Record) -> Citation:
    document, used = record.document, record.used
    known = {"title": document.title, "abstract": document.abstract} if document else {}
    moved = [used.get(role) for role in ("title", "abstract", "keyphrases")] if document else []
    others = [
        (n, text) for n, value in fields_of(record) if n not in moved and (text := flat(value))
    ]
    for name, (_, aliases) in KNOWN.items():
        usable = [a for a in aliases.split() if record.format != "medline" or a not in _MEDLINE_OWN]
        found = next((own for alias in usable for own in others if plain(own[0]) == alias), None)
        if found:
            known[name] = found[1]
            others.remove(found)
    listed = re.sub(r" \(\d+\)", "", known.pop("author", ""))  # Scopus's ids
    authors = [name.strip() for name in re.split(";| and ", listed) if name.strip()]
    keywords = list(document.keyphrases or ()) if document else []
    filled = {name: text for name, text in known.items() if text}
    return Citation(document.id if document else "unread", filled, authors, keywords, others)


def new_keywords(phrases: Sequence[Keyphrase], existing: Iterable[str]) -> list[str]:
    def key(text: str) -> str:
        return re.sub(r"[\s-]+", "", text.casefold()).removesuffix("s")

    known = set(map(key, existing))
    return [phrase.text for phrase in phrases if key(phrase.text) not in known]
