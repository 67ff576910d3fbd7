"""One HTML page that needs no other file: the texts, and a chart of their commonest phrases."""

from collections import Counter
from collections.abc import Iterable, Sequence
from importlib.resources import files
from typing import TextIO

from keygist.documents import TEXT_FIELDS, Document, Keyphrase
from keygist.formats.highlighting import in_html, marked_html
from keygist.formats.records import Result
from keygist.text.keys import phrase_key
from keygist.text.languages import ENGLISH

_BARS = 30


def _key(phrase: Keyphrase) -> str:
    return f"{phrase_key(token.stem for token in ENGLISH.tokenize(phrase.text)):x}"


def write_report(results: Iterable[Result], stream: TextIO) -> None:
    page = files("keygist.formats.writers").joinpath("report.html").read_text(encoding="utf-8")
    opening, middle, closing = page.split("<!-- part -->")
    stream.write(opening)
    counts: Counter[str] = Counter()
    wordings: dict[str, str] = {}
    for record, phrases in results:
        if record.document:
            keyed = {_key(phrase): phrase.text for phrase in phrases}
            counts.update(keyed.keys())
            for key, text in keyed.items():  # small letters sort last, and a title's capitals lose
                wordings[key] = max(text, wordings.get(key, ""), key=lambda own: own[1:2] + own[:1])
            stream.write(_article(record.document, phrases, keyed))
    stream.write(middle)
    commonest = counts.most_common(_BARS)
    for key, count in commonest:
        stream.write(
            f'<button data-key="{key}" aria-pressed="false" '
            f'style="--share:{count / commonest[0][1]:.0%}">'
            f"<span>{in_html(wordings[key])}</span><b>{count:,}</b></button>\n"
        )
    stream.write(closing)


def _article(document: Document, phrases: Sequence[Keyphrase], keys: Iterable[str]) -> str:
    title, abstract, body = (marked_html(document, name, phrases) for name in TEXT_FIELDS)
    body = body and f"<details><summary>Body</summary><p>{body}</p></details>"
    lists = ""
    for label, present in (("Present", True), ("Absent", False)):
        items = "".join(
            f"<li>{in_html(phrase.text)} <small>{phrase.score:.2f}</small></li>"
            for phrase in phrases
            if phrase.present == present
        )
        lists += items and f'<h3>{label}</h3><ul class="{label.lower()}">{items}</ul>'
    return (
        f'<article data-keys="{" ".join(keys)}"><div dir="auto">'
        f"<small>{in_html(document.id)}</small>{title and f'<h2>{title}</h2>'}"
        f"<p>{abstract}</p>{body}</div><div>{lists}</div></article>\n"
    )
