"""Acronyms and their long forms, after Schwartz and Hearst (2003)."""

from collections.abc import Sequence
from itertools import compress, count
from typing import NamedTuple

from keygist.text.analysis import Analysis
from keygist.text.stopwords import STOP_WORDS
from keygist.text.tokens import Case, Kind

_MAX_LETTERS = 10
_CLOSERS = frozenset("),;")
_MAX_PARTS = 3  # of an acronym with hyphens: "DS-CDMA"


class Definition(NamedTuple):
    """Ranges of tokens."""

    short: range
    long: range


def definitions(analysis: Analysis) -> list[Definition]:
    """Each "long form (LF)" in the text."""
    tokens, found = analysis.tokens, []
    for bracket in compress(count(), map("(".__eq__, analysis.stems)):
        stop = bracket + 2  # a full stop ends the text, so a bracket has a token after it
        while stop < len(tokens) and analysis.hyphenated[stop]:
            stop += 1
        parts = tokens[bracket + 1 : stop]
        if len(parts) > _MAX_PARTS or stop == len(tokens) or tokens[stop].word not in _CLOSERS:
            continue
        if any(part.case is Case.MIXED for part in parts):
            letters = letters_of("".join(part.text for part in parts))
            if long := _long_form(analysis, letters, bracket):
                found.append(Definition(range(bracket + 1, stop), long))
    return found


def letters_of(acronym: str) -> str:
    """In lower case, with no mark and no plural ending."""
    return "".join(filter(str.isalnum, acronym.removesuffix("s"))).lower()


def _long_form(analysis: Analysis, letters: str, stop: int) -> range | None:
    """The fewest words before `stop` that start with the first letter and hold the rest in order.

    A match of initials alone is better than a shorter one that takes letters from inside words.
    """
    if not 2 <= len(letters) <= _MAX_LETTERS:
        return None
    loose = None
    for start in range(stop - 1, max(stop - len(letters) - 4, -1), -1):
        if analysis.tokens[start].kind >= Kind.BREAK:
            break
        words = [token.word for token in analysis.tokens[start:stop]]
        if words[0][0] != letters[0] or analysis.hyphenated[start]:
            continue
        if has_initials(words, letters):
            return range(start, stop)
        rest = iter("".join(words))
        if not loose and words[0] not in STOP_WORDS and all(letter in rest for letter in letters):
            loose = range(start, stop)
    return loose


def has_initials(words: Sequence[str], letters: str) -> bool:
    """Whether these are the words' first letters, with or without those of function words."""
    return words[0][:1] == letters[0] and letters in (
        "".join(word[0] for word in words),
        "".join(word[0] for word in words if word not in STOP_WORDS),
    )
