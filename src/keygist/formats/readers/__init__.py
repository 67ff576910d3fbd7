"""Records and documents from files of any format, one at a time."""

import os
import warnings
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from importlib import import_module
from itertools import count

from keygist.documents import TEXT_FIELDS, Document
from keygist.errors import InputError, KeygistWarning
from keygist.formats import limits
from keygist.formats.readers.detection import BINARY, detect
from keygist.formats.readers.folders import Files, as_list, files_in
from keygist.formats.records import Reading, Record
from keygist.formats.source import Source, open_source
from keygist.formats.streams import STANDARD_INPUT, PathLike, display_name

# Each is imported when a file needs it.
_READERS = {
    "jsonl": "objects.read_json_lines",
    "json": "objects.read_json",
    **dict.fromkeys(["csv", "tsv"], "delimited.read_delimited"),
    "xlsx": "workbook.read_workbook",
    "parquet": "parquet.read_parquet",
    "bibtex": "bibtex.read_bibtex",
    **dict.fromkeys(["ris", "wos", "medline"], "tagged.read_tagged"),
    "paired": "paired.read_paired",
    "text": "pages.read_text",
    "markdown": "pages.read_markdown",
    "html": "pages.read_html",
    "pdf": "pdf.read_pdf",
}
ONE_DOCUMENT = ("text", "markdown", "html", "pdf")


def read_documents(
    path: Files, *, gold: bool = False, first_id: int = 0, reading: Reading | None = None
) -> Iterator[Document]:
    """Stream the documents of a file, a folder or a list of them. `-` is standard input.

    A record without an id gets its position, from `first_id`. With `gold`, each JSON record must
    have `keyphrases`, and other records that have no keywords are left out, with a warning.
    """
    reading = reading or Reading()
    records = read_records(files_in(path, reading), reading, first_id, gold=gold)
    documents = (record.document for record in records if record.document)
    yield from _with_gold(documents, as_list(path)) if gold else documents


def read_records(
    files: Iterable[PathLike], reading: Reading, first_id: int = 0, *, gold: bool = False
) -> Iterator[Record]:
    """Bad records too, with no document. Positions run on from file to file, and count those."""
    positions = count(first_id)
    for path in files:
        for found in _read_file(path, reading):
            if isinstance(found, InputError):
                reading.report(found)
                continue
            if found.values is not None or found.fault:
                position = str(next(positions))
                is_named = found.format in ONE_DOCUMENT and os.fspath(path) != STANDARD_INPUT
                _complete(found, display_name(path) if is_named else position, gold=gold)
            if found.fault:
                line = f":{found.line}" if found.line else ""
                reading.report(InputError(f"{display_name(path)}{line}: {found.fault}"))
            yield found


def _read_file(path: PathLike, reading: Reading) -> Iterator[Record | InputError]:
    """A fault that ends the file comes last."""
    try:
        with open_source(path, reading.encoding) as source:
            name = reading.format or detect(source, reading)
            if name not in BINARY and not source.lines.peek(1):
                raise InputError("is empty")
            for record in _reader(name)(source, replace(reading, format=name)):
                record.format = name
                yield record
    except InputError as error:
        yield InputError(str(error))


def _reader(name: str) -> Callable[[Source, Reading], Iterator[Record]]:
    module, function = _READERS[name].split(".")
    return getattr(import_module(f"{__name__}.{module}"), function)  # type: ignore[no-any-return]


def _complete(record: Record, default_id: str, *, gold: bool) -> None:
    if record.fault or record.values is None:
        return
    try:
        document = Document.from_record(record.values, default_id)
        if sum(len(getattr(document, name)) for name in TEXT_FIELDS) > limits.RECORD_CHARACTERS:
            raise limits.TooLongError
        if gold and document.keyphrases is None and record.format in ("json", "jsonl"):
            raise InputError("no 'keyphrases' field with the gold phrases")
        record.document = document
    except InputError as error:
        record.fault = str(error)


def _with_gold(documents: Iterable[Document], paths: list[PathLike]) -> Iterator[Document]:
    kept = lacking = 0
    for document in documents:
        if document.keyphrases is None:
            lacking += 1
        else:
            kept += 1
            yield document
    names = ", ".join(map(display_name, paths))
    if lacking and not kept:
        raise InputError(
            f"{names}: has no gold keyphrases; give records with their authors' keywords, "
            "or name those with --keywords-column"
        )
    if lacking:
        message = f"{names}: left out {lacking:,} records that have no authors' keywords"
        warnings.warn(message, KeygistWarning, stacklevel=3)
