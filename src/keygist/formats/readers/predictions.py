"""Saved predictions, for scoring."""

from collections.abc import Iterator

from keygist.documents import record_id, wrong_type
from keygist.errors import InputError
from keygist.formats.readers.objects import looks_like_json, parse_line
from keygist.formats.source import open_source
from keygist.formats.streams import PathLike


def read_predictions(path: PathLike) -> Iterator[tuple[str, list[str]]]:
    """Stream each line's id and phrases. A phrase is a string, or an object with `text`."""
    with open_source(path) as source:
        if not (head := source.lines.peek(1)):
            raise InputError("is empty")
        if not looks_like_json(head[0]):
            raise InputError("not JSON Lines, as `predict --format jsonl` writes")
        for position, record in enumerate(map(parse_line, filter(str.strip, source.lines))):
            if "keyphrases" not in record:
                raise InputError("no 'keyphrases' field with the predicted phrases")
            yield record_id(record, str(position)), phrase_texts(record["keyphrases"])


def phrase_texts(entries: object) -> list[str]:
    """The texts of predicted phrases: strings, `Keyphrase`s, or objects with `text`."""
    if not isinstance(entries, list | tuple):
        raise wrong_type("field 'keyphrases'", "a list", entries)
    texts = []
    for entry in entries:
        text = entry.get("text") if isinstance(entry, dict) else getattr(entry, "text", entry)
        if not isinstance(text, str):
            raise wrong_type("each of 'keyphrases'", "a string or an object with 'text'", entry)
        texts.append(text)
    return texts
