"""A record as its file has it, and how files are to be read."""

import codecs
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from keygist.documents import Document, Keyphrase
from keygist.errors import InputError

INPUT_FORMATS = (
    *("jsonl", "json", "csv", "tsv", "xlsx", "parquet", "bibtex", "ris", "wos", "medline"),
    *("paired", "text", "markdown", "html", "pdf"),
)
_OTHER_NAMES = {"bib": "bibtex", "txt": "text", "md": "markdown", "nbib": "medline"}

Fields = Sequence[tuple[str, Any]]  # a name may come twice


@dataclass(frozen=True, kw_only=True)
class Reading:
    """How to read files. What is left out is found from their names and contents.

    `on_error` is called for each bad record or file, and reading goes on. Without it, the first
    one raises an `InputError`.
    """

    format: str | None = None
    encoding: str | None = None
    id_column: str | None = None
    title_column: str | None = None
    abstract_column: str | None = None
    body_column: str | None = None
    keywords_column: str | None = None
    on_error: Callable[[InputError], object] | None = None

    def __post_init__(self) -> None:
        if self.format is not None:
            name = _OTHER_NAMES.get(self.format.lower(), self.format.lower())
            if name not in INPUT_FORMATS:
                choices = ", ".join(INPUT_FORMATS)
                raise InputError(f"unknown input format {self.format!r}; choose from {choices}")
            object.__setattr__(self, "format", name)
        try:
            "".encode(codecs.lookup(self.encoding or "utf-8").name)
        except LookupError:
            raise InputError(f"unknown encoding {self.encoding!r}") from None

    @property
    def choices(self) -> dict[str, str]:
        """Those that were made, and that decide what is read."""
        return {name: value for name, value in vars(self).items() if isinstance(value, str)}

    def report(self, error: InputError) -> None:
        if self.on_error is None:
            raise error from None
        self.on_error(error)


@dataclass(kw_only=True)
class Record:
    """A reader gives `values` or a `fault`. With neither it is a comment, to be kept."""

    line: int | None = None
    values: Mapping[str, Any] | None = None  # as in a JSON Lines record
    fault: str = ""
    fields: Fields = ()  # all of them, by their own names
    used: Mapping[str, str] = field(default_factory=dict)  # each value's field
    source: str = ""  # its own text, in BibTeX and RIS
    format: str = ""
    document: Document | None = None


Result = tuple[Record, Sequence[Keyphrase]]
