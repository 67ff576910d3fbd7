"""A PDF's lines of text, each with its size and place."""

import re
import threading
import zlib
from collections.abc import Iterator
from contextlib import closing, suppress
from math import hypot
from statistics import median
from typing import Any, NamedTuple

import pypdfium2
from pypdfium2 import raw

from keygist.errors import InputError
from keygist.formats import limits
from keygist.formats.source import Source

_LINE = re.compile(r"[^\r\n\x02\ufffe]+[\x02\ufffe]?")  # those two are a hyphen at a line's end
_STREAM = re.compile(rb"stream\r?\n(?=[\x08\x18\x28\x38\x48\x58\x68\x78])")
_SAMPLES = 5  # characters of a line
_LEAST_LETTERS = 3
_lock = threading.Lock()  # PDFium is not thread-safe


class Line(NamedTuple):
    text: str
    size: float  # points
    page: int
    depth: float  # from the top, as a share of the page's height
    height: float  # likewise


def read_lines(source: Source) -> tuple[list[Line], str]:
    """Also the title that the file states."""
    contents = source.contents()
    _check_streams(contents)
    with _lock:
        try:
            with closing(pypdfium2.PdfDocument(contents)) as document:
                lines, scanned = _pages(document)
                title = ""
                with suppress(UnicodeError):
                    title = document.get_metadata_value("Title")
                n_pages = len(document)
        except pypdfium2.PdfiumError as error:
            if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
                raise InputError("the PDF is encrypted; save a copy without a password") from None
            raise InputError("damaged PDF, or not a PDF") from None
    if sum(char.isalpha() for line in lines for char in line.text) < _LEAST_LETTERS:
        raise InputError("the PDF has no text, so it is likely scanned; run OCR on it first")
    if 2 * scanned >= n_pages:
        source.warn(f"{scanned} of {n_pages} pages have no text; if they are scanned, run OCR")
    return lines, title


def _check_streams(contents: bytes) -> None:
    """PDFium would unpack a stream whole. It leaves images packed, and they may be large."""
    view = memoryview(contents)
    for match in _STREAM.finditer(contents):
        start = match.end()
        own = contents[max(start - 1000, 0) : start].rpartition(b" obj")[2]
        if re.search(rb"/Subtype\s*/Image", own):
            continue
        unpacker, size = zlib.decompressobj(), 0
        with suppress(zlib.error):
            for at in range(start, len(contents), 4096):
                size += len(unpacker.decompress(view[at : at + 4096]))
                limits.check_unpacked(at - start, size, limits.FREE_IN_MEMORY)
                if unpacker.eof:
                    break


def _pages(document: Any) -> tuple[list[Line], int]:
    if len(document) > limits.PDF_PAGES:
        raise InputError(f"has more pages than the limit of {limits.PDF_PAGES:,}")
    lines: list[Line] = []
    size = scanned = 0
    for number in range(len(document)):
        with closing(document[number]) as page, closing(page.get_textpage()) as text:
            if (size := size + text.count_chars()) > limits.RECORD_CHARACTERS:
                raise limits.TooLongError
            own = list(_lines(text, number, page.get_bbox()))
        scanned += not own
        lines += own
    return lines, scanned


def _lines(text: Any, page: int, box: tuple[float, ...]) -> Iterator[Line]:
    codes = (raw.FPDFText_GetUnicode(text.raw, index) for index in range(text.count_chars()))
    characters = "".join([chr(code) if 0 < code < 0x110000 else "\ufffd" for code in codes])
    matrix, upright, turned = raw.FS_MATRIX(), list[Line](), list[Line]()
    page_height = max(box[3] - box[1], 1)
    for match in _LINE.finditer(characters):
        inked = [at for at in range(*match.span()) if not characters[at].isspace()]
        if not inked:
            continue
        sizes, bottoms = [], []
        for at in inked[:: max(len(inked) // _SAMPLES, 1)]:
            raw.FPDFText_GetMatrix(text.raw, at, matrix)
            sizes.append(raw.FPDFText_GetFontSize(text.raw, at) * hypot(matrix.c, matrix.d))
            bottoms.append(text.get_charbox(at, loose=True)[1])
        words = re.sub("[\x02\ufffe]", "-", match[0]).strip(" \t")
        words = words.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        size, depth = round(median(sizes), 1), (box[3] - median(bottoms)) / page_height
        line = Line(words, size, page, depth, size / page_height)
        (turned if abs(matrix.b) > abs(matrix.a) / 2 else upright).append(line)
    # Text at an angle is a stamp or an axis's label, unless the whole page is turned.
    yield from upright if len(upright) >= len(turned) else (t._replace(depth=0.5) for t in turned)
