"""Opening a network's files: its graphs under ONNX Runtime, and its word vectors."""

from pathlib import Path

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from safetensors import safe_open

from keygist.methods.networks.inputs import UNK

VOCABULARY = "vocabulary.json"
WEIGHTS = "weights.safetensors"

# In WEIGHTS. The table is most of a model's size, so it is kept once, outside the graphs.
EMBEDDING = "embedding.weight"
EMBEDDING_SCALES = "embedding.scales"


class Graph:
    def __init__(self, path: Path) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # the products are small: more processes beat more threads
        options.enable_mem_pattern = False  # shapes change with each call
        options.log_severity_level = 4
        self._session = onnxruntime.InferenceSession(
            path.read_bytes(), options, ["CPUExecutionProvider"]
        )
        # The exporter leaves out an input that a setting makes useless.
        self._inputs = [entry.name for entry in self._session.get_inputs()]

    def run(self, **inputs: np.ndarray) -> list[np.ndarray]:
        return list(self._session.run(None, {name: inputs[name] for name in self._inputs}))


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
        return self._rows.take(ids, 0).astype(np.float32) * self._scales.take(ids)[..., None]
