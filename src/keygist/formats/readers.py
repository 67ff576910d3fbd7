"""Documents and predictions from JSON Lines and plain text, one at a time."""

import json
import os
import re
from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from typing import Any, TypeVar

from keygist.documents import Document, record_id, wrong_type
from keygist.errors import InputError
from keygist.formats.streams import (
    FOREIGN_SUFFIXES,
    JSON_SUFFIXES,
    STANDARD_INPUT,
    PathLike,
    content_suffix,
    display_name,
    read_lines,
)

_looks_like_json = re.compile(r"""\s*(\[\s*)?\{\s*(["']|\w+\s*:|$)""").match

Item = TypeVar("Item")


def read_documents(path: PathLike, *, gold: bool = False, first_id: int = 0) -> Iterator[Document]:
    """Stream a JSON Lines file's documents, or a text file as one. `-` is standard input.

    A record without an id gets its position, from `first_id`. With `gold`, each must have
    `keyphrases`.
    """
    name, suffix = display_name(path), content_suffix(path)
    if suffix in FOREIGN_SUFFIXES:
        raise InputError(f"{name}: cannot read {suffix} files; give JSON Lines or plain text")
    lines, first = _peek(path)
    if suffix in JSON_SUFFIXES or _looks_like_json(first):
        yield from _parse(lines, name, _gold_document if gold else Document.from_record, first_id)
    elif gold:
        raise InputError(f"{name}: plain text has no gold keyphrases; give JSON Lines")
    else:
        document_id = str(first_id) if os.fspath(path) == STANDARD_INPUT else name
        yield Document(id=document_id, abstract="".join(lines))


def read_files(paths: Iterable[PathLike]) -> Iterator[Document]:
    """Several files' documents. Positions run on from file to file, so that ids stay distinct."""
    count = 0
    for path in paths:
        for document in read_documents(path, first_id=count):
            count += 1
            yield document


def read_predictions(path: PathLike) -> Iterator[tuple[str, list[str]]]:
    """Stream each line's id and phrases. A phrase is a string, or an object with `text`."""
    lines, first = _peek(path)
    if not _looks_like_json(first):
        raise InputError(
            f"{display_name(path)}: not JSON Lines, as `predict --format jsonl` writes"
        )
    return _parse(lines, display_name(path), _prediction)


def _peek(path: PathLike) -> tuple[Iterator[str], str]:
    """All the lines, and the first that is not blank."""
    lines, head = read_lines(path), []
    for line in lines:
        head.append(line)
        if line.strip():
            return chain(head, lines), line
    raise InputError(f"{display_name(path)}: is empty")


def _parse(
    lines: Iterable[str],
    name: str,
    convert: Callable[[dict[str, Any], str], Item],
    first_id: int = 0,
) -> Iterator[Item]:
    filled = ((number, line) for number, line in enumerate(lines, 1) if line.strip())
    for position, (number, line) in enumerate(filled, first_id):
        try:
            item = convert(_record(line), str(position))
        except InputError as error:
            raise InputError(f"{name}:{number}: {error}") from None
        yield item


def _record(line: str) -> dict[str, Any]:
    try:
        record = json.loads(line.lstrip("\ufeff").rstrip())  # joined files keep their marks
    except json.JSONDecodeError as error:
        advice = "; JSON Lines has one whole object a line" if line.strip() in ("[", "{") else ""
        cause = error.msg.removesuffix(" at")
        raise InputError(f"broken JSON: {cause} at column {error.colno}{advice}") from None
    except (RecursionError, ValueError):
        raise InputError("broken JSON: nested too deeply, or a number is too long") from None
    if not isinstance(record, dict):
        raise wrong_type("each line", "one JSON object", record)
    return record


def _gold_document(record: dict[str, Any], default_id: str) -> Document:
    document = Document.from_record(record, default_id)
    if document.keyphrases is None:
        raise InputError("no 'keyphrases' field with the gold phrases")
    return document


def _prediction(record: dict[str, Any], default_id: str) -> tuple[str, list[str]]:
    if "keyphrases" not in record:
        raise InputError("no 'keyphrases' field with the predicted phrases")
    return record_id(record, default_id), phrase_texts(record["keyphrases"])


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
