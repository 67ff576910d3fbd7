"""Phrases where there are no tags: a text's repeats show which of its words belong together."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import pairwise

from keygist.text.analysis import Analysis

_LOOSE_WORDS = 3  # of a run with no repeat; a longer one likely holds a verb, and is cut in pairs
_MAX_JOINED = 5  # tokens


def chunks(analysis: Analysis, runs: Iterable[range]) -> Iterator[range]:
    """Runs of content words, cut at the ends of what repeats, and joined where that repeats."""
    stems = analysis.stems
    pairs = Counter(pairwise(stems))
    triples = Counter(zip(stems, stems[1:], stems[2:], strict=False))
    open_chunk = range(0)
    for chunk in (part for run in runs for part in _cut(analysis, run, pairs)):
        link = open_chunk.stop  # as in "réseau de neurones"
        if (
            open_chunk
            and chunk.start == link + 1
            and chunk.stop - open_chunk.start <= _MAX_JOINED
            and analysis.tokens[link].is_stop
            and triples[stems[link - 1], stems[link], stems[link + 1]] > 1
        ):
            chunk = range(open_chunk.start, chunk.stop)
        elif open_chunk:
            yield open_chunk
        open_chunk = chunk
    if open_chunk:
        yield open_chunk


def _cut(analysis: Analysis, run: range, pairs: Counter[tuple[str, str]]) -> Iterator[range]:
    stems, starts = analysis.stems, [at for at in run[1:] if not analysis.hyphenated[at]]
    bound = [False, *(pairs[stems[at - 1], stems[at]] > 1 for at in starts), False]
    if len(starts) < _LOOSE_WORDS and not any(bound):
        yield run
        return
    start, words = run.start, 1
    for index, at in enumerate(starts, 1):
        if not bound[index] and (words > 1 or bound[index + 1]):
            yield range(start, at)
            start, words = at, 0
        words += 1
    yield range(start, run.stop)
