"""SingleRank (Wan and Xiao 2008)."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from keygist.methods.tables import Floats
from keygist.methods.unsupervised.graph import cooccurrences, pagerank
from keygist.methods.unsupervised.words import RunRanker, Words
from keygist.options import check_count


def singlerank(words: Words, window: int) -> Floats:
    """PageRank where an edge weighs as much as its terms co-occur."""
    return pagerank(len(words), cooccurrences(words.terms, words.positions, window))


class SingleRank(RunRanker):
    knows_a_language = False

    def __init__(self, folder: Path, settings: Mapping[str, Any]) -> None:
        self._window = settings["window"]
        check_count("window", self._window, 2)

    def score_terms(self, words: Words) -> Floats:
        return singlerank(words, self._window)
