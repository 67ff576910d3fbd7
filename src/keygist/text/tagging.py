"""Penn Treebank tags from a small bundled network: word features, then two convolutions."""

import json
import re
import unicodedata
from collections.abc import Sequence
from functools import cache, lru_cache
from pathlib import Path
from zlib import crc32

import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open

from keygist.text.analysis import Analysis
from keygist.text.languages import ENGLISH
from keygist.text.tokens import CACHED_WORDS, Kind, is_content

WEIGHTS = Path(__file__).parent.parent / "bundled" / "tagger.safetensors"
FEATURE_ROWS = 8000  # for affixes and shapes, which are hashed; known words' rows follow
N_PLACES = 8

_SHAPES = [
    (re.compile(r"[A-Z]+"), "A"),
    (re.compile(r"[^\W\dA-Z]+"), "a"),
    (re.compile(r"\d+"), "0"),
]


def spelling_rows(text: str) -> list[int]:
    """What a token looks like, which is all there is to go by for an unknown word."""
    word = ENGLISH.token_of(text).word
    shape = unicodedata.normalize("NFKC", text).replace("\xad", "")
    for pattern, symbol in _SHAPES:
        shape = pattern.sub(symbol, shape)
    features = (shape[:6], word[-1:], word[-2:], word[-3:], word[-4:], word[:2])
    return [
        crc32(f"{index}{feature}".encode(errors="surrogatepass")) % FEATURE_ROWS
        for index, feature in enumerate(features)
    ]


def places(analysis: Analysis) -> NDArray[np.int64]:
    """For each token: a hyphen before it, one after it, and whether it is in the title."""
    tied = np.array(analysis.hyphenated, np.int64)
    return tied + 2 * np.roll(tied, -1) + 4 * (np.arange(len(tied)) < analysis.title_length)


class Tagger:
    def __init__(self, path: Path) -> None:
        with safe_open(path, "numpy") as file:
            names = file.keys()
            self._weights = {name: file.get_tensor(name) for name in names}
            self.tags: Sequence[str] = json.loads(file.metadata()["tags"])
            words = json.loads(file.metadata()["words"])
        self._table = self._weights["table"] * self._weights["scales"][:, None]
        self._rows = {word: FEATURE_ROWS + index for index, word in enumerate(words)}
        self._vector = lru_cache(maxsize=CACHED_WORDS)(self._word_vector)

    def knows(self, word: str) -> bool:
        return word in self._rows

    def _word_vector(self, text: str) -> bytes:
        rows = spelling_rows(text)
        if (row := self._rows.get(ENGLISH.token_of(text).word)) is not None:
            rows.append(row)
        return bytes(self._table.take(rows, 0).sum(0))

    def tag(self, analysis: Analysis) -> list[str]:
        weights = self._weights
        joined = b"".join([self._vector(token.text) for token in analysis.tokens])
        vectors = np.frombuffer(joined, np.float32).reshape(-1, self._table.shape[1])
        states = self._convolve(vectors + weights["places"][places(analysis)], "first")
        states += self._convolve(states, "second")
        best = (states @ weights["output.weight"] + weights["output.bias"]).argmax(1)
        return [self.tags[index] for index in best.tolist()]

    def _convolve(self, states: NDArray[np.float32], layer: str) -> NDArray[np.float32]:
        kernel = self._weights[f"{layer}.weight"]  # [taps, inputs, outputs]
        reach, length = len(kernel) // 2, len(states)
        padded = np.zeros((length + 2 * reach, states.shape[1]), np.float32)
        padded[reach:-reach] = states
        total = sum(padded[tap : tap + length] @ matrix for tap, matrix in enumerate(kernel))
        rectified: NDArray[np.float32] = np.maximum(total + self._weights[f"{layer}.bias"], 0)
        return rectified


@cache
def bundled_tagger() -> Tagger:
    return Tagger(WEIGHTS)


def tags_of(analysis: Analysis) -> list[str]:
    """A tag for each token. All punctuation, markup and symbols have the tag `.`.

    In a language other than English, every content word counts as a noun.
    """
    if not analysis.language.is_english:
        tokens = map(analysis.quietened, range(len(analysis.tokens)))
        return ["NN" if is_content(t) else "." if t.kind >= Kind.BREAK else "IN" for t in tokens]
    return bundled_tagger().tag(analysis)
