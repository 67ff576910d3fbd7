"""Files and standard input, opened and decompressed."""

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
from keygist.formats import limits

PathLike = str | os.PathLike[str]

STANDARD_INPUT = "-"
_BUFFER = 1 << 16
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
        cause = "is a folder; name a file" if Path(path).is_dir() else error.strerror or error
        raise InputError(f"{display_name(path)}: {cause}") from error


def check_readable(path: PathLike) -> None:
    """Fail now for a file that would fail to open later. Pipes are left untouched."""
    if os.fspath(path) != STANDARD_INPUT and not Path(path).is_fifo():
        with reading(path):
            Path(path).open("rb").close()


def sha256(path: PathLike) -> str:
    with Path(path).open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


class _Counted(io.RawIOBase):
    """Counts the bytes that pass, and leaves its source open."""

    def __init__(self, source: Any, packed: "_Counted | None" = None) -> None:
        self._read = getattr(source, "read1", source.read)
        self._packed = packed
        self.count = 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._read(len(buffer))
        buffer[: len(data)] = data
        self.count += len(data)
        if self._packed:
            limits.check_unpacked(self._packed.count, self.count, limits.FREE_STREAMED)
        return len(data)


@contextmanager
def open_binary(path: PathLike) -> Iterator[io.BufferedReader]:
    with ExitStack() as stack:
        is_file = os.fspath(path) != STANDARD_INPUT
        given = _Counted(
            stack.enter_context(Path(path).open("rb")) if is_file else sys.stdin.buffer
        )
        binary: Any = io.BufferedReader(given, _BUFFER)
        for signature, opener in _COMPRESSIONS.values():
            if binary.peek(6).startswith(signature):
                binary = io.BufferedReader(
                    _Counted(stack.enter_context(opener(binary)), given), _BUFFER
                )
        yield binary
