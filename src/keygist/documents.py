"""What goes in and what comes out: plain data that survives pickling and JSON."""

import warnings
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

from keygist.errors import InputError, KeygistWarning

TEXT_FIELDS = ("title", "abstract", "body")
CONTEXT_FIELDS = ("cited_contexts", "citing_contexts")

_JSON_TYPES = {
    dict: "an object",
    list: "a list",
    str: "a string",
    bool: "true or false",
    int: "a number",
    float: "a number",
    type(None): "null",
}


def wrong_type(what: str, expected: str, value: object) -> InputError:
    """The error for a value of the wrong type, in JSON's words."""
    found = _JSON_TYPES.get(type(value), type(value).__name__)
    return InputError(f"{what} must be {expected}, not {found}")


def record_id(record: Mapping[str, Any], default: str) -> str:
    """A record's `id` as a string, or `default` where it has none."""
    value = record.get("id")
    if value is None:
        return default
    if isinstance(value, bool) or not isinstance(value, str | int):
        raise wrong_type("field 'id'", "a string or a whole number", value)
    return str(value)


def _strings(name: str, values: object) -> tuple[str, ...]:
    if not isinstance(values, list | tuple):
        raise wrong_type(f"field '{name}'", "a list of strings", values)
    for value in values:
        if not isinstance(value, str):
            raise wrong_type(f"each of '{name}'", "a string", value)
    return tuple(values)


@dataclass(frozen=True, kw_only=True)
class Document:
    """A text to give keyphrases. `keyphrases` holds the gold ones, or None where there are none.

    CeKE alone reads the contexts: passages in which other papers cite this one (`cited_contexts`),
    and in which it cites others (`citing_contexts`). With no `language`, it is in the model's.
    """

    id: str = ""
    title: str = ""
    abstract: str = ""
    body: str = ""
    keyphrases: tuple[str, ...] | None = None
    cited_contexts: tuple[str, ...] = ()
    citing_contexts: tuple[str, ...] = ()
    language: str = ""

    def __post_init__(self) -> None:
        for name in ("id", "language", *TEXT_FIELDS):
            if not isinstance(getattr(self, name), str):
                raise wrong_type(f"field '{name}'", "a string", getattr(self, name))
        for name in CONTEXT_FIELDS if self.keyphrases is None else ("keyphrases", *CONTEXT_FIELDS):
            object.__setattr__(self, name, _strings(name, getattr(self, name)))

    @classmethod
    def from_record(cls, record: Mapping[str, Any], default_id: str = "") -> "Document":
        """Build one from a JSON Lines record. `text` may stand for `abstract`; null is empty."""
        if not any(name in record for name in (*TEXT_FIELDS, "text")):
            found = ", ".join(map(repr, list(record)[:8])) or "no fields"
            raise InputError(f"no 'title', 'abstract', 'text' or 'body' field (found {found})")
        fields = {name: record[name] for name in TEXT_FIELDS if record.get(name) is not None}
        if fields.get("abstract", "") == "" and (text := record.get("text")) is not None:
            if not isinstance(text, str):
                raise wrong_type("field 'text'", "a string", text)
            fields["abstract"] = text
        fields["id"] = record_id(record, default_id)
        for name in CONTEXT_FIELDS:
            value = () if record.get(name) is None else record[name]
            try:
                fields[name] = _strings(name, [value] if isinstance(value, str) else value)
            except InputError as error:  # no error, since most methods have no use for the field
                message = f"document {fields['id']!r}: {error}; it is left out"
                warnings.warn(message, KeygistWarning, stacklevel=2)
        return cls(keyphrases=record.get("keyphrases"), **fields)


DocumentLike = Document | Mapping[str, Any] | str


def as_documents(values: Iterable[DocumentLike]) -> Iterator[Document]:
    """Accept documents, records and bare abstracts, lazily. A missing id is the position."""
    if isinstance(values, str | bytes | Mapping) or not isinstance(values, Iterable):
        raise wrong_type("documents", "a list or another iterable", values)
    return (_as_document(value, position) for position, value in enumerate(values))


def _as_document(value: DocumentLike, position: int) -> Document:
    try:
        if isinstance(value, Document):
            return value if value.id else replace(value, id=str(position))
        if isinstance(value, str):
            return Document(id=str(position), abstract=value)
        if isinstance(value, Mapping):
            return Document.from_record(value, str(position))
        raise wrong_type("it", "a string, a dict or a Document", value)
    except InputError as error:
        raise InputError(f"document {position}: {error}") from None


@dataclass(frozen=True)
class Span:
    """Where a phrase occurs: characters `start:end` of a field, as it was given."""

    field: str
    start: int
    end: int


@dataclass(frozen=True)
class Keyphrase:
    """A phrase and its score; higher is better. An absent phrase has no spans."""

    text: str
    score: float
    present: bool
    spans: tuple[Span, ...] = ()

    def to_dict(self) -> dict[str, Any]:
        """The phrase as it stands in JSON Lines output."""
        spans = [{"field": s.field, "start": s.start, "end": s.end} for s in self.spans]
        return {"text": self.text, "score": self.score, "present": self.present, "spans": spans}
