"""Text without its HTML entities, LaTeX and copyright notice, and the way back to its offsets."""

import html
import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from functools import lru_cache
from itertools import chain

from keygist.text.notices import without_notices

_GAP = "\ufffc"  # stands for a formula or a citation, and ends a phrase as any symbol does
_ACCENTS = dict(zip("`'^\"~=.uvHckr", "\u0300\u0301\u0302\u0308\u0303\u0304\u0307"
                    "\u0306\u030c\u030b\u0327\u0328\u030a", strict=True))  # fmt: skip
_INLINE_TAGS = "i|b|u|em|strong|sub|sup|inf|scp|sc|italic|bold|small|span|tt"
_STYLES = (
    "emph|mbox|ensuremath|underline|text(?:it|bf|sc|tt|rm|sf|sl|su(?:b|per)script)?|math\\w\\w"
)
_POINTERS = (
    "[a-z]{0,5}cite[a-z]{0,6}|(?:eq|auto|page|[cC])?ref|label|url|href|begin|end|[hv]space"
    "|usepackage|documentclass|setlength|includegraphics"
)
_LETTER = r"(?:[A-Za-z]|\\[ij]\b\ ?)"
_ACCENTED = rf"""\\(?:[`'^"~=.]\ ?\{{{_LETTER}\}}|[uvHckr](?:\{{{_LETTER}\}}|\ {_LETTER}))"""
_MARKUP = re.compile(
    rf"""(?=[&<\\{{$])(?:
        (?P<entity> &(?:amp;){{0,3}}(?:\#\d{{1,7}}|\#[xX][0-9a-fA-F]{{1,6}}|[A-Za-z]\w{{1,30}}); )
      | (?P<tag> </?(?:\w{{1,8}}:)?(?i:{_INLINE_TAGS})> )
      | (?P<accent> \{{(?:{_ACCENTED}|\\[`'^"~=.]\ ?{_LETTER})\}} | {_ACCENTED}
          | (?<=\w)\\[`'^"~]{_LETTER} | \\[`'][EeAa] )
      | (?:\\(?:{_STYLES})\{{|\{{\\(?:it|bf|em|sc|tt|rm)\ )
        (?P<styled> (?:[^{{}}]|\{{[^{{}}]{{0,80}}\}}){{0,400}} ) \}}
      | (?P<pointer> \\(?:{_POINTERS})\*?(?:\[[^\]]{{0,80}}\])?(?:\{{[^{{}}]{{0,300}}\}}){{1,2}} )
      | \\(?P<escaped> [&%$\#_] )
      | \$(?P<letter> [A-Za-z] | \ ?\\[A-Za-z]{{2,12}}\ ? )\$
      | \$_\{{?(?P<index> \d{{1,3}} )\}}?\$
      | (?P<formula> \$\$?(?=[^$]{{0,500}}[\\^_{{])(?!\d[\d.,]*[kKMB]?\s+[a-z]{{2}})
          [^$]{{1,500}}\$\$?(?!\d) | \\\(.{{1,500}}?\\\) | \\\[.{{1,500}}?\\\] )
      | (?P<symbol> \{{\\[A-Za-z]{{1,24}}\}} | \\[A-Za-z]{{1,24}}(?![A-Za-z])(?:\{{\}})? )
    )""",
    re.VERBOSE,
)

Edit = tuple[int, int, str]  # characters, and what takes their place


def _edits(text: str, start: int, stop: int) -> Iterator[Edit]:
    for match in _MARKUP.finditer(text, start, stop):
        kind = match.lastgroup or ""
        if kind == "styled":
            yield match.start(), match.start(kind), ""
            yield from _edits(text, *match.span(kind))
            yield match.end(kind), match.end(), ""
        elif (plain := _plain(kind, match[kind])) != match[0]:
            yield *match.span(), plain


def _plain(kind: str, text: str) -> str:
    if kind == "entity":
        entity = re.sub(r"^&(?:amp;)+(?=.)", "&", text)
        return text if (character := html.unescape(entity)).endswith(";") else character
    if kind == "accent":
        mark, *_, letter = list(re.sub(r"[\\{} ]", "", text))
        return unicodedata.normalize("NFC", letter + _ACCENTS[mark])
    if kind == "symbol":
        return _symbol(text.strip("{}")) or text
    if kind == "letter" and len(text) > 1:
        return _symbol(text.strip()) or _GAP
    return {"tag": "", "pointer": _GAP, "formula": _GAP}.get(kind, text)


@lru_cache(maxsize=1024)
def _symbol(command: str) -> str:
    """The character that a LaTeX command stands for, if any."""
    from pylatexenc.latex2text import get_default_latex_context_db

    meaning = getattr(
        get_default_latex_context_db().get_macro_spec(command[1:]), "simplify_repl", 0
    )
    return meaning if isinstance(meaning, str) and len(meaning) == 1 else ""


def unescaped(text: str) -> str:
    """The characters that its entities and LaTeX stand for."""
    return Prose(text, keep_formulas=True).text if _may_have_markup(text) else text


def _may_have_markup(text: str) -> bool:
    return "&" in text or "\\" in text or "<" in text or "$" in text


class Prose:
    def __init__(
        self, given: str, *, drop_notices: bool = False, keep_formulas: bool = False
    ) -> None:
        start, stop = without_notices(given) if drop_notices else (0, len(given))
        edits = _edits(given, start, stop) if _may_have_markup(given) else ()
        # Each edit's start and end, in the new text and in the given one.
        self._starts: list[int] = []
        self._ends: list[int] = []
        self._given: list[tuple[int, int]] = []
        parts, done, length = [], 0, 0
        for first, last, plain in chain([(0, start, "")], edits):
            if keep_formulas and plain == _GAP:
                continue
            parts += [given[done:first], plain]
            self._starts.append(length + first - done)
            length += first - done + len(plain)
            self._ends.append(length)
            self._given.append((first, last))
            done = last
        self.text = "".join([*parts, given[done:stop]])

    def as_given(self, start: int, end: int) -> tuple[int, int]:
        """Where characters of the text came from."""
        if len(self._given) == 1:  # most, and quickly
            return start + self._given[0][1], end + self._given[0][1]
        before = bisect_right(self._starts, start) - 1
        last = max(bisect_left(self._starts, end) - 1, 0)
        past = start - self._ends[before]
        first = self._given[before][0] if past < 0 else self._given[before][1] + past
        return first, max(first, self._given[last][1] + max(end - self._ends[last], 0))
