"""An open input, as bytes or as numbered lines of text."""

import codecs
import io
import re
import warnings
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import Self

from keygist.errors import InputError, KeygistWarning
from keygist.formats import limits
from keygist.formats.streams import PathLike, content_suffix, display_name, open_binary, reading

# Bytes that are not UTF-8 are let through as surrogates, and then read as Windows-1252.
_WINDOWS = {
    0xDC00 + byte: bytes([byte]).decode("cp1252", "ignore") or chr(byte) for byte in range(128, 256)
}
_has_stray_byte = re.compile("[\udc80-\udcff]").search
_is_other_script = re.compile("[\udca1-\udcff]{5}").search
_CONTROL_BYTES = bytes([*range(9), *range(14, 27)])


class PlacedError(InputError):
    """Its message starts with its file already."""


class Source:
    def __init__(self, path: PathLike, binary: io.BufferedReader, encoding: str | None) -> None:
        self.path, self.name, self.suffix = path, display_name(path), content_suffix(path)
        self._binary, self._encoding = binary, encoding
        self.head = binary.peek(1024)[:1024]

    def error(self, cause: object, line: int | None = None) -> PlacedError:
        return PlacedError(f"{self.name}:{line}: {cause}" if line else f"{self.name}: {cause}")

    def warn(self, message: str, line: int | None = None) -> None:
        warnings.warn(str(self.error(message, line)), KeygistWarning, stacklevel=2)

    def contents(self) -> bytes:
        chunks, size = [], 0
        while chunk := self._binary.read(1 << 20):
            limits.check_whole_file(size := size + len(chunk))
            chunks.append(chunk)
        return b"".join(chunks)

    def seekable(self) -> io.BufferedIOBase:
        """For a format whose index is at its end. A plain file is not read into memory."""
        if Path(self.path).is_file():
            file = Path(self.path).open("rb")  # noqa: SIM115 - the caller closes it
            if file.peek(len(self.head)).startswith(self.head):
                return file
            file.close()
        return io.BytesIO(self.contents())

    @cached_property
    def lines(self) -> "Lines":
        encoding = self._encoding or _unicode_form(self.head)
        if encoding == "utf-8" and _is_binary(self.head):
            raise self.error("binary data, not text", 1)
        errors = "surrogateescape" if encoding == "utf-8" and not self._encoding else "strict"
        return Lines(self, io.TextIOWrapper(self._binary, encoding, errors, newline=""))

    def text(self, *, is_one_record: bool = False) -> str:
        whole, size = io.StringIO(), 0
        for chunk in self.lines.chunks():
            size += whole.write(chunk)
            limits.check_whole_file(size)
            if is_one_record and size > limits.RECORD_CHARACTERS:
                raise limits.TooLongError
        return whole.getvalue()


def _unicode_form(head: bytes) -> str:
    if head.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        return "utf-32"
    if head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    for name, high, low in (
        ("utf-16-le", head[1::2], head[::2]),
        ("utf-16-be", head[::2], head[1::2]),
    ):
        if 2 * high.count(0) > len(high) > 1 and not _is_binary(low):
            return name
    return "utf-8"


def _is_binary(head: bytes) -> bool:
    return 20 * (len(head) - len(head.translate(None, _CONTROL_BYTES))) > len(head)


class Lines:
    """With their own endings. One that is too long raises an error, after which they go on."""

    def __init__(self, source: Source, text: io.TextIOWrapper) -> None:
        self._source, self._text = source, text
        self._ahead: deque[str] = deque()
        self._is_cut = self._has_warned = False  # a line that is too long has been read in part
        self._read = self._blank = 0
        self.number = 0  # of the latest

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> str:
        line = self._ahead.popleft() if self._ahead else self._next_line()
        if not line:
            raise StopIteration
        self.number += 1
        if len(line) > limits.RECORD_CHARACTERS:
            raise limits.TooLongError
        return line

    def put_back(self, lines: Sequence[str]) -> None:
        self._ahead.extendleft(reversed(lines))
        self.number -= len(lines)

    def peek(self, count: int) -> list[str]:
        """The next lines that are not blank, or fewer."""
        found = [line for line in self._ahead if line.strip()]
        while len(found) < count and not self._is_cut and (line := self._next_line()):
            self._ahead.append(line)
            if line.strip():
                found.append(line)
        return found[:count]

    def chunks(self) -> Iterator[str]:
        """All the rest, whatever the length of its lines."""
        while self._ahead:
            yield self._ahead.popleft()
        while chunk := self._decoded(whole_line=False):
            yield chunk
            self._read += chunk.count("\n")

    def _next_line(self) -> str:
        while True:
            was_cut, line = self._is_cut, self._decoded(whole_line=True)
            self._is_cut = len(line) > limits.RECORD_CHARACTERS and line[-1] not in "\r\n"
            if not was_cut:
                break
        self._read += 1
        self._blank = self._blank + 1 if line.isspace() else 0
        if self._blank > limits.BLANK_LINES:
            raise self._source.error(
                f"over {limits.BLANK_LINES:,} blank lines in a row", self._read
            )
        return line.lstrip("\ufeff")  # joined files keep their marks

    def _decoded(self, *, whole_line: bool) -> str:
        try:
            read = self._text.readline if whole_line else self._text.read
            text = read(limits.RECORD_CHARACTERS + 1 if whole_line else 1 << 20)
        except UnicodeError:
            cause = f"not valid {self._text.encoding} text; give its --encoding"
            raise self._source.error(cause) from None
        if text.isascii() or not (stray := _has_stray_byte(text)):
            return text
        line = self._read + 1 + text.count("\n", 0, stray.start())
        if _is_other_script(text):
            raise self._source.error("neither UTF-8 nor Windows-1252; give its --encoding", line)
        if not self._has_warned:
            self._has_warned = True
            self._source.warn("not UTF-8, so read as Windows-1252; --encoding names another", line)
        return text.translate(_WINDOWS)


@contextmanager
def open_source(path: PathLike, encoding: str | None = None) -> Iterator[Source]:
    """Any failure inside is reported with the file's name."""
    with reading(path), open_binary(path) as binary:
        source = Source(path, binary, encoding)
        try:
            yield source
        except PlacedError:
            raise
        except InputError as error:
            line = source.lines.number if "lines" in vars(source) else None
            raise source.error(error, line) from None
