"""Results as a table for people, or as JSON Lines for programs."""

import json
import sys
import textwrap
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from gzip import GzipFile
from io import TextIOWrapper
from lzma import LZMAFile
from pathlib import Path
from typing import IO, Any

from keygist.documents import Document, Keyphrase
from keygist.errors import OutputError
from keygist.formats.atomic import replacing_file, writing
from keygist.formats.streams import FOREIGN_SUFFIXES, JSON_SUFFIXES, content_suffix


def printable(text: str) -> str:
    """One line with no control codes, which a terminal would obey."""
    return "".join(char if char.isprintable() else "\ufffd" for char in " ".join(text.split()))


def as_json_line(document: Document, phrases: Sequence[Keyphrase]) -> str:
    record = {"id": document.id, "keyphrases": [phrase.to_dict() for phrase in phrases]}
    return json.dumps(record) + "\n"


def as_table(document: Document, phrases: Sequence[Keyphrase]) -> str:
    opening = printable((document.title or document.abstract or document.body).lstrip()[:200])
    if len(opening) > 72:
        opening = textwrap.wrap(opening, 68)[0] + " ..."
    lines = [f"[{printable(document.id)}] {opening}".rstrip()]
    lines.append("    #  score  kind     keyphrase" if phrases else "    no keyphrases")
    for rank, phrase in enumerate(phrases, 1):
        kind = "present" if phrase.present else "absent"
        lines.append(f"  {rank:3}  {phrase.score:.3f}  {kind:7}  {printable(phrase.text)}")
    return "\n".join(lines) + "\n\n"


WRITERS: dict[str, Callable[[Document, Sequence[Keyphrase]], str]] = {
    "table": as_table,
    "jsonl": as_json_line,
}


def format_for(path: Path | None) -> str:
    """The format that an output's name asks for."""
    suffix = "" if path is None else content_suffix(path)
    if suffix in FOREIGN_SUFFIXES:
        raise OutputError(f"{path}: cannot write {suffix} files; use a .jsonl or .txt name")
    return "jsonl" if suffix in JSON_SUFFIXES else "table"


@contextmanager
def open_output(path: Path | None) -> Iterator[IO[str]]:
    """Standard output, or a file (also .gz or .xz) that replaces `path` only on success."""
    if path is None or str(path) == "-":
        if isinstance(sys.stdout, TextIOWrapper):
            sys.stdout.reconfigure(errors="backslashreplace")
        with writing("standard output"):
            yield sys.stdout
            sys.stdout.flush()
        return
    if path.is_dir():
        raise OutputError(f"{path}: is a folder; name a file to write")
    with replacing_file(path) as temporary, ExitStack() as stack:
        binary: Any = stack.enter_context(temporary.open("wb"))
        if path.suffix.lower() == ".gz":  # named, or its header would hold the temporary name
            binary = stack.enter_context(GzipFile(path.name, "wb", fileobj=binary, mtime=0))
        elif path.suffix.lower() == ".xz":
            binary = stack.enter_context(LZMAFile(binary, "wb"))
        yield stack.enter_context(TextIOWrapper(binary, "utf-8"))
