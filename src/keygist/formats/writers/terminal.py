"""Results for people to read."""

import os
import textwrap
from collections.abc import Iterable, Sequence
from typing import TextIO

from keygist.documents import TEXT_FIELDS, Document, Keyphrase
from keygist.formats.highlighting import harmless, pieces, printable
from keygist.formats.records import Result

_COLOUR, _BRACKETS = ("\x1b[30;43m", "\x1b[0m"), ("\u27e6", "\u27e7")


def write_table(results: Iterable[Result], stream: TextIO) -> None:
    for record, phrases in results:
        if record.document:
            stream.write(_table(record.document, phrases))


def _table(document: Document, phrases: Sequence[Keyphrase]) -> str:
    opening = printable((document.title or document.abstract or document.body).lstrip()[:200])
    if len(opening) > 72:
        opening = textwrap.wrap(opening, 68)[0] + " ..."
    lines = [f"[{printable(document.id)}] {opening}".rstrip()]
    lines.append("    #  score  kind     keyphrase" if phrases else "    no keyphrases")
    for rank, phrase in enumerate(phrases, 1):
        kind = "present" if phrase.present else "absent"
        lines.append(f"  {rank:3}  {phrase.score:.3f}  {kind:7}  {printable(phrase.text)}")
    return "\n".join(lines) + "\n\n"


def write_highlighted(results: Iterable[Result], stream: TextIO) -> None:
    has_colour = os.environ.get("FORCE_COLOR") or (
        stream.isatty() and not os.environ.get("NO_COLOR")
    )
    opening, closing = _COLOUR if has_colour else _BRACKETS
    for record, phrases in results:
        if not (document := record.document):
            continue
        lines = [f"[{printable(document.id)}]"]
        for field in TEXT_FIELDS:
            parts = ((harmless(text), mark) for text, mark in pieces(document, field, phrases))
            lines.append(
                "".join(opening + text + closing if mark else text for text, mark in parts)
            )
        if absent := "; ".join(printable(p.text) for p in phrases if not p.present):
            lines.append(f"absent: {absent}")
        stream.write("\n".join(filter(None, lines)) + "\n\n")
