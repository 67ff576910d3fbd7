"""One list of present phrases from those of a long document's passages."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice

from keygist.text.finishing import Candidate
from keygist.text.languages import Language

_POOLED = 150  # phrases from each passage
_OPENING_WEIGHT = 0.5


def pooled(
    opening: Iterator[Candidate], later: Iterator[Iterator[Candidate]], language: Language
) -> Iterable[Candidate]:
    """A phrase's score is the weighted root mean square of its scores."""
    if (second := next(later, None)) is None:
        return opening
    wordings: dict[tuple[str, ...], tuple[str, ...]] = {}
    squares: dict[tuple[str, ...], list[float]] = {}  # in the opening, and in all later passages
    for number, candidates in enumerate(chain([opening, second], later)):
        for candidate in islice(candidates, _POOLED):
            stems = language.stems(candidate.words)
            wordings.setdefault(stems, candidate.words)
            squares.setdefault(stems, [0, 0])[number > 0] += candidate.score**2
    later_weight = (1 - _OPENING_WEIGHT) / number
    merged = [
        Candidate(wordings[stems], (_OPENING_WEIGHT * first + later_weight * rest) ** 0.5)
        for stems, (first, rest) in squares.items()
    ]
    return sorted(merged, key=lambda candidate: -candidate.score)
