"""Keeping verbs and clauses from the end of a list, where a short text has nothing better."""

from collections.abc import Iterable, Iterator
from functools import cache

from keygist.text.analysis import Analysis
from keygist.text.finishing import Candidate
from keygist.text.noun_phrases import NounPhrases

_TRUSTED = 0.05  # a likelier phrase is given whatever the tagger says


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
    tags, words, nouns = phrases.tags, phrases.analysis.tokens, phrases.nouns
    for at in firsts:
        is_participle = tags[at] in ("VBN", "VBG") and not (at in firsts[1:] and nouns[at - 1])
        is_link = tags[at] in ("CD", "POS") or words[at].word == "of"
        if not (phrases.inside[at] or is_participle or is_link) or words[at].word == "using":
            return False
        if tags[at] == "NNS" and nouns[at + 1]:  # that "noun" is mostly a verb: "filters track"
            return False
    # A name stands alone. What is tagged as a plural after a noun may again be a verb.
    lacks_head = tags[last + 1 : last + 2] in (["NN"], ["NNP"]) and tags[last] != "NNS"
    if lacks_head and tokens not in phrases.names:
        return False
    return bool(nouns[last] or (firsts and tags[last] == "CD"))
