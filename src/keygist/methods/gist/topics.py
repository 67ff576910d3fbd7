"""The topic model: from a passage's bag to a probability for each of the bank's common phrases."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from keygist.methods.gist.bag import Bag
from keygist.methods.gist.tally import Singles
from keygist.methods.tables import Arrays, largest, look_up
from keygist.text.keys import Keys
from keygist.text.ngrams import Ints

_HEAD, _TAIL = 4096, 36_000  # phrases that are always searched, and only for a long list
_LIKELIEST = 150


@dataclass(frozen=True)
class Topics(Arrays):
    """A phrase has one vector, as an input and as an output. A vector is its int8 times a scale."""

    stems: Keys
    stem_rarities: Singles
    stem_vectors: NDArray[np.int8]  # [stems, width]
    stem_scales: Singles
    phrase_rarities: Singles  # 0 for a phrase of one word, which is in the bag as a stem
    phrase_vectors: NDArray[np.int8]  # [phrases, width]
    phrase_scales: Singles
    phrase_biases: Singles
    most_added: NDArray[np.int32]  # the phrases, by how often they are absent and gold
    hidden: Singles  # [width, hidden width]
    hidden_bias: Singles
    output: Singles  # [width + hidden width, width]
    output_bias: Singles

    def vector(self, bag: Bag) -> Singles:
        stems, found = look_up(self.stems, bag.stems)
        weights = bag.stem_weights[found] * self.stem_rarities[stems] * self.stem_scales[stems]
        total = weights @ self.stem_vectors.take(stems, 0).astype(np.float32)
        found = bag.phrases < len(self.phrase_biases)
        phrases = bag.phrases[found]
        weights = bag.phrase_weights[found] * self.phrase_rarities[phrases]
        weights *= self.phrase_scales[phrases]
        total += weights @ self.phrase_vectors.take(phrases, 0).astype(np.float32)
        total *= (len(total) / max(float(total @ total), 1e-18)) ** 0.5 / 2
        hidden = np.maximum(total @ self.hidden + self.hidden_bias, 0)
        vector: Singles = np.concatenate([total, hidden]) @ self.output + self.output_bias
        return vector

    def scores(self, vector: Singles, phrases: Ints) -> Singles:
        products = self.phrase_vectors.take(phrases, 0).astype(np.float32) @ vector
        scores: Singles = products * self.phrase_scales[phrases] + self.phrase_biases[phrases]
        return scores

    @cached_property
    def head(self) -> "Shelf":
        return Shelf(self, self.most_added[:_HEAD])

    @cached_property
    def tail(self) -> "Shelf":
        return Shelf(self, self.most_added[_HEAD:][:_TAIL])


class Shelf:
    """Some phrases' vectors in float32, to be searched all at once."""

    def __init__(self, topics: Topics, phrases: NDArray[np.int32]) -> None:
        self._phrases = phrases.astype(np.int64)
        self._vectors = topics.phrase_vectors[phrases] * topics.phrase_scales[phrases, None]
        self._biases = topics.phrase_biases[phrases]
        self._places = np.full(len(topics.phrase_biases) + 1, len(phrases), np.int32)
        self._places[phrases] = np.arange(len(phrases))

    def search(self, vector: Singles, present: Ints) -> tuple[Ints, Singles, float]:
        """The likeliest absent phrases, their shares of all, and the log of the softmax's sum."""
        scores = np.full(len(self._phrases) + 1, -1e4, np.float32)  # the last is for all others
        np.add(self._vectors @ vector, self._biases, out=scores[:-1])
        scores[self._places.take(present, mode="clip")] = -1e4
        best = float(scores.max(initial=-30))
        weights = np.exp(scores - best)
        total = float(weights.sum()) + 1e-9
        places = largest(weights, _LIKELIEST)
        return self._phrases[places], weights[places] / total, best + np.log(total)
