"""Examples as flat arrays, in which document `i` owns `starts[i]:starts[i + 1]`."""

from collections import defaultdict
from dataclasses import fields
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open
from safetensors.numpy import save_file

from keygist.methods.networks.inputs import SPECIAL_WORDS

Ids = NDArray[np.int64]


def growing_ids() -> dict[str, int]:
    """Gives a word the next id when it is first looked up. The special words have theirs."""
    ids: dict[str, int] = defaultdict(count().__next__)
    for word in SPECIAL_WORDS:
        ids[word]
    return ids


def chunks(values: Ids, size: int) -> list[Ids]:
    return [values[start : start + size] for start in range(0, len(values), size)]


def batches_by_length(starts: Ids, size: int, random: np.random.Generator) -> list[Ids]:
    """Shuffled batches of documents that are alike in length."""
    lengths, batches = np.diff(starts), []
    for pool in chunks(random.permutation(len(lengths)), 128 * size):
        batches += chunks(pool[np.argsort(lengths[pool], kind="stable")], size)
    return [batches[index] for index in random.permutation(len(batches))]


def padded(values: NDArray[np.integer], starts: Ids, documents: Ids) -> Ids:
    lengths = starts[documents + 1] - starts[documents]
    rows = np.zeros((len(documents), lengths.max(), *values.shape[1:]), np.int64)
    for row, start, length in zip(rows, starts[documents], lengths, strict=True):
        row[:length] = values[start : start + length]
    return rows


def save_examples(path: Path, train: Any, valid: Any, notes: dict[str, str]) -> None:
    """`train` and `valid` are dataclasses of arrays."""
    arrays = {
        f"{part}.{array.name}": getattr(examples, array.name)
        for part, examples in (("train", train), ("valid", valid))
        for array in fields(examples)
    }
    save_file({name: np.ascontiguousarray(arrays[name]) for name in arrays}, path, notes)


def load_examples(path: Path, kind: Any) -> tuple[Any, Any, dict[str, str]]:
    with safe_open(path, "numpy") as file:
        train, valid = (
            kind(*(file.get_tensor(f"{part}.{array.name}") for array in fields(kind)))
            for part in ("train", "valid")
        )
        return train, valid, file.metadata()
