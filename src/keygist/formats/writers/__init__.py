"""Results in each format. A writer takes them all, lazily, and an open stream."""

import io
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from gzip import GzipFile
from importlib import import_module
from lzma import LZMAFile
from pathlib import Path
from typing import Any, TextIO

from keygist.errors import InputError, OutputError
from keygist.formats.atomic import replacing_file, writing
from keygist.formats.highlighting import harmless
from keygist.formats.records import Result
from keygist.formats.streams import content_suffix

# name: its function, and the endings of names that ask for it
_WRITERS = {
    "table": ("terminal.write_table", ""),
    "highlight": ("terminal.write_highlighted", ""),
    "jsonl": ("objects.write_json_lines", ".jsonl .ndjson .json"),
    "jsonl-text": ("objects.write_json_lines_with_text", ""),
    "csv": ("tables.write_csv", ".csv"),
    "tsv": ("tables.write_tsv", ".tsv"),
    "xlsx": ("workbook.write_workbook", ".xlsx"),
    "bibtex": ("bibtex.write_bibtex", ".bib"),
    "ris": ("ris.write_ris", ".ris"),
    "html": ("report.write_report", ".html .htm"),
}
OUTPUT_FORMATS = tuple(_WRITERS)
_UNWRITTEN = ".docx .parquet .pdf .xls .xml .zip".split()


def writer(name: str) -> Callable[[Iterable[Result], TextIO], None]:
    if name not in _WRITERS:
        raise InputError(f"unknown format {name!r}; choose from {', '.join(_WRITERS)}")
    module, function = _WRITERS[name][0].split(".")
    return getattr(import_module(f"{__name__}.{module}"), function)  # type: ignore[no-any-return]


def suffix_for(name: str) -> str:
    return (_WRITERS[name.removesuffix("-text")][1] or ".txt").split()[0]


def format_for(path: Path | None) -> str:
    """The format that an output's name asks for."""
    suffix = "" if path is None else content_suffix(path)
    if suffix in _UNWRITTEN:
        choices = ", ".join(dict.fromkeys(map(suffix_for, _WRITERS)))
        raise OutputError(f"{path}: cannot write {suffix} files; choose from {choices}")
    return next((name for name in _WRITERS if suffix in _WRITERS[name][1].split()), "table")


@contextmanager
def open_output(path: Path | None) -> Iterator[TextIO]:
    """Standard output, or a file (also .gz or .xz) that replaces `path` only on success."""
    if path is None:
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(errors="backslashreplace", line_buffering=True)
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
        yield stack.enter_context(io.TextIOWrapper(binary, "utf-8", "backslashreplace", newline=""))


def put(stream: TextIO, text: str) -> None:
    """Users' text, as it is for a program, and without its control codes for a terminal."""
    stream.write(harmless(text) if stream.isatty() else text)
