"""Gist as a method: a phrase's score is the probability that an author would choose it."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from heapq import merge
from itertools import starmap, takewhile
from pathlib import Path
from typing import Any

import numpy as np

from keygist.methods.base import Classifier
from keygist.methods.gist.absent import Absent
from keygist.methods.gist.bank import Bank
from keygist.methods.gist.dense import probabilities
from keygist.methods.gist.fragments import fragments
from keygist.methods.gist.grammar import grammatical
from keygist.methods.gist.narrative import reranked
from keygist.methods.gist.parts import Rankers
from keygist.methods.gist.passage import Passage, passages
from keygist.methods.gist.pooling import pooled
from keygist.methods.gist.reading import Reader, Reading
from keygist.methods.gist.tally import Singles
from keygist.methods.gist.wording import Wording
from keygist.text.analysis import Analysis
from keygist.text.finishing import Candidate, Ranking
from keygist.text.spelling import Spelling

SURE = 0.1  # the probability that an absent phrase needs to be given unasked
_GUESS = SURE * 0.999

Phrases = Iterator[Candidate]
Passages = Iterator[tuple[Passage, Wording]]


class Gist(Classifier):
    spelling = Spelling()
    merges_acronyms = True

    def __init__(self, folder: Path, settings: Mapping[str, Any]) -> None:
        super().__init__(settings)
        self._reader, self._rankers = Reader(folder), Rankers.load(folder)

    def score(self, analysis: Analysis) -> Ranking:
        return next(self.score_all([analysis], absent=False))

    def score_all(self, analyses: Sequence[Analysis], *, absent: bool) -> Iterator[Ranking]:
        """The first passages go through each step together, as in `Reader.read_all`."""
        streams = list(map(_worded_passages, analyses))
        openings = [next(stream, None) for stream in streams]
        readings = self._reader.read_all([opening[0] for opening in openings if opening])
        scored = zip(readings, list(map(self._shortlist_scores, readings)), strict=True)
        if absent:
            for finder in [reading.absent for reading in readings]:
                _ = finder.likely
        for analysis, opening, later in zip(analyses, openings, streams, strict=True):
            if opening:
                yield self._ranking(analysis, *next(scored), opening[1], later)
            else:
                yield Ranking((), (), ())

    def _ranking(
        self,
        analysis: Analysis,
        reading: Reading,
        scores: Singles,
        wording: Wording,
        later: Passages,
    ) -> Ranking:
        """Absent phrases come from the first passage, which has the title and the abstract."""
        opening = self._present(reading, scores, wording)
        present = pooled(opening, starmap(self._later_present, later), analysis.language)
        is_foreign = analysis.language.is_english and self._rankers.genre.is_foreign(
            reading.passage
        )
        if is_foreign:
            present = reranked(analysis, present, self._reader.memory.words)
        if analysis.language.is_english:
            present = grammatical(analysis, present)
        return Ranking(present, *self._absent(reading, wording, _GUESS if is_foreign else 1))

    def _shortlist_scores(self, reading: Reading) -> Singles:
        corrections = self._rankers.present.log_odds(reading.present_features())
        return probabilities(reading.log_odds + corrections)

    def _later_present(self, passage: Passage, wording: Wording) -> Phrases:
        reading = self._reader.read(passage)
        return self._present(reading, self._shortlist_scores(reading), wording)

    def _present(self, reading: Reading, scores: Singles, wording: Wording) -> Phrases:
        """The shortlist, and then the other spans, for a list that is longer than it."""
        shortlist = reading.shortlist
        is_fragment = fragments(reading.passage, shortlist.phrases, scores)
        for place, score in _best_first(scores * ~is_fragment):
            yield Candidate(wording.of_span(shortlist.phrases[place]), score)
        others = probabilities(shortlist.log_odds)
        others[shortlist.phrases] = 0
        others *= min(1, scores.min() / (others.max() + 1e-30))
        for phrase, score in _best_first(others):
            yield Candidate(wording.of_span(phrase), score)

    def _absent(self, reading: Reading, wording: Wording, scale: float) -> tuple[Phrases, Phrases]:
        """The sure ones and the guesses. Neither is ranked until one is drawn."""
        bank, ranker = self._reader.memory.bank, self._rankers.absent

        def ranked(found: Absent, most: float) -> Iterator[tuple[float, int, Absent]]:
            scores = probabilities(ranker.log_odds(found.features)) * scale
            return ((min(score, most), place, found) for place, score in _best_first(scores))

        def worded(entries: Iterable[tuple[float, int, Absent]]) -> Phrases:
            for score, place, found in entries:
                yield absent_candidate(found, place, score, bank, wording)

        @cache
        def likely() -> list[tuple[float, int, Absent]]:
            return list(ranked(reading.absent.likely, 1))

        def sure() -> Phrases:
            yield from worded(takewhile(lambda entry: entry[0] >= SURE, likely()))

        def guesses() -> Phrases:
            rest = (entry for entry in likely() if entry[0] < SURE)
            unlikely = ranked(reading.absent.unlikely(), _GUESS)
            yield from worded(merge(rest, unlikely, key=lambda entry: -entry[0]))

        return sure(), guesses()


def _worded_passages(analysis: Analysis) -> Passages:
    for positions, passage in passages(analysis):
        if len(passage.spans):
            yield passage, Wording(analysis, passage, positions)


def absent_candidate(
    found: Absent, place: int, score: float, bank: Bank, wording: Wording
) -> Candidate:
    if place < len(found.numbers):
        return wording.of_known(bank.written(found.numbers[place]), score)
    return wording.of_composed(found.composed[place - len(found.numbers)], score)


def _best_first(scores: Singles) -> Iterator[tuple[int, float]]:
    """Places and scores, of those above 0."""
    order = (-scores).argsort(kind="stable")[: np.count_nonzero(scores)]
    return zip(order.tolist(), scores[order].tolist(), strict=True)
