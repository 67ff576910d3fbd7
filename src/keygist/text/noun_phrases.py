"""Runs of nouns and adjectives, the candidates of Hasan and Ng (2010)."""

from collections.abc import Iterator

import numpy as np

from keygist.text.analysis import Analysis
from keygist.text.chunks import chunks
from keygist.text.ngrams import Ints, Mask, span_lasts
from keygist.text.tagging import tags_of
from keygist.text.traits import Trait, traits_of

_MAX_WORDS = 6  # a longer run is a list that has lost its commas
_MAX_PARTS = 8  # of a compound; a longer one is a sequence or an address
_OTHER, _ADJECTIVE, _NOUN = range(3)
_NOUN_TAGS = ["NN", "NNS", "NNP", "NNPS"]
_ROLES = dict.fromkeys(_NOUN_TAGS, _NOUN) | dict.fromkeys(["JJ", "JJR", "JJS"], _ADJECTIVE)
# A compound goes by its last part's tag. With any other tag it is an adjective: "graph-based".
_COMPOUND_ROLES = dict.fromkeys([*_NOUN_TAGS, "CD", "VBZ"], _NOUN) | dict.fromkeys(
    ["VB", "VBP", "RB"], _OTHER
)


class NounPhrases:
    """A hyphenated compound counts as one word here, and all its tokens have its role."""

    def __init__(self, analysis: Analysis) -> None:
        self.analysis = analysis
        self.tags = tags_of(analysis)
        self._traits = traits_of(analysis)
        self._starts = np.flatnonzero(~self._traits[Trait.TIED])  # of each word
        self._stops = np.append(self._starts, len(self.tags))[1:]
        self._roles = self._word_roles()
        roles = self._roles.repeat(self._stops - self._starts)
        self.content: Mask = self._traits[Trait.CONTENT]  # for each token, as are the next three
        self.inside: Mask = roles != _OTHER
        self.nouns: Mask = roles == _NOUN
        self.kept: Mask = self.inside & self.content  # those that get scores
        self.runs = list(self._runs(self._roles))  # the longest that end in a noun

    def _by_word(self, tokens: Mask) -> Mask:
        return np.logical_or.reduceat(tokens, self._starts)

    def _word_roles(self) -> Ints:
        tags, traits = self.tags, self._traits
        by_token = np.array([_ROLES.get(tag, _OTHER) for tag in tags], np.int64)
        for position in np.flatnonzero(traits[Trait.NAME]).tolist():
            if tags[position] == "CD":  # "5G"; a bare number is no content, and drops out below
                by_token[position] = _NOUN
        for position in np.flatnonzero(traits[Trait.BARRIER, 2:]).tolist():
            if tags[position + 1] == "VBG" and by_token[position]:  # "sparse coding."
                by_token[position + 1] = _NOUN
        roles: Ints = (by_token * traits[Trait.STANDS_ALONE])[self._starts]
        lengths = self._stops - self._starts
        for word in np.flatnonzero(lengths > 1).tolist():
            roles[word] = _COMPOUND_ROLES.get(tags[self._stops[word] - 1], _ADJECTIVE)
        roles[self._by_word(traits[Trait.BARRIER]) | ~self._by_word(traits[Trait.CONTENT])] = _OTHER
        roles[lengths > _MAX_PARTS] = _OTHER
        return roles

    def _runs(self, roles: Ints) -> Iterator[range]:
        runs = self._tagged_runs(roles)
        return runs if self.analysis.language.is_english else chunks(self.analysis, runs)

    def _tagged_runs(self, roles: Ints) -> Iterator[range]:
        start = stop = words = 0  # of the open run; it stops after its last noun
        for first, end, role in zip(
            self._starts.tolist(), self._stops.tolist(), roles.tolist(), strict=True
        ):
            if role:
                start = start if words else first
                stop = end if role == _NOUN else stop
                words += 1
            if words and (not role or words == _MAX_WORDS):
                words = 0
                if stop > start:
                    yield range(start, stop)

    def runs_of(self, chosen: Mask) -> list[range]:
        """The runs among the words that have a chosen token."""
        return list(self._runs(self._roles * self._by_word(chosen)))

    @property
    def names(self) -> list[range]:
        """Nouns such as `EU` and `p53`, each on its own. Among capitals there are none."""
        named = self._by_word(self._traits[Trait.NAME]) & (self._roles == _NOUN)
        words = map(range, self._starts[named].tolist(), self._stops[named].tolist())
        tokens, quietened = self.analysis.tokens, self.analysis.quietened
        return [word for word in words if quietened(word.start) is tokens[word.start]]

    def spans(self, max_words: int) -> Mask:
        """Every stretch of a run that ends in a noun: [start, length - 1]."""
        lasts = span_lasts(len(self.inside), max_words)
        spans: Mask = np.logical_and.accumulate(self.inside[lasts], axis=1) & self.nouns[lasts]
        return spans
