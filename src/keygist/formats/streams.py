"""Files and standard input as lines of text, decompressed and decoded."""

import codecs
import gzip
import hashlib
import io
import lzma
import os
import sys
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from keygist.errors import InputError

PathLike = str | os.PathLike[str]

STANDARD_INPUT = "-"
JSON_SUFFIXES = (".jsonl", ".ndjson", ".json")
# Names that promise a format which keygist neither reads nor writes.
FOREIGN_SUFFIXES = ".bib .csv .docx .htm .html .parquet .pdf .ris .tsv .xlsx .xml .zip".split()
# suffix: (first bytes, opener)
_COMPRESSIONS: dict[str, tuple[bytes, Any]] = {
    ".gz": (b"\x1f\x8b", gzip.open),
    ".xz": (b"\xfd7zXZ\x00", lzma.open),
}


def display_name(path: PathLike) -> str:
    """What messages call an input."""
    return "standard input" if os.fspath(path) == STANDARD_INPUT else os.fspath(path)


def content_suffix(path: PathLike) -> str:
    """A name's ending in lower case, under any compression: `.jsonl` for `a.JSONL.gz`."""
    name = Path(Path(path).name.lower())
    return (name.with_suffix("") if name.suffix in _COMPRESSIONS else name).suffix


@contextmanager
def reading(path: PathLike) -> Iterator[None]:
    """Report a failure to open or unpack `path` as bad input."""
    try:
        yield
    except FileNotFoundError:
        raise InputError(f"{display_name(path)}: no such file") from None
    except (EOFError, gzip.BadGzipFile, lzma.LZMAError, zlib.error) as error:
        raise InputError(f"{display_name(path)}: damaged compressed file: {error}") from error
    except OSError as error:
        cause = "is a folder; name the files in it" if Path(path).is_dir() else error.strerror
        raise InputError(f"{display_name(path)}: {cause}") from error


def check_readable(path: PathLike) -> None:
    """Fail now for a file that would fail to open later. Pipes are left untouched."""
    if os.fspath(path) != STANDARD_INPUT and not Path(path).is_fifo():
        with reading(path):
            Path(path).open("rb").close()


def sha256(path: PathLike) -> str:
    with Path(path).open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def read_lines(path: PathLike) -> Iterator[str]:
    """The lines of UTF-8 text (or UTF-16 with a byte order mark), with their own endings."""
    with reading(path), ExitStack() as stack:
        is_file = os.fspath(path) != STANDARD_INPUT
        binary: Any = stack.enter_context(Path(path).open("rb")) if is_file else sys.stdin.buffer
        if not hasattr(binary, "peek"):
            binary = io.BufferedReader(binary)
        for signature, opener in _COMPRESSIONS.values():
            if binary.peek(6).startswith(signature):
                binary = stack.enter_context(opener(binary))
        is_utf16 = binary.peek(2)[:2] in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
        encoding = "utf-16" if is_utf16 else "utf-8-sig"
        # Bad bytes are let through as surrogates, so that the error can name their line.
        text = io.TextIOWrapper(binary, encoding, errors="surrogateescape", newline="")
        stack.callback(text.detach)
        number = 0
        try:
            for number, line in enumerate(text, 1):
                if "\0" in line:
                    raise InputError(f"{display_name(path)}:{number}: binary data, not text")
                if not line.isascii():
                    line.encode()
                yield line
        except UnicodeError:
            place = f"{display_name(path)}:{max(number, 1)}"
            raise InputError(f"{place}: not valid UTF-8 text; save the file as UTF-8") from None
