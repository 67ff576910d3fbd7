"""A text with its phrases marked, for a page, a notebook or a terminal."""

import re
from collections.abc import Iterable, Iterator, Sequence
from html import escape

from keygist.documents import TEXT_FIELDS, Document, Keyphrase

# Control codes, marks that turn the text's direction, and halves of a character.
_UNSAFE = re.compile(
    r"\r(?!\n)|[\0-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]"
)


def harmless(text: str) -> str:
    return _UNSAFE.sub("\ufffd", text)


def printable(text: str) -> str:
    """One line with no control codes, which a terminal would obey."""
    return "".join(char if char.isprintable() else "\ufffd" for char in " ".join(text.split()))


def pieces(
    document: Document, field: str, phrases: Iterable[Keyphrase]
) -> Iterator[tuple[str, bool]]:
    """A field's whole text in parts, and whether each is marked. Overlaps share a mark."""
    text, marks = getattr(document, field), list[list[int]]()
    spans = (span for phrase in phrases for span in phrase.spans if span.field == field)
    for start, end in sorted((span.start, span.end) for span in spans):
        if marks and start < marks[-1][1]:
            marks[-1][1] = max(marks[-1][1], end)
        else:
            marks.append([start, end])
    done = 0
    for start, end in marks:
        yield text[done:start], False
        yield text[start:end], True
        done = end
    yield text[done:], False


def in_html(text: str) -> str:
    return escape(harmless(text))


def marked_html(document: Document, field: str, phrases: Iterable[Keyphrase]) -> str:
    return "".join(
        f"<mark>{in_html(text)}</mark>" if is_marked else in_html(text)
        for text, is_marked in pieces(document, field, phrases)
    )


class Keyphrases(list[Keyphrase]):
    """A list that a notebook shows as its text, highlighted."""

    def __init__(self, phrases: Iterable[Keyphrase] = (), document: Document | None = None) -> None:
        super().__init__(phrases)
        self._document = document or Document()

    def _repr_html_(self) -> str:
        title, abstract, body = (marked_html(self._document, name, self) for name in TEXT_FIELDS)
        parts = [
            title and f"<p><b>{title}</b></p>",
            abstract and f"<p>{abstract}</p>",
            body and f"<details><summary>Body</summary>{body}</details>",
            _listed("Present", [phrase for phrase in self if phrase.present]),
            _listed("Absent", [phrase for phrase in self if not phrase.present]),
        ]
        # The classes keep a notebook from typesetting what stands between dollar signs.
        return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(parts)}</div>'


def _listed(label: str, phrases: Sequence[Keyphrase]) -> str:
    items = "; ".join(f"{in_html(p.text)} <small>{p.score:.2f}</small>" for p in phrases)
    return items and f"<p><b>{label}:</b> {items}</p>"
