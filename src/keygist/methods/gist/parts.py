"""The files of a Gist model."""

from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any, Self

from keygist.methods.gist.bank import Bank
from keygist.methods.gist.dense import Dense
from keygist.methods.gist.genre import Genre
from keygist.methods.gist.neighbours import Neighbours
from keygist.methods.gist.tally import Tally
from keygist.methods.gist.topics import Topics
from keygist.methods.tables import Arrays
from keygist.text.keys import Keys

SPAN_GRAPH = "spans.onnx"


@dataclass(frozen=True)
class Vocabulary(Arrays):
    """Keys of words in lower case, not of stems."""

    words: Keys  # that the span network has vectors for
    names: Keys  # that have a capital in running text


class Files:
    """For a dataclass of `Arrays`, each of which is a file named after its field."""

    @classmethod
    def load(cls, folder: Path) -> Self:
        kinds: dict[str, Any] = {entry.name: entry.type for entry in fields(cls)}  # type: ignore[arg-type]
        return cls(**{name: kinds[name].load(folder / f"{name}.safetensors") for name in kinds})

    def save(self, folder: Path) -> None:
        for entry in fields(self):  # type: ignore[arg-type]
            (folder / f"{entry.name}.safetensors").write_bytes(getattr(self, entry.name).to_bytes())


@dataclass(frozen=True)
class Memory(Files):
    """What is counted and listed, not fitted. More records can be added to it at any time."""

    phrases: Tally
    words: Tally
    vocabulary: Vocabulary
    bank: Bank
    neighbours: Neighbours


@dataclass(frozen=True)
class Finders(Files):
    """With the span network, these give the candidates and their features."""

    shortlist: Dense
    topics: Topics


@dataclass(frozen=True)
class Rankers(Files):
    present: Dense  # it corrects the span network's log odds
    absent: Dense
    genre: Genre
