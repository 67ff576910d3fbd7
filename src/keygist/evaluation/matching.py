"""When two phrases are the same, and when one is present, as the published scorers have it.

For English this is apart from `keygist.text`, so that scores do not move with that.
"""

import re
from collections.abc import Callable, Iterable
from functools import cache, lru_cache

from keygist.documents import Document
from keygist.text.languages import language_named

Key = tuple[str, ...]

# Six marks are tokens, so that no phrase matches across them; all other marks are spaces.
_tokens = re.compile(r"[(),.%']|(?:[#&*+]|[^\W_])+").findall


@cache
def _stemmer() -> Callable[[str], str]:
    from nltk.stem import PorterStemmer  # slow to import

    return lru_cache(maxsize=1 << 17)(PorterStemmer().stem)


def key_of(text: str, language: str = "") -> Key:
    if language and not (own := language_named(language)).is_english:  # no protocol has a rule
        return tuple([token.stem for token in own.tokenize(text)])
    return tuple(map(_stemmer(), _tokens(text.lower().replace("<digit>", " 0 "))))


def keys_of(phrases: Iterable[str], language: str = "", *, distinct: bool) -> list[Key]:
    keys = [key for phrase in phrases if (key := key_of(phrase, language))]
    return list(dict.fromkeys(keys)) if distinct else keys


class Source:
    """A document's title and abstract; the published protocols leave out the body."""

    def __init__(self, document: Document) -> None:
        title, abstract = (
            key_of(t, document.language) for t in (document.title, document.abstract)
        )
        self._stems = "\n".join(["", *title, ".", *abstract, ""])

    def by_presence(self, keys: list[Key]) -> dict[str, list[Key]]:
        """The keys, in order, under `present`, `absent` and `all`."""
        groups: dict[str, list[Key]] = {"present": [], "absent": [], "all": keys}
        for key in keys:
            groups["present" if "\n".join(["", *key, ""]) in self._stems else "absent"].append(key)
        return groups
