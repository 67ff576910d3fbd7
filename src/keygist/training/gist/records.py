"""The training records as flat arrays of passages, so that their text is analysed only once."""

from array import array
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from keygist.documents import Document
from keygist.methods.gist.passage import MAX_WORDS, TOKEN_RECORD, Passage, passages
from keygist.methods.tables import Arrays
from keygist.text.analysis import Analysis
from keygist.text.keys import Keys, phrase_key
from keygist.text.ngrams import Ints
from keygist.text.traits import Trait
from keygist.training.gold import gold_texts

_N_TRAITS = Trait.TIED + 1
_MAX_PHRASES = 30  # of a record's gold


class Record(NamedTuple):
    passage: Passage
    gold: Keys


@dataclass(frozen=True)
class StoredRecords(Arrays):
    """Record `i` owns the rows from `starts[i]` to `starts[i + 1]`: a column for each array."""

    starts: Ints  # [records + 1, 4]
    tokens: NDArray[np.uint8]
    acronyms: Ints
    gold: Keys
    gold_text: NDArray[np.uint8]  # UTF-8, a line for each key
    traits: NDArray[np.uint8]  # [tokens, packed bits]
    title_lengths: Ints

    def __len__(self) -> int:
        return len(self.title_lengths)

    def each(self, numbers: Ints) -> Iterator[Record]:
        for number in numbers.tolist():
            tokens, acronyms, gold, _ = map(slice, *self.starts[number : number + 2].tolist())
            passage = Passage(
                self.tokens[tokens].view(TOKEN_RECORD)[:, 0],
                np.unpackbits(self.traits[tokens].T, 0, _N_TRAITS).view(bool).copy(),
                int(self.title_lengths[number]),
                self.acronyms[acronyms],
            )
            yield Record(passage, self.gold[gold])

    def written_gold(self, numbers: Ints) -> Iterator[tuple[int, str]]:
        """Each gold phrase's key, and how its author wrote it."""
        for number in numbers.tolist():
            *_, gold, text = map(slice, *self.starts[number : number + 2].tolist())
            lines = self.gold_text[text].tobytes().decode().split("\n")
            yield from zip(self.gold[gold].tolist(), lines, strict=True)


def store(documents: Iterable[Document]) -> tuple[StoredRecords, dict[str, int]]:
    """A record needs a phrase in its text, and a gold one. Of a long one the start is kept."""
    tokens, traits, acronyms, text = bytearray(), bytearray(), bytearray(), bytearray()
    keys, sizes, title_lengths = array("Q"), array("q", [0] * 4), array("q")
    counts = {"records": 0, "unusable": 0, "shortened": 0}
    for document in documents:
        analysis = Analysis(document)
        written = list(gold_texts(document, MAX_WORDS).items())[:_MAX_PHRASES]
        _, passage = next(passages(analysis))
        if not written or not len(passage.spans):
            counts["unusable"] += 1
            continue
        counts["records"] += 1
        counts["shortened"] += len(passage) < len(analysis.tokens)
        lines = "\n".join(phrase for _, phrase in written).encode(errors="replace")
        tokens += passage.tokens.tobytes()
        traits += np.packbits(passage.traits, 0).T.tobytes()
        acronyms += passage.acronyms.tobytes()
        keys.extend(phrase_key(stems) for stems, _ in written)
        text += lines
        sizes.extend([len(passage), len(passage.acronyms), len(written), len(lines)])
        title_lengths.append(passage.title_length)
    stored = StoredRecords(
        np.reshape(sizes, (-1, 4)).cumsum(0),
        np.frombuffer(tokens, np.uint8).reshape(-1, TOKEN_RECORD.itemsize),
        np.frombuffer(acronyms, np.int64).reshape(-1, 2, 2),
        np.array(keys),
        np.frombuffer(text, np.uint8),
        np.frombuffer(traits, np.uint8).reshape(-1, 2),
        np.array(title_lengths),
    )
    return stored, counts
