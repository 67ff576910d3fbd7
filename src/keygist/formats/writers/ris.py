"""RIS. A record that came as RIS stays as it was, and gains a KW line for each new phrase."""

from collections.abc import Iterable
from typing import TextIO

from keygist.formats.records import Record, Result
from keygist.formats.writers import put
from keygist.formats.writers.citations import KNOWN, citation_of, new_keywords

_TAGS = {"title": "TI", "abstract": "AB"} | {name: tag for name, (tag, _) in KNOWN.items()}


def write_ris(results: Iterable[Result], stream: TextIO) -> None:
    for record, phrases in results:
        if not (record.document or record.fields):
            continue
        lines = record.source.split("\n") if record.format == "ris" else _lines(record)
        existing = record.document.keyphrases or () if record.document else ()
        lines += [_line("KW", keyword) for keyword in new_keywords(phrases, existing)]
        put(stream, "\r\n".join([*lines, "ER  - ", "", ""]))


def _line(tag: str, text: str) -> str:
    """On one line, so that no text can start a tag."""
    return f"{tag}  - {' '.join(text.split())}"


def _lines(record: Record) -> list[str]:
    """A field that RIS has no tag for becomes a note."""
    citation = citation_of(record)
    return [
        _line("TY", "JOUR" if "journal" in citation.known else "GEN"),
        _line("ID", citation.id),
        *(_line("AU", author) for author in citation.authors),
        *(_line(_TAGS[name], text) for name, text in citation.known.items()),
        *(_line("N1", f"{name}: {text}") for name, text in citation.others if text != citation.id),
        *(_line("KW", keyword) for keyword in citation.keywords),
    ]
