"""From a method's scored phrases to a user's list: merge variants, spell, find spans, cut."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from itertools import chain
from math import inf
from typing import NamedTuple

from keygist.documents import Keyphrase
from keygist.options import Cut
from keygist.text.analysis import Analysis
from keygist.text.overlap import Listed
from keygist.text.phrases import differ_in_number_at_most, is_whole, reads_as_phrase, stutters
from keygist.text.spelling import Spelling

# Soft hyphens, and a line's end after a hyphen or a slash.
_IDLE = re.compile(r"\xad|(?<=[-/\u2010\u2011\u2013])[\r\n]+")


class Candidate(NamedTuple):
    """A phrase as lower-case words, and its score. Finishing does all else."""

    words: tuple[str, ...]
    score: float
    written: str = ""  # if it is absent, and the method knows its spelling
    places: Sequence[range] | None = None  # of a vocabulary's term, which is always as `written`


class Ranking(NamedTuple):
    """Candidates that are parted and in order already. Only as many are drawn as are needed."""

    present: Iterable[Candidate]
    absent: Iterable[Candidate]
    guesses: Iterable[Candidate]  # absent too, but too unlikely to give unasked


def finish(
    analysis: Analysis,
    candidates: Iterable[Candidate] | Ranking,
    *,
    cut: Cut,
    spelling: Spelling,
    choose_count: Callable[[Sequence[float]], int],
    merge_acronyms: bool = False,
    excluded: frozenset[str] = frozenset(),
) -> list[Keyphrase]:
    """The best phrases, present and absent in one list, best first.

    `choose_count` says how many present phrases to keep under `top="auto"`, given their scores.
    `excluded` has the keys of phrases to leave out.
    """
    phrases: list[Keyphrase] = []
    present_scores: list[float] = []
    room = {True: len(analysis.tokens) if cut.top == "auto" else cut.top, False: cut.absent}
    least = -inf if cut.min_score is None else cut.min_score
    stems_of = analysis.language.stems
    listed = Listed(analysis, cut.diversity, merge_acronyms=merge_acronyms)

    def take(ordered: Iterable[Candidate], kinds: Sequence[bool]) -> None:
        for words, score, written, places in ordered if any(map(room.get, kinds)) else ():
            if score < least or not any(map(room.get, kinds)):
                break
            found = list(analysis.find(stems_of(words)) if places is None else places)
            # A phrase that occurs only in pieces, or across a comma, is no absent phrase either.
            occurs = bool(found)
            if occurs not in kinds or not room[occurs] or listed.repeats(words):
                continue
            if listed.is_among(words, excluded):
                continue
            phrase: Keyphrase | None
            if places is not None:
                phrase = Keyphrase(written, score, occurs, tuple(map(analysis.span, places)))
            elif occurs:
                phrase = _present(analysis, words, score, found)
            elif written:
                phrase = Keyphrase(written, score, False)
            else:
                phrase = _absent(analysis, words, score, spelling)
            if not phrase or not cut.fits(phrase.text) or listed.abbreviates(words, phrase.text):
                continue
            if occurs and cut.top == "auto":
                present_scores.append(score)
                if choose_count(present_scores) < len(present_scores):
                    room[True] = 0
                    continue
            listed.add(words, phrase.text)
            room[occurs] -= 1
            phrases.append(phrase)

    if isinstance(candidates, Ranking):
        take(candidates.present, [True])
        take(chain(candidates.absent, candidates.guesses if cut.wants_guesses else ()), [False])
    else:
        take(sorted(candidates, key=lambda candidate: -candidate.score), [True, False])
    return sorted(phrases, key=lambda phrase: -phrase.score)


def _present(
    analysis: Analysis, words: tuple[str, ...], score: float, found: Iterable[range]
) -> Keyphrase | None:
    def written(tokens: range) -> tuple[str, ...]:
        return tuple([token.word for token in analysis.tokens[tokens.start : tokens.stop]])

    def has_same_words(tokens: range) -> bool:
        return written(tokens) == words or all(
            map(differ_in_number_at_most, written(tokens), words)
        )

    # Stems join unlike words. "Quantum computers" can stand for "quantum computing", but one word
    # has no context to vouch for it: "organic" is not "organ". We know only English endings.
    stems_suffice = len(words) > 1 or not analysis.language.is_english
    spans = {
        tokens: analysis.span(tokens)
        for tokens in found
        if is_whole(analysis, tokens) and (stems_suffice or has_same_words(tokens))
    }
    if not spans:
        return None
    texts = {tokens: _on_one_line(analysis.text(tokens)) for tokens in spans}
    if len(forms := set(texts.values())) == 1:
        return Keyphrase(forms.pop(), score, True, tuple(spans.values()))
    counts = Counter(texts.values())

    def preference(tokens: range) -> tuple[bool, bool, bool, int]:
        own_case = analysis.has_own_case(tokens.start)
        return has_same_words(tokens), own_case, written(tokens) == words, counts[texts[tokens]]

    return Keyphrase(texts[max(texts, key=preference)], score, True, tuple(spans.values()))


def _on_one_line(text: str) -> str:
    if text.isprintable() and "  " not in text:  # most, and quickly
        return text
    return " ".join(_IDLE.sub("", text).split())


def _absent(
    analysis: Analysis, words: tuple[str, ...], score: float, spelling: Spelling
) -> Keyphrase | None:
    forms, joiners = spelling.spell(words, analysis)
    tokens = list(map(analysis.language.token_of, forms))
    hyphenated = [joiner == "-" for joiner in joiners]
    if not reads_as_phrase(tokens, hyphenated) or stutters(tokens, hyphenated):
        return None
    return Keyphrase("".join(map(str.__add__, joiners, forms)), score, False)
