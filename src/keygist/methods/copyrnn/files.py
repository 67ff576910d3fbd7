"""The files of a CopyRNN model folder, and the two that need no network to read."""

import json
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open

from keygist.methods.copyrnn.vocabulary import UNK, Vocabulary
from keygist.text.spelling import Spelling

VOCABULARY = "vocabulary.json"
WEIGHTS = "weights.safetensors"
ENCODER = "encoder.onnx"
DECODER = "decoder.onnx"

# In WEIGHTS. The table is most of a model's size, so it is kept once, outside the two graphs.
EMBEDDING = "embedding.weight"
EMBEDDING_SCALES = "embedding.scales"


def vocabulary_to_json(vocabulary: Vocabulary, spelling: Spelling) -> str:
    record = {
        "n_generated": vocabulary.n_generated,
        "words": vocabulary.words,
        "capitals": spelling.capitals,
        "joiners": spelling.joiners,
    }
    return json.dumps(record, separators=(",", ":"))


def vocabulary_from_json(text: str | bytes) -> tuple[Vocabulary, Spelling]:
    record = json.loads(text)
    vocabulary = Vocabulary(record["words"], record["n_generated"])
    return vocabulary, Spelling(record["capitals"], record["joiners"], vocabulary.ids)


class EmbeddingTable:
    """Word vectors, stored as int8 or float32 rows with a scale for each."""

    def __init__(self, folder: Path) -> None:
        with safe_open(folder / WEIGHTS, "numpy") as file:
            self._rows: NDArray[np.int8 | np.float32] = file.get_tensor(EMBEDDING)
            self._scales: NDArray[np.float32] = file.get_tensor(EMBEDDING_SCALES)

    def __len__(self) -> int:
        return len(self._rows)

    def vectors(self, ids: NDArray[np.int64]) -> NDArray[np.float32]:
        """Ids past the table are words that can only be copied: they read as `<unk>`."""
        ids = np.where(ids < len(self), ids, UNK)
        return np.multiply(self._rows[ids], self._scales[ids, None], dtype=np.float32)
