"""Whether a phrase says again what one on the list says: as a variant, an acronym, or in part."""

from collections.abc import Sequence
from functools import cached_property

from keygist.text.acronyms import definitions, has_initials, letters_of
from keygist.text.analysis import Analysis
from keygist.text.languages import ENGLISH, Language
from keygist.text.tokens import Case

Words = tuple[str, ...]


def keys_of(words: Sequence[str], language: Language) -> set[str]:
    """Phrases that share a key are one: "data base" is "databases"."""
    return {"".join(language.stems(words)), language.stem_of("".join(words))}


class Listed:
    """The phrases given so far, each as lower-case words."""

    def __init__(self, analysis: Analysis, diversity: float, *, merge_acronyms: bool) -> None:
        self._analysis, self._language = analysis, analysis.language
        self._most_overlap = 1 - diversity
        self._merge_acronyms = merge_acronyms or diversity > 0
        self._keys: set[str] = set()
        self._known_keys: dict[Words, set[str]] = {}
        self._stem_sets: list[set[str]] = []
        self._acronyms: set[str] = set()
        self._long_phrases: list[Sequence[str]] = []

    def is_among(self, words: Words, keys: frozenset[str]) -> bool:
        """Whether it has one of these keys, as it stands or with its acronyms written out."""
        return bool(keys) and not keys.isdisjoint(
            self._keys_of(words) | keys_of(words, self._language)
        )

    def repeats(self, words: Words) -> bool:
        if not self._keys.isdisjoint(self._keys_of(words)):
            return True
        if self._most_overlap == 1:
            return False
        own = self._content(words)
        return any(
            2 * len(own & other) > self._most_overlap * (len(own) + len(other))
            for other in self._stem_sets
        )

    def abbreviates(self, words: Sequence[str], written: str) -> bool:
        """Whether it and a listed phrase are an acronym and its long form, by initials alone."""
        if not self._merge_acronyms:
            return False
        if len(words) > 1:
            return any(has_initials(words, letters) for letters in self._acronyms)
        letters = _acronym_letters(written)
        return bool(letters) and any(has_initials(long, letters) for long in self._long_phrases)

    def add(self, words: Words, written: str) -> None:
        self._keys |= self._keys_of(words)
        if self._most_overlap < 1:
            self._stem_sets.append(self._content(words))
        if len(words) > 1:
            self._long_phrases.append(words)
        elif letters := _acronym_letters(written):
            self._acronyms.add(letters)

    def _keys_of(self, words: Words) -> set[str]:
        if words not in self._known_keys:
            joined = self._language.stem_of("".join(words))
            self._known_keys[words] = {"".join(self._stems(words)), joined}
        return self._known_keys[words]

    def _content(self, words: Sequence[str]) -> set[str]:
        stop_words = self._language.stop_words
        return set(self._stems([word for word in words if word not in stop_words] or words))

    def _stems(self, words: Sequence[str]) -> list[str]:
        """With each acronym that the text defines written out."""
        stems = list(self._language.stems(words))
        if not self._long_forms:
            return stems
        line = f" {' '.join(stems)} "
        for short, long in self._long_forms.items():
            line = line.replace(short, long)
        return line.split()

    @cached_property
    def _long_forms(self) -> dict[str, str]:
        def spaced(tokens: range) -> str:
            return f" {' '.join(self._analysis.stems[tokens.start : tokens.stop])} "

        found = definitions(self._analysis) if self._merge_acronyms else []
        forms = {spaced(short): spaced(long) for short, long in found}
        return {short: long for short, long in forms.items() if short not in long}


def _acronym_letters(written: str) -> str:
    return letters_of(written) if ENGLISH.token_of(written).case is Case.MIXED else ""
