"""TextRank (Mihalcea and Tarau 2004)."""

from collections.abc import Mapping
from math import ceil
from pathlib import Path
from typing import Any

import numpy as np

from keygist.methods.tables import Floats
from keygist.methods.unsupervised.graph import cooccurrences, pagerank
from keygist.methods.unsupervised.words import WordRanker, Words, summed
from keygist.options import check_count, check_share
from keygist.text.finishing import Candidate
from keygist.text.noun_phrases import NounPhrases


def textrank(words: Words, window: int) -> Floats:
    """PageRank where two terms have one edge or none."""
    low, high = np.sort(cooccurrences(words.terms, words.positions, window), axis=0)
    return pagerank(len(words), np.stack(np.divmod(np.unique(low * len(words) + high), len(words))))


class TextRank(WordRanker):
    knows_a_language = False

    def __init__(self, folder: Path, settings: Mapping[str, Any]) -> None:
        self._window, self._share = settings["window"], settings["keyword_share"]
        check_count("window", self._window, 2)
        check_share("keyword_share", self._share)

    def rank(self, phrases: NounPhrases) -> list[Candidate]:
        """The best words are keywords, and keywords that are neighbours join into a phrase."""
        words = Words(phrases.analysis, phrases.kept)
        scores = textrank(words, self._window)
        others = np.lexsort((words.firsts, -scores))[ceil(self._share * len(words)) :]
        scores[others] = 0
        by_token = words.by_token(scores)
        return summed(phrases.analysis, phrases.runs_of(by_token > 0), by_token)
