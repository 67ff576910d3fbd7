"""Telling news, posts and stories from abstracts, by words that abstracts hardly use."""

from dataclasses import dataclass

import numpy as np

from keygist.methods.gist.passage import Passage
from keygist.methods.tables import Arrays
from keygist.text.keys import stem_keys
from keygist.text.traits import Trait

MARKERS = frozenset(
    """said says told tells asked announced spokesman spokeswoman spokesperson officials mr mrs
    he him his she her me my you your yours anyone somebody please thanks hello
    yesterday tomorrow tonight monday tuesday wednesday thursday friday saturday sunday
    'm 've 're 'll 'd don't doesn't didn't can't won't isn't wasn't aren't couldn't wouldn't
    """.split()
)
_KEYS = np.sort(stem_keys(list(MARKERS)))
_LEAST_SHARE = 0.009  # of the tokens
_FAMILIAR_SHARE = 0.2  # of the records


@dataclass(frozen=True)
class Genre(Arrays):
    narrative_share: float  # of a model's training records

    def is_foreign(self, passage: Passage) -> bool:
        return self.narrative_share < _FAMILIAR_SHARE and is_narrative(passage)


def is_narrative(passage: Passage) -> bool:
    words, traits = passage.tokens["word"], passage.traits
    marked = _KEYS.take(_KEYS.searchsorted(words), mode="clip") == words
    marks = np.count_nonzero(marked & ~traits[Trait.NAME])
    # Authors write "I" too, and "type I" is no pronoun.
    pronouns = traits[Trait.PRONOUN] & ~traits[Trait.TIED]
    first_person = np.count_nonzero(pronouns[1:] & ~traits[Trait.CONTENT, :-1])
    return bool(marks + first_person / 2 >= _LEAST_SHARE * len(words))
