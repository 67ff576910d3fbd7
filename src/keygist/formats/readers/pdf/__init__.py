"""A PDF's title, abstract, authors' keywords and body."""

from collections.abc import Iterator

from keygist.formats.readers.columns import split_keywords
from keygist.formats.readers.pdf.layout import parts_of
from keygist.formats.readers.pdf.lines import read_lines
from keygist.formats.readers.pdf.mending import Mender
from keygist.formats.readers.sections import file_record
from keygist.formats.records import Reading, Record
from keygist.formats.source import Source


def read_pdf(source: Source, reading: Reading) -> Iterator[Record]:
    lines, stated_title = read_lines(source)
    mender = Mender([line.text for line in lines])
    lines = [line._replace(text=mender.with_letters(line.text)) for line in lines]
    title, abstract, keywords, body = map(mender.joined, parts_of(lines, stated_title))
    gold = split_keywords(" ".join(keywords.split()).rstrip("."))
    yield file_record(" ".join(title.split()), abstract, body, gold)
