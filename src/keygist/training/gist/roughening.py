"""`training.augmentation` for passages: no title, no capitals, or only a sentence or two."""

from collections.abc import Iterable, Iterator

import numpy as np

from keygist.methods.gist.passage import Passage
from keygist.text.keys import stem_key
from keygist.text.tokens import Case
from keygist.text.traits import Trait
from keygist.training.gist.records import Record
from keygist.training.gist.settings import DataSettings


def roughened(records: Iterable[Record], settings: DataSettings, seed: int) -> Iterator[Record]:
    random = np.random.default_rng(seed)
    for passage, gold in records:
        draw = random.random()
        if draw < settings.roughened_share * 2 / 3:
            passage = _part(passage, passage.title_length, len(passage))
        elif draw < settings.roughened_share:
            passage = _in_lower_case(passage)
        elif draw < settings.roughened_share + settings.excerpt_share:
            passage = _excerpt(passage, random)
        yield Record(passage, gold)


def _part(passage: Passage, start: int, stop: int, title_length: int = 0) -> Passage:
    if start == stop:
        return passage
    acronyms = passage.acronyms - start
    inside = ((acronyms >= 0) & (acronyms < stop - start)).all((1, 2))
    tokens, traits = passage.tokens[start:stop], passage.traits[:, start:stop]
    part = Passage(tokens, traits, title_length, acronyms[inside])
    return part if len(part.spans) else passage


def _in_lower_case(passage: Passage) -> Passage:
    tokens, traits = passage.tokens.copy(), passage.traits.copy()
    traits[Trait.NAME] &= tokens["case"] != Case.MIXED
    tokens["case"] = Case.LOWER
    return Passage(tokens, traits, passage.title_length, passage.acronyms[:0])


def _excerpt(passage: Passage, random: np.random.Generator) -> Passage:
    """The first sentence, as a title or as a text, or up to three later ones."""
    ends = (np.flatnonzero(passage.tokens["stem"] == stem_key(".")) + 1).tolist()
    if len(ends) < 2:
        return passage
    if (kind := random.integers(3)) < 2:
        return _part(passage, 0, ends[0], ends[0] if kind else 0)
    first = int(random.integers(len(ends) // 2))
    return _part(passage, ends[first], ends[min(first + int(random.integers(1, 4)), len(ends) - 1)])
