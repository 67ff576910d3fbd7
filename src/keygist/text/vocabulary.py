"""A user's own terms, and where a text has them."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from keygist.documents import wrong_type
from keygist.text.analysis import Analysis
from keygist.text.languages import Language
from keygist.text.overlap import Words, keys_of
from keygist.text.phrases import differ_in_number_at_most, is_uncut
from keygist.text.tokens import Case, Kind, is_content

_GLOSS = re.compile(r"\s+\([^()]*\)")  # as in "Python (language)"
_INVERTED = re.compile(r"([^,]+), ([^,]+)")  # as in "Neoplasms, Experimental"
_LONGEST_ACRONYM = 5


class Vocabulary:
    """Terms, or a mapping from each term to its synonyms. Make one once, and use it many times."""

    def __init__(self, terms: Iterable[str] | Mapping[str, Iterable[str] | str]) -> None:
        if isinstance(terms, str | bytes) or not isinstance(terms, Iterable):
            raise wrong_type("terms", "a list or a mapping", terms)
        self.terms: dict[str, tuple[str, ...]] = {}  # each with its synonyms
        for term in sorted(terms, key=str) if isinstance(terms, set | frozenset) else terms:
            given = terms[term] or () if isinstance(terms, Mapping) else ()
            synonyms = (given,) if isinstance(given, str) else tuple(given)
            for label in (term, *synonyms):
                if not isinstance(label, str):
                    raise wrong_type("each term", "a string", label)
            self.terms[term] = synonyms
        self._indexes: dict[Language, TermIndex] = {}
        self._keys: dict[Language, frozenset[str]] = {}

    def __len__(self) -> int:
        return len(self.terms)

    def __repr__(self) -> str:
        return f"<keygist.Vocabulary of {len(self):,} terms>"

    def __reduce__(self) -> tuple[type, tuple[object]]:
        return Vocabulary, (self.terms,)

    def index(self, language: Language) -> "TermIndex":
        if language not in self._indexes:
            self._indexes[language] = TermIndex(self.terms, language)
        return self._indexes[language]

    def keys(self, language: Language) -> frozenset[str]:
        """Those of `overlap.keys_of`, for all terms and synonyms."""
        if language not in self._keys:
            labels = (label for found in self.index(language).labels.values() for label in found)
            self._keys[language] = frozenset().union(*(keys_of(x.words, language) for x in labels))
        return self._keys[language]


class Label(NamedTuple):
    """One way to write a term."""

    term: str
    words: Words
    breaks: int  # marks between its words
    is_acronym: bool


def _spellings(terms: Mapping[str, tuple[str, ...]]) -> Iterator[tuple[str, str]]:
    """Where two terms are written alike, the earlier here wins."""
    given = [(term, term) for term in terms]
    given += [(term, synonym) for term in terms for synonym in terms[term]]
    yield from given
    for term, text in given:
        if (bare := _GLOSS.sub("", text)) != text:
            yield term, bare
        if inverted := _INVERTED.fullmatch(bare):
            yield term, f"{inverted[2]} {inverted[1]}"


class TermIndex:
    def __init__(self, terms: Mapping[str, tuple[str, ...]], language: Language) -> None:
        self._language = language
        self.labels: dict[Words, list[Label]] = {}  # by stems
        self._lengths: dict[str, set[int]] = defaultdict(set)  # by first stem
        has_case = not all(map(str.isupper, terms))
        for term, text in _spellings(terms):
            tokens = language.tokenize(text)
            kept = [token for token in tokens if token.kind < Kind.BREAK]
            if not any(token.kind is Kind.WORD for token in kept):
                continue
            stems = tuple([token.stem for token in kept])
            is_acronym = has_case and text.isupper() and len(text) <= _LONGEST_ACRONYM
            words = tuple([token.word for token in kept])
            label = Label(term, words, len(tokens) - len(kept), is_acronym and len(kept) == 1)
            self.labels.setdefault(stems, []).append(label)
            self._lengths[stems[0]].add(len(stems))
        counts = Counter(stem for stems in self.labels for stem in stems)
        self._by_rarest: dict[str, list[Words]] = defaultdict(list)
        for stems in self.labels:
            if len(stems) > 1:
                self._by_rarest[min(stems, key=counts.__getitem__)].append(stems)

    def label_of(self, words: Words) -> Label | None:
        """The one that is written most like these words."""
        labels = self.labels.get(self._language.stems(words), [])
        for label in labels:
            if label.words == words:
                return label
        for label in labels:
            if all(map(differ_in_number_at_most, label.words, words)):
                return label
        # As in finishing, one English word needs more than its stem: "organic" is not "organ".
        return labels[0] if labels and (len(words) > 1 or not self._language.is_english) else None

    def occurrences(self, analysis: Analysis) -> Iterator[tuple[Label, range]]:
        positions, stems = analysis.word_positions, analysis.word_stems
        for start, first in enumerate(stems):
            for length in self._lengths.get(first, ()):
                if start + length > len(stems):
                    continue
                if tuple(stems[start : start + length]) not in self.labels:
                    continue
                own = positions[start : start + length]
                label = self.label_of(tuple([analysis.tokens[at].word for at in own]))
                tokens = range(own[0], own[-1] + 1)
                if label and _stands_at(label, analysis, tokens):
                    yield label, tokens

    def scattered(self, stems: Mapping[str, float]) -> Iterator[tuple[Label, float]]:
        """The labels of several words that are all among these, each with their least value."""
        for rarest in stems:
            for own in self._by_rarest.get(rarest, ()):
                if all(map(stems.__contains__, own)):
                    yield self.labels[own][0], min(map(stems.__getitem__, own))


def _stands_at(label: Label, analysis: Analysis, tokens: range) -> bool:
    if len(tokens) > len(label.words) + label.breaks or not is_uncut(analysis, tokens):
        return False
    if label.breaks and analysis.field_of(tokens[0]) != analysis.field_of(tokens[-1]):
        return False
    if label.is_acronym and analysis.tokens[tokens.start].case is Case.LOWER:  # "AIDS", "aids"
        return False
    return any(is_content(analysis.quietened(position)) for position in tokens)
