"""Results as JSON Lines, for programs."""

import json
from collections.abc import Iterable, Sequence
from typing import Any, TextIO

from keygist.documents import TEXT_FIELDS, Document, Keyphrase
from keygist.formats.records import Result


def as_object(
    document: Document, phrases: Sequence[Keyphrase], with_text: bool = False
) -> dict[str, Any]:
    texts = {name: getattr(document, name) for name in TEXT_FIELDS if with_text}
    return {"id": document.id, **texts, "keyphrases": [phrase.to_dict() for phrase in phrases]}


def as_json_line(document: Document, phrases: Sequence[Keyphrase], with_text: bool = False) -> str:
    return json.dumps(as_object(document, phrases, with_text)) + "\n"


def write_json_lines(results: Iterable[Result], stream: TextIO, with_text: bool = False) -> None:
    for record, phrases in results:
        if record.document:
            stream.write(as_json_line(record.document, phrases, with_text))


def write_json_lines_with_text(results: Iterable[Result], stream: TextIO) -> None:
    write_json_lines(results, stream, with_text=True)
