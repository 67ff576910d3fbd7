"""Records as flat arrays of ids, and batches of them."""

from array import array
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from keygist.documents import Document
from keygist.methods.copyrnn.source import sources
from keygist.methods.copyrnn.vocabulary import EOS, PAD, network_words
from keygist.text.analysis import Analysis
from keygist.text.spelling import SpellingCounter
from keygist.training.batches import Ids, chunks, growing_ids, padded
from keygist.training.copyrnn.settings import DataSettings
from keygist.training.gold import gold_tokens


@dataclass
class Examples:
    """Document `i` owns `source_starts[i]:source_starts[i + 1]`, and so for its phrases.

    Every word has its own id, known to the network or not, so that copying can match it.
    """

    source: NDArray[np.int32]
    hints: NDArray[np.uint16]
    source_starts: Ids
    phrases: NDArray[
        np.int32
    ]  # [phrases, steps]: words, <eos>, padding; a document's longest first
    phrase_starts: Ids

    def __len__(self) -> int:
        return len(self.source_starts) - 1

    @cached_property
    def targets_per_document(self) -> float:
        return int(np.count_nonzero(self.phrases)) / len(self)

    def batches(self, size: int, random: np.random.Generator) -> list[Ids]:
        """Shuffled batches of documents that are alike in length and in number of phrases."""
        lengths, n_phrases = np.diff(self.source_starts), np.diff(self.phrase_starts)
        batches = []
        for pool in chunks(random.permutation(len(self)), 256 * size):
            for group in chunks(pool[np.argsort(lengths[pool], kind="stable")], 8 * size):
                batches += chunks(group[np.argsort(n_phrases[group], kind="stable")], size)
        return [batches[index] for index in random.permutation(len(batches))]

    def collate(self, documents: Ids) -> tuple[Ids, Ids, Ids]:
        """Padded source, hints and targets; the document with the longest phrase is first."""
        longest = (self.phrases[self.phrase_starts[documents]] != PAD).sum(1)
        documents = documents[np.argsort(-longest, kind="stable")]
        return (
            padded(self.source, self.source_starts, documents),
            padded(self.hints, self.source_starts, documents),
            padded(self.phrases, self.phrase_starts, documents)[..., : longest.max()],
        )


def target_phrases(document: Document, settings: DataSettings) -> list[tuple[str, ...]]:
    """The gold phrases that the decoder is to learn."""
    phrases = gold_tokens(document, settings.max_phrase_words)
    distinct = dict.fromkeys(tuple(network_words(tokens)) for tokens in phrases)
    return list(distinct)[: settings.max_phrases]


class ExampleReader:
    """Turns documents into examples, and gives words their ids as it meets them."""

    def __init__(self, settings: DataSettings) -> None:
        self.settings = settings
        self.ids = growing_ids()
        self.unusable = 0  # documents with no text or no phrase to learn
        self.shortened = 0  # documents longer than one window

    def read(self, documents: Iterable[Document], spelling: SpellingCounter | None) -> Examples:
        source, hints, phrases = array("i"), array("H"), array("i")
        source_starts, phrase_starts = [0], [0]
        steps = self.settings.max_phrase_words + 1
        for document in documents:
            analysis = Analysis(document)
            targets = target_phrases(document, self.settings)
            if not targets or not analysis.tokens:
                self.unusable += 1
                continue
            self.shortened += len(analysis.tokens) > self.settings.max_source_tokens
            if spelling is not None:
                spelling.add(analysis)
            window = next(sources(analysis, self.settings.max_source_tokens))
            source.extend(map(self.ids.__getitem__, window.words))
            hints.extend(window.hints)
            for words in sorted(targets, key=len, reverse=True):
                ids = [*map(self.ids.__getitem__, words), EOS]
                phrases.extend(ids + [PAD] * (steps - len(ids)))
            source_starts.append(len(source))
            phrase_starts.append(phrase_starts[-1] + len(targets))
        return Examples(
            np.frombuffer(source, np.int32),
            np.frombuffer(hints, np.uint16),
            np.array(source_starts, np.int64),
            np.frombuffer(phrases, np.int32).reshape(-1, steps),
            np.array(phrase_starts, np.int64),
        )
