"""The span network's examples, as flat arrays."""

from array import array
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from keygist.methods.gist.features import N_FEATURES
from keygist.methods.gist.shortlist import SHORTLIST, Inputs
from keygist.methods.tables import Arrays
from keygist.text.ngrams import Mask
from keygist.training.batches import Ids, batches_by_length, padded


@dataclass(frozen=True)
class Examples(Arrays):
    tokens: NDArray[np.uint16]
    token_starts: Ids
    occurrences: NDArray[np.int16]
    occurrence_starts: Ids
    features: NDArray[np.float16]  # these three are padded: [documents, SHORTLIST, ...]
    relations: NDArray[np.uint8]
    gold: NDArray[np.int8]  # 1, or -1 for not; 0 pads

    def __len__(self) -> int:
        return len(self.gold)

    @property
    def targets_per_document(self) -> float:
        return SHORTLIST / 10  # about as many as are gold, so that gradients are of order 1

    def batches(self, size: int, random: np.random.Generator) -> list[Ids]:
        return batches_by_length(self.token_starts, size, random)

    def collate(self, batch: Ids) -> list[np.ndarray]:
        occurrences = padded(self.occurrences, self.occurrence_starts, batch)
        occurrences[..., 2] -= 1
        return [
            padded(self.tokens, self.token_starts, batch),
            occurrences,
            self.features[batch].astype(np.float32),
            self.relations[batch],
            self.gold[batch].astype(np.float32),
        ]


class ExampleCollector:
    def __init__(self) -> None:
        self._tokens, self._occurrences = bytearray(), bytearray()
        self._token_counts, self._occurrence_counts = array("q", [0]), array("q", [0])
        self._features, self._relations, self._gold = bytearray(), bytearray(), bytearray()

    def add(self, inputs: Inputs, gold: Mask) -> None:
        self._tokens += inputs.tokens.astype(np.uint16).tobytes()
        self._token_counts.append(len(inputs.tokens))
        # Phrases count from 1 here, so that padding is of none.
        self._occurrences += (inputs.occurrences + np.array([0, 0, 1])).astype(np.int16).tobytes()
        self._occurrence_counts.append(len(inputs.occurrences))
        missing = SHORTLIST - len(gold)
        self._features += inputs.features.astype(np.float16).tobytes()
        self._features += bytes(2 * missing * (N_FEATURES + 1))
        relations = np.pad(inputs.relations, (0, missing)) if missing else inputs.relations
        self._relations += relations.astype(np.uint8).tobytes()
        self._gold += (2 * gold.astype(np.int8) - 1).tobytes() + bytes(missing)

    def examples(self) -> Examples:
        return Examples(
            np.frombuffer(self._tokens, np.uint16).reshape(-1, 4),
            np.cumsum(self._token_counts),
            np.frombuffer(self._occurrences, np.int16).reshape(-1, 3),
            np.cumsum(self._occurrence_counts),
            np.frombuffer(self._features, np.float16).reshape(-1, SHORTLIST, N_FEATURES + 1),
            np.frombuffer(self._relations, np.uint8).reshape(-1, SHORTLIST, SHORTLIST),
            np.frombuffer(self._gold, np.int8).reshape(-1, SHORTLIST),
        )
