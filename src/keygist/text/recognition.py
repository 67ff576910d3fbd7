"""Telling from its function words that a text is not in the language it is taken for."""

from collections.abc import Sequence
from functools import cache

from keygist.text.analysis import Analysis
from keygist.text.languages import NAMES
from keygist.text.stopwords import STOP_WORDS, stop_words_of
from keygist.text.tokens import Kind

_SAMPLE = 200  # tokens
_LEAST_WORDS = 10
_USUAL_SHARE = 0.15  # prose has more function words than this


def other_language(analysis: Analysis) -> str | None:
    """The name of a language that fits far better than the analysis's own."""
    tokens = analysis.tokens[:_SAMPLE]
    if sum([token.is_stop for token in tokens]) >= _USUAL_SHARE * len(tokens):
        return None
    words = [token.word for token in tokens if token.kind is Kind.WORD and len(token.word) > 1]
    if len(words) < _LEAST_WORDS:
        return None
    best = max(NAMES, key=lambda code: _count(words, _stop_words(code)))
    own, theirs = _count(words, analysis.language.stop_words), _count(words, _stop_words(best))
    return NAMES[best] if theirs > 2 * own + _USUAL_SHARE * len(words) else None


def _count(words: Sequence[str], stop_words: frozenset[str]) -> int:
    return sum(map(stop_words.__contains__, words))


@cache
def _stop_words(code: str) -> frozenset[str]:
    return STOP_WORDS if code == "en" else stop_words_of(code)
