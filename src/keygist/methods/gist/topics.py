"""The topic model: from a passage's bag to a probability for each of the bank's common phrases."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from keygist.methods.gist.bag import Bag
from keygist.methods.gist.tally import Singles
from keygist.methods.networks.runtime import Graph
from keygist.methods.tables import Arrays, largest, look_up
from keygist.text.keys import Keys
from keygist.text.ngrams import Ints

LIKELIEST = 150
PHRASE_LEVELS = 63  # of int8's 127: more overflow on x86 processors without VNNI
_RANGE = 9.0  # nats below the best phrase, past which none is a candidate


class Guesses(NamedTuple):
    scores: Singles  # for the bank's first phrases
    log_total: float  # of those that are absent: a score less this is a log probability
    likeliest: Ints  # of those, best first


@dataclass(frozen=True)
class Topics(Arrays):
    """A phrase has one vector, as an input and as an output. A vector is its int8 times a scale."""

    stems: Keys
    stem_rarities: Singles
    stem_vectors: NDArray[np.int8]  # [stems, width]
    stem_scales: Singles
    phrase_rarities: Singles  # 0 for a phrase of one word, which is in the bag as a stem
    phrase_vectors: NDArray[np.int8]  # [width, phrases]
    phrase_scales: Singles
    phrase_biases: Singles
    hidden: Singles  # [width, hidden width]
    hidden_bias: Singles
    output: Singles  # [width + hidden width, width]
    output_bias: Singles

    def vector(self, bag: Bag) -> Singles:
        stems, found = look_up(self.stems, bag.stems)
        weights = bag.stem_weights[found] * self.stem_rarities[stems] * self.stem_scales[stems]
        total = weights @ self.stem_vectors[stems]
        found = bag.phrases < len(self.phrase_biases)
        phrases = bag.phrases[found]
        weights = bag.phrase_weights[found] * self.phrase_rarities[phrases]
        total += self.phrase_vectors.take(phrases, 1) @ (weights * self.phrase_scales[phrases])
        total *= len(total) ** 0.5 / 2 / max(np.linalg.norm(total), 1e-9)
        hidden = np.maximum(total @ self.hidden + self.hidden_bias, 0)
        vector: Singles = np.append(total, hidden) @ self.output + self.output_bias
        return vector

    def guesses(self, bag: Bag, product: Graph) -> Guesses:
        """`product` multiplies a vector by an int8 matrix, which NumPy does only slowly."""
        if not len(self.phrase_biases):
            return Guesses(np.zeros(1, np.float32), 0.0, np.zeros(0, np.int64))
        ((scores,),) = product.run(vector=self.vector(bag)[None], matrix=self.phrase_vectors)
        scores *= self.phrase_scales
        scores += self.phrase_biases
        present = bag.phrases[bag.phrases < len(scores)]
        absent = scores.copy()
        absent[present] = scores.min() - 2 * _RANGE
        best = absent.max()
        near = np.flatnonzero(absent > best - _RANGE)
        chances = np.exp(absent[near] - best)
        return Guesses(scores, best + np.log(chances.sum()), near[largest(chances, LIKELIEST)])
