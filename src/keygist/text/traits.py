"""What each token is, as rows of booleans, for work on a whole document at once."""

from collections.abc import Callable
from functools import cache, lru_cache

import numpy as np
from numpy.typing import NDArray

from keygist.text.analysis import Analysis
from keygist.text.languages import Language
from keygist.text.phrases import DETACHABLE_ENDINGS, LATIN_OPENINGS
from keygist.text.tokens import CACHED_WORDS, Case, Kind, Token, is_content


class Trait:
    """The rows' numbers."""

    CONTENT = 0
    NUMBER = 1
    CLITIC = 2
    BARRIER = 3  # no phrase holds it
    STANDS_ALONE = 4  # it is more than a small letter
    NUMERAL = 5  # vitamin A, type I
    PRONOUN = 6  # I
    LATIN = 7
    DETACHABLE = 8
    NAME = 9  # it has a digit, or a capital after its first letter
    LOUD_STOP_WORD = 10  # IT, which is content unless it stands among capitals
    TIED = 11  # a hyphen stands before it


@cache
def _traits_by_text(language: Language) -> Callable[[str], bytes]:
    return lru_cache(maxsize=CACHED_WORDS)(lambda text: _traits(language.token_of(text)))


def _traits(token: Token) -> bytes:
    return bytes(
        (
            is_content(token),
            token.kind is Kind.NUMBER,
            token.kind is Kind.CLITIC,
            token.kind >= Kind.BREAK or (token.kind is Kind.CLITIC and token.word != "'s"),
            len(token.word) > 1 or token.case is Case.CAPITALISED,
            token.text in ("A", "I"),
            token.text == "I",
            token.word in LATIN_OPENINGS,
            token.word in DETACHABLE_ENDINGS,
            token.case is Case.MIXED or any(map(str.isdigit, token.word)),
            token.case is Case.MIXED and token.is_stop,
            False,
        )
    )


def traits_of(analysis: Analysis) -> NDArray[np.bool_]:
    """[traits, tokens]"""
    by_text = _traits_by_text(analysis.language)
    joined = bytearray().join([by_text(token.text) for token in analysis.tokens])
    traits = np.frombuffer(joined, np.bool_).reshape(-1, Trait.TIED + 1).T.copy()
    traits[Trait.TIED] = np.frombuffer(bytes(analysis.hyphenated), np.bool_)
    for position in np.flatnonzero(traits[Trait.LOUD_STOP_WORD]).tolist():
        traits[Trait.CONTENT, position] = is_content(analysis.quietened(position))
    return traits
