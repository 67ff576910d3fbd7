"""The topic model's examples: bags in which some key phrases are hidden, to be guessed as well.

A record has two absent gold phrases on average, which is too few to learn rare ones from.
"""

from array import array
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from keygist.methods.gist.bag import bag_of
from keygist.methods.gist.parts import Memory
from keygist.methods.gist.tally import ADDED, CHOSEN, OCCURS, Singles
from keygist.methods.tables import Arrays, largest, look_up, stretches
from keygist.text.ngrams import Ints
from keygist.training.batches import chunks
from keygist.training.gist.records import Record
from keygist.training.gist.settings import TopicSettings

_PHRASE_WEIGHT = 0.7  # in the bag, beside a stem's 1
_DROPPED = 0.55  # of a bag
_HIDING = 2.0  # times the share of its occurrences in which a phrase is gold
_HIDDEN_WORDS = 0.5  # of a hidden phrase; an absent phrase too often has some words in the text
_PRESENT_WEIGHT, _HIDDEN_WEIGHT = 0.7, 0.4  # in the loss, beside an absent phrase's 1
_NEGATIVES = 1500  # drawn for each batch, on top of its own targets


class Terms:
    """The stems and phrases that have vectors. As inputs, the phrases follow the stems."""

    def __init__(self, memory: Memory, settings: TopicSettings) -> None:
        words, bank = memory.words, memory.bank
        occurs = words.counts[:, OCCURS].astype(np.float32)
        common = np.sort(largest(occurs, settings.topic_stems))
        self.stems = words.keys[common]
        self.stem_rarities = np.log((words.records + 2) / (occurs[common] + 1), dtype=np.float32)
        phrase_words = bank.words[: settings.topic_phrases]
        counts = memory.phrases.of(bank.keys[: len(phrase_words)]).T
        self.phrase_rarities = np.log((words.records + 2) / (counts[OCCURS] + 1), dtype=np.float32)
        self.phrase_rarities *= np.float32(_PHRASE_WEIGHT) * (phrase_words[:, 1] > 0)
        self.priors: Singles = np.log(counts[ADDED] + 0.3)
        self.hiding = np.minimum(_HIDING * (counts[CHOSEN] + 0.15) / (counts[OCCURS] + 2), 1)
        self.targeted = (
            counts[CHOSEN] + counts[ADDED] + self.hiding * counts[OCCURS]
        ) / words.records
        places, self.has_word = look_up(self.stems, bank.stems[phrase_words])
        self.phrase_words = np.zeros(phrase_words.shape, np.int64)  # stems, where `has_word`
        self.phrase_words[self.has_word] = places


@dataclass(frozen=True)
class Bags(Arrays):
    starts: Ints  # [records + 1, 3], into the inputs, the present phrases and the gold ones
    inputs: np.ndarray  # rising within a record
    weights: Singles
    present: np.ndarray
    gold: np.ndarray


def collect_bags(records: Iterable[Record], memory: Memory, terms: Terms) -> Bags:
    sizes, weights = array("q", [0] * 3), bytearray()
    numbers = bytearray(), bytearray(), bytearray()
    for passage, keys in records:
        bag, gold = bag_of(passage, memory.bank), memory.bank.phrase_numbers.of(keys)
        stems, found = look_up(terms.stems, bag.stems)
        order = bag.phrases.argsort()[: np.count_nonzero(bag.phrases < len(terms.priors))]
        present = bag.phrases[order]
        of_phrases = bag.phrase_weights[order] * terms.phrase_rarities[present]
        of_stems = bag.stem_weights[found] * terms.stem_rarities[stems]
        weights += np.append(of_stems, of_phrases[of_phrases > 0]).astype(np.float32).tobytes()
        inputs = np.append(stems, len(terms.stems) + present[of_phrases > 0])
        parts = inputs, present, gold[(gold >= 0) & (gold < len(terms.priors))]
        for collected, part in zip(numbers, parts, strict=True):
            collected.extend(part.astype(np.int32).tobytes())
        sizes.extend(map(len, parts))
    first, *others = (np.frombuffer(part, np.int32) for part in numbers)
    starts = np.reshape(sizes, (-1, 3)).cumsum(0)
    return Bags(starts, first, np.frombuffer(weights, np.float32), *others)


class TopicExamples:
    targets_per_document = 1.0

    def __init__(self, bags: Bags, terms: Terms, *, hides: bool) -> None:
        self._bags, self._terms, self._hides = bags, terms, hides

    @property
    def has_targets(self) -> bool:
        return len(self._bags.gold) > 0

    def batches(self, size: int, random: np.random.Generator) -> list[tuple[Ints, int]]:
        """Records, and a seed for what is drawn with them."""
        order = random.permutation(len(self._bags.starts) - 1)
        return [(records, int(random.integers(2**62))) for records in chunks(order, size)]

    def _places(self, records: Ints, column: int) -> tuple[Ints, Ints]:
        """Each entry's row in the batch, and its place in the array."""
        starts = self._bags.starts[:, column]
        lengths = starts[records + 1] - starts[records]
        return np.arange(len(records)).repeat(lengths), stretches(starts[records], lengths)

    def collate(self, batch: tuple[Ints, int]) -> list[np.ndarray]:
        (records, seed), bags, terms = batch, self._bags, self._terms
        random, n_phrases = np.random.default_rng(seed), len(terms.priors)
        rows, places = self._places(records, 0)
        inputs, weights = bags.inputs[places].astype(np.int64), bags.weights[places]
        present_rows, places = self._places(records, 1)
        present = bags.present[places].astype(np.int64)
        target_rows, places = self._places(records, 2)
        targets = bags.gold[places].astype(np.int64)
        is_present = np.isin(target_rows * n_phrases + targets, present_rows * n_phrases + present)
        worth = np.where(is_present, _PRESENT_WEIGHT * self._hides, 1)
        if self._hides:
            hidden = np.flatnonzero(random.random(len(present)) < terms.hiding[present])
            kept = self._unhidden(rows, inputs, present_rows[hidden], present[hidden], random)
            rows, inputs, weights = rows[kept], inputs[kept], weights[kept]
            target_rows = np.append(target_rows, present_rows[hidden])
            targets = np.append(targets, present[hidden])
            is_present = np.append(is_present, np.ones(len(hidden), bool))
            worth = np.append(worth, np.full(len(hidden), _HIDDEN_WEIGHT))
        sample = np.unique(np.append(targets, random.integers(n_phrases, size=_NEGATIVES)))
        drawn = -np.expm1(-terms.targeted[sample] * len(records) - _NEGATIVES / n_phrases)
        column_of = np.full(n_phrases, -1)
        column_of[sample] = np.arange(len(sample))
        masked = np.array([present_rows, column_of[present]])
        return [
            inputs,
            weights,
            rows.searchsorted(np.arange(len(records))),
            sample,
            np.log(drawn, dtype=np.float32),
            masked[:, masked[1] >= 0],
            np.array([target_rows, column_of[targets]]),
            is_present,
            worth.astype(np.float32),
        ]

    def _unhidden(
        self, rows: Ints, inputs: Ints, owners: Ints, hidden: Ints, random: np.random.Generator
    ) -> np.ndarray:
        terms = self._terms
        width = len(terms.stems) + len(terms.priors)
        words = terms.has_word[hidden]
        words &= random.random(words.shape) < _HIDDEN_WORDS
        gone = np.append(
            owners * width + len(terms.stems) + hidden,
            (owners[:, None] * width + terms.phrase_words[hidden])[words],
        )
        kept = random.random(len(inputs)) >= _DROPPED
        kept[look_up(rows * width + inputs, gone)[0]] = False  # type: ignore[arg-type]
        return kept
