"""A file's format, from its contents and its name."""

import re

from keygist.errors import InputError
from keygist.formats.readers.delimited import find_header
from keygist.formats.readers.objects import looks_like_json, parse_line
from keygist.formats.readers.paired import is_paired
from keygist.formats.readers.tables import HEADER_SEARCH
from keygist.formats.records import Reading
from keygist.formats.source import Source

BY_SUFFIX = {
    f".{suffix}": name
    for name, suffixes in {
        "jsonl": "jsonl ndjson",
        "json": "json",
        "csv": "csv tsv tab",  # the delimiter is found from the header
        "xlsx": "xlsx xlsm",
        "parquet": "parquet pq",
        "bibtex": "bib bibtex",
        "ris": "ris",
        "wos": "ciw isi",
        "medline": "nbib medline",
        "markdown": "md markdown",
        "html": "html htm xhtml",
        "pdf": "pdf",
    }.items()
    for suffix in suffixes.split()
}
BINARY = ("pdf", "xlsx", "parquet")
_SIGNATURES = {b"%PDF-": "pdf", b"PK\x03\x04": "xlsx", b"PAR1": "parquet"}
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"
# What may stand before the first record: comments, and an exporter's few words.
_LEAD = r"(?:(?:%.*|Scopus|[\w -]{2,24}:.{0,200}|Record #\d.*|\d+\.)\n){0,25}"
_OPENINGS = {
    "ris": _LEAD + r"TY {1,2}- ",
    "medline": r"PMID- ?\d",
    "wos": r"(?:null)?FN .*\nVR |PT [A-Z]\n[A-Z][A-Z0-9] ",
    "bibtex": _LEAD + r"@[A-Za-z]+\s*[{(]",
    "html": r"(?is)(?:<\?xml.*?>\s*|<!--.*?-->\s*)*+<(?:!doctype html|html|head|body)\b",
}


def detect(source: Source, reading: Reading) -> str:
    named = BY_SUFFIX.get(source.suffix)
    for signature, name in _SIGNATURES.items():
        if source.head.startswith(signature) and (name != "parquet" or b"\x15" in source.head):
            return name
    if source.head.startswith(_OLD_OFFICE):
        raise InputError(
            "an old or encrypted Office file; save it as xlsx or CSV, with no password"
        )
    if named in BINARY:
        return named
    if not (head := source.lines.peek(1)):
        raise InputError("is empty")
    if named in ("json", "jsonl") or (named in (None, "csv") and _opens_json(source, head[0])):
        return _kind_of_json(source, head[0], named)
    head = source.lines.peek(HEADER_SEARCH)
    opening = "".join(line[:1000].strip() + "\n" for line in head).replace("\xa0", " ")
    for name, pattern in _OPENINGS.items() if named != "markdown" else ():
        if re.match(pattern, opening):
            return name
    if named is None and (
        source.suffix in (".xml", ".rtf") or opening.startswith(("<?xml", "{\\rtf"))
    ):
        raise InputError("cannot read XML or RTF; export the records as RIS, BibTeX or CSV")
    if named not in (None, "wos"):
        return named
    if is_paired(source, head[0]):
        return "paired"
    roles, place, delimiter = find_header(head[:5], reading)
    # "Title, abstract and keywords are searched" is no header.
    if roles > 1 and (delimiter == "\t" or f"{delimiter} " not in head[place]):
        return "csv"
    return named or "text"


def _opens_json(source: Source, first: str) -> bool:
    opening = "".join(source.lines.peek(2)) if first.strip() == "[" else first
    return bool(looks_like_json(opening))


def _kind_of_json(source: Source, first: str, named: str | None) -> str:
    """A second line is waited for only if the first is no record, so that a pipe can flow."""
    if first.strip() in ("[", "{") or (first.lstrip()[0] == "[" and named != "jsonl"):
        return "json"
    try:
        parse_line(first)
    except InputError:
        following = source.lines.peek(2)[1:]
        if named != "jsonl" and not (following and following[0].startswith("{")):
            return "json"
    return "jsonl"
