"""Words as they were before typesetting joined their letters and broke them at lines' ends."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import pairwise

from keygist.text.tagging import bundled_tagger

_LIGATURES = ("fi", "ff", "fl", "ffi", "ffl", "ft", "tt", "ti", "Th", "Qu")
_GLYPH = (
    r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ue000-\uf8ff\ufffd]"  # of a font that names no letter for it
)
_DAMAGED = re.compile(rf"([^\W\d_]{{0,30}})({_GLYPH})([^\W\d_]{{0,30}})")
_has_glyph = re.compile(_GLYPH).search
_LOOSE_ACCENTS = dict(
    zip("\xb4\xa8\u02c6\u02dc\u02c7", "\u0301\u0308\u0302\u0303\u030c", strict=True)
)
_LOOSE_ACCENT = re.compile(f"([{''.join(_LOOSE_ACCENTS)}])([A-Za-z\u0131])")
_WORDS = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
_last_word = re.compile(r"[^\W\d_]{1,40}(?=[-\u2010\xad]$)").search
_first_word = re.compile(r"[^\W\d_]*").match


def _plain(text: str) -> str:
    text = re.sub("[\ufb00-\ufb06]", lambda match: unicodedata.normalize("NFKC", match[0]), text)
    text = _LOOSE_ACCENT.sub(lambda m: m[2].replace("\u0131", "i") + _LOOSE_ACCENTS[m[1]], text)
    return unicodedata.normalize("NFC", text)


class Mender:
    """It goes by the document's own words, and then by common English ones."""

    def __init__(self, lines: Sequence[str]) -> None:
        lines = list(map(_plain, lines))
        self._words: set[str] = set()
        self._compounds: set[tuple[str, str]] = set()
        for before, line in pairwise(["", *lines]):
            words = _WORDS.findall(line.lower())
            for word in words[before.endswith("-") : len(words) - line.endswith("-")]:
                self._words.update(parts := word.split("-"))
                self._compounds.update(pairwise(parts))
        self._votes: dict[str, Counter[str]] = defaultdict(Counter)
        for line in filter(_has_glyph, lines):
            for match in _DAMAGED.finditer(line):
                self._votes[match[2]].update(self._fitting(match))

    def _is_word(self, word: str) -> bool:
        return word.lower() in self._words or bundled_tagger().knows(word.lower())

    def _fitting(self, match: re.Match[str]) -> list[str]:
        before, _, after = match.groups()
        usable = [pair for pair in _LIGATURES if pair.islower() or not before]
        return [p for p in usable if (before or after) and self._is_word(before + p + after)]

    def with_letters(self, line: str) -> str:
        def mended(match: re.Match[str]) -> str:
            before, glyph, after = match.groups()
            votes = self._votes[glyph]
            choices = self._fitting(match) or (list(votes) if before or after else [])
            return before + max(choices, key=votes.__getitem__, default=" ") + after

        line = _plain(line)
        return _DAMAGED.sub(mended, line) if _has_glyph(line) else line

    def joined(self, paragraphs: Sequence[Sequence[str]]) -> str:
        return "\n\n".join("".join(map(self._ended, p, [*p[1:], ""])).strip() for p in paragraphs)

    def _ended(self, line: str, following: str) -> str:
        """A line, with what joins it to the next."""
        left, right = _last_word(line), _first_word(following)
        if not (left and right and right[0]):
            return line if re.search(r"\w-$", line) else line + " "
        pair = left[0].lower(), right[0].lower()
        is_compound = pair in self._compounds or (right[0][0].isupper() and not right[0].isupper())
        if not is_compound and not self._is_word("".join(pair)):
            is_compound = all(len(part) > 2 and self._is_word(part) for part in pair)
        return line[:-1] + "-" * (is_compound and line[-1] != "\xad")
