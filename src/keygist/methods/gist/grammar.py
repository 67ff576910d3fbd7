"""Keeping verbs and clauses from the end of a list, where a short text has nothing better."""

from collections.abc import Iterable, Iterator
from functools import cache

from keygist.text.analysis import Analysis
from keygist.text.finishing import Candidate
from keygist.text.noun_phrases import NounPhrases

_TRUSTED = 0.05  # a likelier phrase is given whatever the tagger says
_MODIFIERS = ("VBN", "VBG", "CD", "POS")


def grammatical(analysis: Analysis, present: Iterable[Candidate]) -> Iterator[Candidate]:
    """The best phrase, the likely ones, and noun phrases. The text is tagged only if need be."""
    tagged = cache(lambda: NounPhrases(analysis))
    for rank, candidate in enumerate(present):
        if not rank or candidate.score >= _TRUSTED:
            yield candidate
            continue
        places = analysis.find(analysis.language.stems(candidate.words))
        if any(_is_noun_phrase(tagged(), tokens) for tokens in places):
            yield candidate


def _is_noun_phrase(phrases: NounPhrases, tokens: range) -> bool:
    *firsts, last = tokens
    tags, words = phrases.tags, phrases.analysis.tokens
    for at in firsts:
        is_modifier = phrases.inside[at] or tags[at] in _MODIFIERS or words[at].word == "of"
        # After a plural, a "noun" is mostly a verb: "filters track".
        if not is_modifier or (tags[at] == "NNS" and phrases.nouns[at + 1]):
            return False
    return bool(phrases.nouns[last] or (firsts and tags[last] in ("VBG", "CD")))
