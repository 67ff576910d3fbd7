"""CopyRNN and RNN as a method: a phrase's score is its probability under the decoder."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any, ClassVar

import numpy as np

from keygist.methods.base import Checks, Method
from keygist.methods.copyrnn import files
from keygist.methods.copyrnn.runtime import Decoder, Network
from keygist.methods.copyrnn.search import beam_search
from keygist.methods.copyrnn.source import Source, sources
from keygist.methods.copyrnn.vocabulary import BOS, DIGIT, PAD, UNK
from keygist.options import check_count, check_switch
from keygist.text.analysis import Analysis
from keygist.text.finishing import Candidate

_BANNED = np.array([PAD, UNK, BOS])
_LEAST_KEPT = 200  # finished phrases, so that a narrow beam can still fill a list
_AUTO_SHARE = 0.3  # of the best present phrase's probability; the best F1@M on validation data

Words = tuple[str, ...]


class CopyRNN(Method):
    OPTIONS: ClassVar[Checks] = {
        "beam_width": partial(check_count, least=1),
        "beam_depth": partial(check_count, least=1),
        "one_word": check_switch,
    }

    def __init__(self, folder: Path, settings: Mapping[str, Any]) -> None:
        self._width, self._depth = settings["beam_width"], settings["beam_depth"]
        self._one_word, self._max_tokens = settings["one_word"], settings["max_source_tokens"]
        for name, check in self.OPTIONS.items():
            check(name, settings[name])
        check_count("max_source_tokens", self._max_tokens, 8)
        self._vocabulary, self.spelling = files.vocabulary_from_json(
            (folder / files.VOCABULARY).read_bytes()
        )
        self._network = Network(folder)

    def score(self, analysis: Analysis) -> list[Candidate]:
        """A phrase's probability is summed over its inflections, and averaged over the windows."""
        windows = list(sources(analysis, self._max_tokens))
        variants: dict[Words, dict[Words, float]] = defaultdict(lambda: defaultdict(float))
        for window in windows:
            for words, probability, *_ in self._generate(window):
                variants[analysis.language.stems(words)][words] += probability
        candidates = [
            Candidate(max(forms, key=forms.__getitem__), sum(forms.values()) / len(windows))
            for forms in variants.values()
        ]
        return _one_word_rule(candidates) if self._one_word else candidates

    def choose_count(self, scores: Sequence[float]) -> int:
        return sum(score >= _AUTO_SHARE * scores[0] for score in scores)

    def _generate(self, source: Source) -> Iterator[Candidate]:
        ids, unknown = self._vocabulary.encode(source.words)
        known, n_generated = self._vocabulary.words, self._vocabulary.n_generated
        hints = np.array(source.hints, np.int64)
        decoder = Decoder(self._network, np.array(ids, np.int64), hints, n_generated)
        keep = max(self._width, _LEAST_KEPT)
        found = beam_search(
            decoder.advance, width=self._width, depth=self._depth, keep=keep, banned=_BANNED
        )
        word_ids, in_source = decoder.ids.tolist(), set(ids)
        for rank, (columns, probability) in enumerate(found):
            phrase = [word_ids[column] for column in columns]
            # Past `keep`, only the text's own words: a short text needs them to fill its list.
            if rank >= keep and not in_source.issuperset(phrase):
                continue
            if DIGIT in phrase:
                yield from _with_real_digits(phrase, probability, ids, source)
            else:
                words = (known[i] if i < len(known) else unknown[i - len(known)] for i in phrase)
                yield Candidate(tuple(words), probability)


def _with_real_digits(
    phrase: list[int], probability: float, ids: list[int], source: Source
) -> Iterator[Candidate]:
    """The phrases of the source that fit one with `<digit>`, sharing its probability by count.

    Where none fits, the number is unknown and the phrase is lost.
    """
    fits = Counter(
        tuple(token.word for token in source.tokens[start : start + len(phrase)])
        for start, first in enumerate(ids)
        if first == phrase[0] and ids[start : start + len(phrase)] == phrase
    )
    for words, count in fits.items():
        yield Candidate(words, probability * count / fits.total())


def _one_word_rule(candidates: list[Candidate]) -> list[Candidate]:
    """Section 4.3: of the phrases of one word, keep only the likeliest."""
    single = [candidate for candidate in candidates if len(candidate.words) == 1]
    best = sorted(single, key=lambda candidate: -candidate.score)[:1]
    return best + [candidate for candidate in candidates if len(candidate.words) > 1]
